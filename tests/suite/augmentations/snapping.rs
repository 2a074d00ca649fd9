//! Measuring by clicks on what an engineer aims at: the middle of a hole, the far side of a plate, both sides of a gap.

use pleach::glam::{DVec2, DVec3};
use pleach::{
    Element, Instance, Key, Measure, MeasureKind, Measurement, PickOptions, Plane, Scene, Scope, Section,
    Selector, SnapMarker, Space, SubshapeKind,
};

use crate::analysis::{assembly, real_model};
use crate::interaction::{TestHost, click, to};
use crate::scenes::{at, cube};
use crate::solids::rod;

impl TestHost {
    /// The text of what these clicks measure.
    fn measured_by(&mut self, kind: MeasureKind, pixels: &[DVec2]) -> Vec<String> {
        let id = self.add(Measure::new(kind));
        pixels.iter().for_each(|&pixel| self.click_at(pixel));
        let names = self.names(id);
        self.view.augmentations_mut().remove(id);
        names
    }

    fn fit_along(&mut self, direction: [f64; 3], size: u32) {
        self.send([pleach::Event::Resized { size: [size; 2].into(), scale_factor: 1.0 }]);
        self.look_along(direction);
        self.view.fit_all(self.document.scene()).unwrap();
    }

    fn measured_selection(&self) -> String {
        let selection = self.scene().selection();
        let element =
            |item: &Instance| Element { instance: item.clone(), subshape: selection.subshapes(item).next() };
        let measurement =
            Measurement::of(self.scene(), &Vec::from_iter(selection.iter().map(element))).unwrap();
        measurement.unwrap().measure(self.scene()).unwrap().format(self.scene().unit(), None, 6)
    }
}

fn two_rods() -> TestHost {
    TestHost::new(assembly([0.0, 100.0].map(|x| (rod(25.0, 60.0), at(x, 0.0, 0.0)))))
}

#[test]
fn clicks_near_two_centres_measure_between_them_and_follow_a_regeneration() {
    let mut host = two_rods();
    let id = host.add(Measure::new(MeasureKind::Distance));
    let marker = host.add(SnapMarker::default());
    [[204.0, 197.0], [295.0, 203.0]].into_iter().for_each(|pixel| host.click_at(pixel.into()));
    assert_eq!((host.names(id), host.names(marker)), (vec!["100 mm".into()], vec!["Center".into()]));

    let second = host.scene().find("/Part[2]").unwrap();
    let longer = rod(10.0, 135.0);
    host.document
        .transaction("Regenerate", |edit| edit.replace_mesh(&second, 0, longer, Scope::AllUses))
        .unwrap();
    assert_eq!(host.names(id), ["125 mm"]);
}

#[test]
fn clicks_anywhere_on_two_rims_give_the_pitch_and_two_on_one_rim_its_radius() {
    let mut host = two_rods();
    let on_rim = |x: f64, angle: f64| DVec2::new(200.0 + x, 200.0) + DVec2::from_angle(angle) * 25.0;
    for angle in (0..8).map(|step| f64::from(step) * 0.83) {
        let pixels = [on_rim(0.0, angle), on_rim(100.0, angle * 2.0)];
        assert_eq!(host.measured_by(MeasureKind::Distance, &pixels), ["100 mm"], "{angle}");
    }
    let across = [on_rim(0.0, 1.0), on_rim(0.0, 0.0)];
    assert_eq!(host.measured_by(MeasureKind::Distance, &across), ["25 mm"]);
}

#[test]
fn clicks_along_two_rods_snap_to_their_axes_and_to_the_perpendicular() {
    let mut host = two_rods();
    host.look_along([0.0, 1.0, 0.0]);
    let marker = host.add(SnapMarker::default());
    let id = host.add(Measure::new(MeasureKind::Distance));
    host.click_at(host.pixel_of([4.0, 0.0, 20.0]));
    assert_eq!(host.names(marker), ["Axis"]);
    host.send([to(host.pixel_of([97.0, 0.0, 24.0]))]);
    assert_eq!(host.names(marker), ["Perpendicular"]);
    host.click_at(host.pixel_of([97.0, 0.0, 24.0]));
    assert_eq!(host.names(id), ["100 mm"]);

    // It stays square to the axis when the rod slides along it.
    let second = host.scene().find("/Part[2]").unwrap();
    let slide = |edit: &mut pleach::Edit<'_>| {
        edit.transform([&second], at(5.0, 0.0, 30.0), Space::World, Scope::AllUses)
    };
    host.document.transaction("Move", slide).unwrap();
    assert_eq!(host.names(id), ["105 mm"]);
}

#[test]
fn a_point_on_the_facets_of_a_curved_face_is_approximate_and_its_diameter_is_not() {
    let mut host = two_rods();
    host.look_along([0.0, 1.0, 0.0]);
    let [first, second] = [-13.0, 87.0].map(|x| host.pixel_of([x, 0.0, 30.0]));
    assert_eq!(host.measured_by(MeasureKind::Distance, &[first, second]), ["≈ 100 mm"]);
    assert_eq!(host.measured_by(MeasureKind::Diameter, &[first]), ["⌀50 mm"]);
    assert_eq!(host.measured_by(MeasureKind::Length, &[first]), ["60 mm"]);
    assert_eq!(host.measured_by(MeasureKind::Thickness, &[first]), ["50 mm"]);
    assert_eq!(host.measured_by(MeasureKind::Spacing, &[first, second]), ["100 mm"]);
    assert_eq!(host.measured_by(MeasureKind::LeastDistance, &[first, second]), ["50 mm"]);
}

