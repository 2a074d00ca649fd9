//! Each augmentation on each backend. Screen overlays report their positions, and the image must agree.

use pleach::PointerEventKind::Click;
use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Anchor, Augmentation, Axes, Color, Gizmo, GizmoKind, Grid, HandleStyle, Image, Interaction, Label,
    Labels, Light, LightKind, Material, Measure, MeasureKind, NodeShapes, PickOptions, Plane, RubberBand,
    Scope, Section, SnapMarker, Statistics, Tooltips, Trigger, ViewCube,
};

use super::{Backends, Pictures, area, difference};
use crate::interaction::{TestHost, click, down, to};
use crate::scenes::{RED, at, cube_with_a_hole, scene_of};

fn picture(backends: &mut Backends, host: &mut TestHost) -> Pictures {
    backends.draw(&host.view.frame(host.document.scene()).unwrap())
}

fn has_near(image: &Image, [x, y]: [u32; 2], color: Color) -> bool {
    (0..25).any(|step| {
        difference(image.pixel([x + step % 5 - 2, y + step / 5 - 2].into()).unwrap(), color.to_srgb8()) < 45
    })
}

/// Asserts that a view of three cubes, with the middle one selected, shows these colours at these pixels.
#[track_caller]
fn assert_marks(
    backends: &mut Backends,
    augmentation: impl Augmentation,
    act: fn(&mut TestHost),
    marks: &[([u32; 2], Color)],
) {
    let (mut host, cubes) = TestHost::with_three_cubes();
    host.document.selection_mut().set([&cubes[1]]).unwrap();
    let bare = picture(backends, &mut host);
    host.view.augmentations_mut().add(augmentation);
    act(&mut host);
    let shown = picture(backends, &mut host);
    for &(place, color) in marks {
        bare.assert_each(&format!("not without it, at {place:?}"), |image| !has_near(image, place, color));
        shown.assert_each(&format!("{color:?} at {place:?}"), |image| has_near(image, place, color));
    }
}

#[test]
fn gizmos_are_drawn_whole_also_where_a_section_has_cut_their_part_away() {
    let mut backends = Backends::new();
    let HandleStyle { axis_colors: [red, green, blue], neutral, .. } = HandleStyle::default();
    let cut: fn(&mut TestHost) = |host| {
        _ = host
            .view
            .augmentations_mut()
            .add(Section::new(Plane::new(DVec3::X * -150.0, DVec3::NEG_X).unwrap()))
    };
    for (kind, marks) in [
        (GizmoKind::Translate, &[([285, 200], red), ([200, 115], green), ([256, 155], blue)][..]),
        (
            GizmoKind::Rotate,
            &[([200, 160], red), ([240, 200], green), ([258, 142], blue), ([268, 268], neutral)],
        ),
        (GizmoKind::Scale, &[([286, 200], red), ([200, 114], green), ([278, 278], neutral)]),
    ] {
        assert_marks(&mut backends, Gizmo::new(kind, Scope::AllUses), cut, marks);
    }
}

#[test]
fn axes_view_cube_and_grid_are_drawn() {
    let mut backends = Backends::new();
    let cube = ViewCube::default();
    let [red, green, _] = Axes::default().axis_colors;
    assert_marks(&mut backends, Axes::default(), |_| (), &[([80, 340], red), ([60, 320], green)]);
    let marks = [([334, 50], cube.hover_color)];
    assert_marks(&mut backends, cube, |host| _ = host.send([to([334.0, 66.0])]), &marks);

    let (mut host, _) = TestHost::with_three_cubes();
    host.view.augmentations_mut().add(Grid::default());
    picture(&mut backends, &mut host).assert_each("lines, which parts hide", |image| {
        let at = |x, y| image.pixel([x, y].into()).unwrap();
        at(250, 200)[0] > at(250, 200)[1] + 40
            && at(255, 100)[0] > at(255, 104)[0] + 20
            && at(210, 200) == at(210, 205)
    });
}

