use pleach::{Unit, UpAxis, sample};

#[test]
fn the_car_has_one_wheel_four_times_and_one_bolt_twenty_times() {
    let car = sample::car();
    let bolt = car.find("/Rear axle/Left wheel/Bolt[5]").unwrap();
    assert_eq!(car.instances_of(bolt.node()).unwrap().len(), 20);
    assert_eq!(car.instances_of(bolt.parent().unwrap().node()).unwrap().len(), 4);
    assert_eq!((car.unit(), car.up_axis()), (Some(Unit::Millimeter), UpAxis::Z));
}

#[test]
fn the_car_stands_on_the_ground_and_every_part_is_a_solid() {
    let car = sample::car();
    assert!(car.tight_bounds(car.root_instance()).unwrap().min.z.abs() < 1e-3);
    for (id, node) in car.nodes().filter(|(_, node)| node.is_part()) {
        assert!(car.volume(&car.instances_of(id).unwrap()[0]).unwrap() > 0.0, "{}", node.name());
    }
}
