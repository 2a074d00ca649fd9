//! A caller's mistakes give errors where they are made, and not wrong results later.

use pleach::glam::{DAffine3, DVec3, Vec3};
use pleach::{
    Appearance, Attribute, Blob, Color, Coloring, DirectionalLight, Echo, Lighting, Material, Placement, Ref,
    SceneError, Segment, Subshape, SubshapeKind, Target, UpAxis, Value, View, sample,
};

use crate::scenes::{FixedSegment, cube, flat_view, place, triangle_soup};

#[test]
fn a_view_refuses_what_no_renderer_could_draw() {
    let car = sample::car();
    let mut view = flat_view();
    for background in [Color::WHITE.with_alpha(2.0), Color::linear(f32::NAN, 0.0, 0.0)] {
        assert!(view.set_background(background).is_err());
    }
    for (toward, count) in [(Vec3::Z, 9), (Vec3::ZERO, 1)] {
        let mut lighting = Lighting::default();
        lighting.lights = vec![DirectionalLight::new(toward, Color::WHITE); count];
        assert!(view.set_lighting(lighting).is_err());
    }
    assert_eq!((view.background(), view.lighting()), (Color::BLACK, &Lighting::default()));

    let mut segment = Segment::new(Placement::World);
    let mut ink = Material::default();
    ink.line_width = 0.0;
    segment.echoes.push(Echo::edges([car.root_instance().clone()], ink));
    view.augmentations_mut().add(FixedSegment(segment));
    assert!(view.frame(&car).is_err());

    let mut view = flat_view();
    view.set_appearance(Appearance::default().colored(Coloring::by("mass")));
    assert!(view.frame(&car).unwrap_err().to_string().contains("namespace:name"));
}

#[test]
fn a_new_up_axis_calls_for_a_frame() {
    let car = sample::car();
    let mut view = View::new([64, 64]);
    view.frame(&car).unwrap();
    assert!(!view.needs_frame(&car) && view.needs_frame(&car.with_up_axis(UpAxis::Y)));
}

#[test]
fn a_transform_that_overflows_is_no_answer() {
    let mut car = sample::car();
    let huge = DAffine3::from_scale(DVec3::splat(1e200));
    let wheel = car.find("/Front axle/Left wheel").unwrap();
    wheel.links().into_iter().for_each(|link| car.edit(|edit| edit.set_transform(link, huge)).unwrap());
    assert_eq!(car.world_transform(&wheel), Err(SceneError::Overflow));
}

#[test]
fn an_attribute_of_another_type_names_its_key_and_what_could_not_be_read_back_is_refused() {
    let mut car = sample::car();
    car.edit(|edit| edit.set_attribute(Target::Document, "app:mass", "heavy")).unwrap();
    let error = Attribute::<f64>::new("app:mass").get(&car, Target::Document).unwrap_err();
    assert!(error.to_string().contains("\"app:mass\""), "{error}");
    assert!(
        car.edit(|edit| edit.set_attribute(Target::Document, "app:id", Value::Integer(i128::MAX))).is_err()
    );

    let blob = Blob::new([1, 2]);
    assert_eq!(serde_json::from_str::<Blob>(&serde_json::to_string(&blob).unwrap()).unwrap(), blob);
}

#[test]
fn a_reference_names_traced_subshapes_too_and_tells_bodies_apart() {
    let mut scene = pleach::Scene::new();
    let mesh = triangle_soup(&cube(1.0));
    let edge = Subshape { body: 0, kind: SubshapeKind::Edge, id: mesh.subshapes().edges()[3].id };
    let part = place(&mut scene, mesh, DAffine3::IDENTITY);
    assert_eq!(scene.check_ref(&Ref::subshape(&part, edge)), Ok(()));
    assert!(scene.check_ref(&Ref::subshape(&part, Subshape { body: 1, ..edge })).is_err());
}
