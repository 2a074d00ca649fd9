use pleach_geometry::glam::DVec3;
use pleach_geometry::{Color, Material, Ray};

use crate::document::Document;
use crate::error::SceneError;
use crate::instance::{Instance, Target};
use crate::model::{Look, Role, Subset};
use crate::query::RayOptions;
use crate::scene::Scene;
use crate::tests::{Car, bytes_of};

/// Picks from the side, along a ray through the bolt and the matching bolt of the other wheel.
fn pick_at(scene: &Scene, bolt: &Instance, subset: Subset) -> Option<Instance> {
    let ray = Ray::new(scene.world_transform(bolt).unwrap().translation.with_y(-99.0), DVec3::Y).unwrap();
    scene.pick_with(&ray, &RayOptions::default().with_subset(subset)).unwrap().map(|hit| hit.instance)
}

#[test]
fn one_bolt_made_translucent_and_unpickable_leaves_the_other_nineteen_also_after_reload() {
    let mut car = Car::new();
    let bolt = car.bolts()[2].clone();
    let glass = car.edit(|edit| {
        let glass = edit.add_material(Material::new(Color::WHITE.with_alpha(0.3)))?;
        edit.assign_material([&bolt], glass)?;
        edit.set_pickable([&bolt], false).map(|()| glass)
    });
    let reloaded = Document::read(&bytes_of(&car.document)[..]).unwrap();
    for scene in [car.scene(), reloaded.scene()] {
        let bolts = scene.instances_of(car.bolt).unwrap();
        let mut expected = vec![Look::default(); 20];
        expected[2] = Look { visible: true, pickable: false, material: Some(glass) };
        assert_eq!(bolts.iter().map(|bolt| scene.look(bolt).unwrap()).collect::<Vec<_>>(), expected);
        assert_eq!(pick_at(scene, &bolts[2], Subset::ALL).as_ref(), Some(&bolts[7]));
        assert_eq!(pick_at(scene, &bolts[12], Subset::ALL).as_ref(), Some(&bolts[12]));
        assert_eq!(scene.nodes().len(), 4);
    }
}

#[test]
fn the_deepest_material_wins_and_for_one_instance_the_outermost_override() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let part = car.bolt;
    let axle = car.axle;
    let weakest_first: [Target; 5] = [
        bolt.parent().unwrap().into(),
        part.into(),
        bolt.link().unwrap().into(),
        Target::Within(axle, bolt.clone()),
        (&bolt).into(),
    ];
    let materials = weakest_first.clone().map(|_| car.edit(|edit| edit.add_material(Material::default())));
    for (target, material) in weakest_first.iter().zip(materials).rev() {
        car.edit(|edit| edit.assign_material([target.clone()], material));
    }
    assert_eq!(car.scene().look(&car.bolts()[10]).unwrap().material, Some(materials[3]));
    for (target, material) in weakest_first.into_iter().zip(materials).rev() {
        assert_eq!(car.scene().look(&bolt).unwrap().material, Some(material));
        let removal = car.document.transaction("Remove", |edit| edit.remove_material(material));
        assert_eq!(removal, Err(SceneError::MaterialInUse(material)));
        car.edit(|edit| edit.assign_material([target], None));
    }
}

#[test]
fn one_instance_can_be_shown_where_a_shared_group_hides_them_all() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let wheel = car.wheel;
    car.edit(|edit| {
        edit.set_visible([Target::Within(wheel, bolts[0].clone())], false)?;
        edit.set_visible([&bolts[5]], true)
    });
    let hidden = (0..20).filter(|&index| !car.scene().look(&bolts[index]).unwrap().visible);
    assert_eq!(hidden.collect::<Vec<_>>(), [0, 10, 15]);
}

#[test]
fn picks_and_bounds_filter_on_layers_and_roles() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let links = car.bolt_links;
    car.edit(|edit| {
        edit.set_role([links[4]], Role::Construction)?;
        edit.set_layers([links[3], links[4]], 0b10)
    });
    let scene = car.scene();
    let model = Subset::ALL.with_roles([Role::Model]);
    let top = |subset| scene.tight_bounds_in(scene.root_instance(), subset).unwrap().max.z;
    assert_eq!(
        [Subset::ALL, model, Subset::ALL.with_layers(1), Subset::ALL.with_layers(2)].map(top),
        [8.5, 6.5, 4.5, 8.5]
    );
    assert_eq!(
        [Subset::ALL, model].map(|subset| pick_at(scene, &bolts[4], subset)),
        [Some(bolts[4].clone()), None]
    );
    assert!(scene.tight_bounds_in(scene.root_instance(), Subset::ALL.with_roles([])).unwrap().is_empty());
}

#[test]
fn totals_leave_out_construction_geometry_unless_it_is_what_is_asked_about() {
    let mut car = Car::new();
    let bolt = car.bolts()[4].clone();
    let link = car.bolt_links[4];
    car.edit(|edit| edit.set_role([link], Role::Construction));
    let scene = car.scene();
    let root = car.scene().root_instance();
    assert_eq!((scene.volume(root), scene.area(root)), (Ok(16.0), Ok(96.0)));
    assert_eq!(scene.tight_bounds(root).unwrap().max.z, 6.5);
    let parts = |subset| scene.counts_in(scene.root(), subset).unwrap().placed_parts;
    assert_eq!([Subset::MODEL, Subset::ALL, Subset::ALL.with_layers(1)].map(parts), [16, 20, 20]);
    assert_eq!((scene.volume(&bolt), scene.tight_bounds(&bolt).unwrap().max.z), (Ok(1.0), 8.5));
}