#[test]
fn labels_tooltips_and_statistics_are_drawn() {
    let mut backends = Backends::new();
    let label: fn(&mut TestHost) = |host| {
        let labels = Labels::new([Label::new(Anchor::new(host.selected().remove(0), DVec3::Y * 50.0), "█")]);
        host.view.augmentations_mut().add(labels);
    };
    assert_marks(
        &mut backends,
        SnapMarker::default(),
        label,
        &[([200, 150], Color::WHITE), ([200, 113], Color::WHITE)],
    );
    let hover: fn(&mut TestHost) = |host| {
        let node = host.selected()[0].node();
        let asks = Interaction::new([Trigger::new(Click).with_hover_text("█")]);
        host.document.transaction("Ask", |edit| asks.assign(edit, node)).unwrap();
        host.send([to([200.0, 210.0])]);
    };
    assert_marks(&mut backends, Tooltips::default(), hover, &[([293, 241], Color::WHITE)]);
    let time: fn(&mut TestHost) =
        |host| (0..9).for_each(|_| host.view.note_drawn(Default::default(), std::time::Duration::ZERO));
    assert_marks(
        &mut backends,
        Statistics::default(),
        time,
        &[([220, 183], Statistics::default().graph_color)],
    );
}

#[test]
fn bands_measurements_snap_markers_and_shapes_are_drawn() {
    let mut backends = Backends::new();
    let band = RubberBand::default();
    let measure = Measure::new(MeasureKind::Distance);
    let marks = [([60, 20], band.color)];
    assert_marks(&mut backends, band, |host| _ = host.send([down([10.0, 20.0]), to([110.0, 70.0])]), &marks);
    let marks = [([135, 180], measure.color), ([286, 180], SnapMarker::default().color)];
    let measuring: fn(&mut TestHost) = |host| {
        host.view.augmentations_mut().add(SnapMarker::default());
        host.send([[120.0, 180.0], [280.0, 180.0]].into_iter().flat_map(click));
    };
    assert_marks(&mut backends, measure, measuring, &marks);
    let light: fn(&mut TestHost) = |host| {
        let added = host.document.transaction("Add", |edit| {
            let light = edit.add_light("Light", Light::new(LightKind::Point))?;
            edit.add_child(edit.root(), light, at(0.5, 100.5, 0.0))
        });
        added.unwrap();
    };
    assert_marks(
        &mut backends,
        NodeShapes::default(),
        light,
        &[([216, 100], NodeShapes::default().light_color)],
    );
}

#[test]
fn a_cap_has_the_parts_colour_around_an_open_hole_and_is_in_the_id_buffer() {
    let mut host = TestHost::new(scene_of(cube_with_a_hole(), Material::unlit(RED), [DAffine3::IDENTITY]));
    let mut backends = Backends::new();
    let mut section = Section::new(Plane::new(DVec3::Z * 2.0, DVec3::NEG_Z).unwrap());
    section.handles = None;
    section.border_color = None;
    section.is_hatched = false;
    section.outline_color = Some(RED.with_alpha(0.0));
    host.view.augmentations_mut().add(section);
    picture(&mut backends, &mut host).assert_each("800 square millimetres", |image| area(image, RED) == 800);
    for renderer in &mut backends.renderers {
        for (pixel, is_hit) in [(DVec2::new(210.0, 200.0), true), (DVec2::splat(200.0), false)] {
            let pick = host.view.lens().id_pick_at(host.scene(), pixel, &PickOptions::default()).unwrap();
            assert_eq!(
                pick.run(&mut **renderer).unwrap().at(pixel).is_some_and(|hit| host.scene().is_alive(hit)),
                is_hit
            );
        }
    }
}

#[test]
fn a_cap_is_hatched_with_dark_lines_at_45_degrees() {
    let mut host =
        TestHost::new(scene_of(crate::scenes::cube(600.0), Material::unlit(RED), [DAffine3::IDENTITY]));
    let mut section = Section::new(Plane::new(DVec3::ZERO, DVec3::NEG_Z).unwrap());
    section.handles = None;
    host.view.augmentations_mut().add(section);
    picture(&mut Backends::new(), &mut host).assert_each("stripes", |image| {
        let red = |x: u32, y: u32| image.pixel([x, y].into()).unwrap()[0];
        let dark = Vec::from_iter((50..350).filter(|&x| red(x, 200) < 200));
        (30..90).contains(&dark.len()) && dark.iter().all(|&x| red(x + 20, 180).abs_diff(red(x, 200)) < 20)
    });
}