#[test]
fn clicks_that_are_askew_on_the_two_sides_of_a_cut_plate_give_its_thickness() {
    let mut host = TestHost::new(assembly([(rod(150.0, 20.0), at(0.0, 0.0, 0.0))]));
    host.look_along([0.0, 1.0, 0.0]);
    let mut section = Section::new(Plane::new(DVec3::Y * 7.0, DVec3::Y).unwrap());
    section.handles = None;
    host.add(section);
    let [top, bottom] = [[60.0, 7.0, 20.0], [63.0, 7.0, 0.0]].map(|point| host.pixel_of(point));
    assert_eq!(host.measured_by(MeasureKind::Distance, &[top, bottom]), ["20 mm"]);
}

#[test]
fn clicks_on_both_sides_of_a_narrow_gap_both_count_also_beside_a_corner() {
    let mut host = TestHost::new(assembly([0.0, 8.2].map(|x| (cube(8.0), at(x, 0.0, 0.0)))));
    host.view.set_camera(host.view.camera().with_height(16.0).unwrap());
    for y in [1.5, 3.9] {
        let pixels = [4.0, 4.2].map(|x| host.pixel_of([x, y, 4.0]));
        assert!((pixels[0].distance(pixels[1]) - 5.0).abs() < 1e-9);
        assert_eq!(host.measured_by(MeasureKind::Distance, &pixels), ["≈ 0.2 mm"], "{y}");
    }
}

fn first_named(scene: &Scene, name: &str) -> Instance {
    scene
        .instances_of(scene.nodes().find(|(_, node)| node.is_part() && node.name() == name).unwrap().0)
        .unwrap()
        .remove(0)
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn clicks_on_as1_find_that_its_bracket_touches_a_plate_of_20_mm() {
    let mut host = TestHost::new(real_model("as1-oc-214.stp"));
    let plate = host.scene().tight_bounds(&first_named(host.scene(), "plate")).unwrap();
    host.fit_along([0.2, 0.3, -1.0], 1000);
    host.click_at(host.pixel_of([20.0, 35.0, 30.0]));
    host.holding(Key::ShiftLeft, click(host.pixel_of([90.0, 20.0, plate.max.z]).into()));
    let selected =
        Vec::from_iter(host.selected().iter().map(|each| host.scene().node(each.node()).unwrap().name()));
    assert_eq!((selected, host.measured_selection()), (vec!["l-bracket", "plate"], "0 mm".into()));

    host.fit_along([0.0, 1.0, 0.0], 1000);
    let mut section = Section::new(Plane::new(DVec3::Y * 20.0, DVec3::Y).unwrap());
    section.handles = None;
    host.add(section);
    let [top, bottom] = [plate.max.z, plate.min.z].map(|z| host.pixel_of([70.0, 20.0, z]));
    assert_eq!(host.measured_by(MeasureKind::Distance, &[top, bottom + DVec2::X * 3.0]), ["20 mm"]);

    // The same by its two faces, from above and from below.
    let tool = host.add(Measure::new(MeasureKind::Spacing));
    for (direction, z) in [(-1.0, plate.max.z), (1.0, plate.min.z)] {
        host.fit_along([0.1, 0.1, direction], 1000);
        host.click_at(host.pixel_of([90.0, 130.0, z]) + direction * 3.0);
    }
    assert_eq!(host.names(tool), ["20 mm"]);
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn clicks_on_a_nist_part_find_holes_of_35_mm_that_are_350_mm_apart() {
    let mut host = TestHost::new(real_model("nist_ctc_01_asme1_ap242-e1.stp"));
    let (_, part) = host
        .scene()
        .nodes()
        .find(|(_, node)| node.bodies().iter().any(|body| body.handle().face_count() > 0))
        .unwrap();
    let mesh = part.bodies()[0].mesh().unwrap();
    let top = mesh.subshapes().edges().iter().filter_map(|edge| match mesh.edge_geometry(edge.id)?.shape {
        pleach::EdgeShape::Circle { center, radius, .. } if radius == 17.5 && center.x > 0.0 => Some(center),
        _ => None,
    });
    let centers = Vec::from_iter(top);
    let end =
        |sign: f64| *centers.iter().max_by(|a, b| (a.y * sign + a.z).total_cmp(&(b.y * sign + b.z))).unwrap();
    let holes = [end(-1.0), end(1.0)];
    for direction in [[0.0, 0.001, -1.0], [-1.0, 1.0, -1.0]] {
        host.fit_along(direction, 1000);
        let pixels =
            [host.pixel_of(holes[0]) + DVec2::new(3.0, -2.0), host.pixel_of(holes[1]) - DVec2::new(1.0, 4.0)];
        assert_eq!(host.measured_by(MeasureKind::Distance, &pixels), ["350 mm"]);
    }
    host.view
        .set_selector(
            Selector::default().with_picking(PickOptions::default().with_subshapes([SubshapeKind::Face])),
        )
        .unwrap();
    host.click_at(host.pixel_of(holes[0]));
    assert_eq!(host.measured_selection(), "⌀35 mm");
}
