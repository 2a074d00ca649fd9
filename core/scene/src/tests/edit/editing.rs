use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Camera, Color, Material, Ray};

use crate::edit::Edit;
use crate::error::SceneError;
use crate::model::{Body, Content, Light, LightKind, LinkId, NodeId};
use crate::scene::Scene;
use crate::tests::{Car, add_cube, at, unit_cube};

/// Groups nested from the top down, and the links between them.
fn chain(edit: &mut Edit<'_>, top: NodeId, length: usize) -> Result<(NodeId, Vec<LinkId>), SceneError> {
    let mut bottom = top;
    let mut links = Vec::new();
    for _ in 0..length {
        let group = edit.add_group("")?;
        links.push(edit.add_child(bottom, group, DAffine3::IDENTITY)?);
        bottom = group;
    }
    Ok((bottom, links))
}

#[test]
fn dropping_one_use_of_a_group_into_another_is_refused_and_changes_nothing() {
    let mut car = Car::new();
    let before = car.bolts();
    for (parent, child) in [(car.wheel, car.wheel), (car.wheel, car.axle)] {
        let outcome = car.document.transaction("Drop", |edit| {
            edit.remove_link(car.axle_links[0])?;
            edit.add_child(parent, child, DAffine3::IDENTITY)
        });
        assert_eq!(outcome, Err(SceneError::Cycle { parent, child }));
    }
    assert_eq!(car.bolts(), before);
    assert_eq!(car.document.undo_steps().len(), 0);
}

#[test]
fn invalid_edits_are_refused_with_their_cause() {
    let Car { mut document, wheel, bolt, bolt_links, .. } = Car::new();
    let mut lost = None;
    let rolled_back = document.transaction("Lost", |edit| {
        lost = Some((edit.add_group("").unwrap(), edit.add_material(Material::default()).unwrap()));
        edit.remove_node(edit.root())
    });
    assert!(rolled_back.is_err());
    let (node, material) = lost.unwrap();
    let checked = document.transaction("Refused", |edit| {
        let root = edit.root();
        assert_eq!(edit.add_child(bolt, wheel, DAffine3::IDENTITY), Err(SceneError::NotAGroup(bolt)));
        assert_eq!(edit.add_child(wheel, root, DAffine3::IDENTITY), Err(SceneError::RootIsFixed));
        assert_eq!(edit.add_child(root, node, DAffine3::IDENTITY), Err(SceneError::UnknownNode(node)));
        assert_eq!(edit.add_child(root, bolt, at(f64::NAN, 0.0, 0.0)), Err(SceneError::NonFiniteTransform));
        assert_eq!(
            edit.set_transform(bolt_links[0], at(0.0, f64::INFINITY, 0.0)),
            Err(SceneError::NonFiniteTransform)
        );
        assert_eq!(edit.remove_node(root), Err(SceneError::RootIsFixed));
        assert_eq!(edit.set_bodies(wheel, []), Err(SceneError::NotAPart(wheel)));
        assert_eq!(
            edit.assign_material([bolt_links[0]], material),
            Err(SceneError::UnknownMaterial(material))
        );
        assert_eq!(
            edit.add_part("", [Body::new(unit_cube(), material)]),
            Err(SceneError::UnknownMaterial(material))
        );
        let error = edit.add_material(Material::new(Color::linear(f32::NAN, 0.0, 0.0))).unwrap_err();
        assert_eq!(error.to_string(), "a material's colour is not finite");
        let error = edit.add_light("", Light::new(LightKind::Spot { inner: 1.0, outer: 0.5 })).unwrap_err();
        assert!(error.to_string().starts_with("a spot light's angles"));
        Ok(())
    });
    assert_eq!((checked, document.undo_steps().len()), (Ok(()), 0));
}

#[test]
fn the_nesting_limit_is_exact_also_after_links_are_removed() {
    let outcome = Scene::new().edit(|edit| {
        let (bottom, links) = chain(edit, edit.root(), Scene::MAX_DEPTH)?;
        assert_eq!(chain(edit, bottom, 1), Err(SceneError::TooDeep));
        let middle = edit.link(links[500])?.parent();
        edit.remove_link(links[500])?;
        let (other_bottom, _) = chain(edit, middle, Scene::MAX_DEPTH - 500)?;
        assert_eq!(chain(edit, other_bottom, 1), Err(SceneError::TooDeep));
        chain(edit, bottom, 501)?;
        Ok(edit.counts(edit.root())?.instances)
    });
    assert_eq!(outcome, Ok(1025));
}

#[test]
fn the_deepest_graph_needs_no_deep_stack() {
    let work = || {
        let mut scene = Scene::new();
        let built = scene.edit(|edit| {
            let (bottom, _) = chain(edit, edit.root(), Scene::MAX_DEPTH - 1)?;
            let cube = add_cube(edit, "Cube")?;
            edit.add_child(bottom, cube, DAffine3::IDENTITY)
        });
        built.unwrap();
        let hit = scene.pick(&Ray::new(DVec3::Z * 5.0, DVec3::NEG_Z).unwrap()).unwrap().unwrap();
        assert_eq!(scene.find(&scene.path(&hit.instance).unwrap()), Ok(hit.instance.clone()));
        (hit.instance.links().len(), scene.area(scene.root_instance()))
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap();
    assert_eq!(thread.join().unwrap(), (1024, Ok(6.0)));
}

#[test]
fn transforms_that_multiply_out_of_range_are_reported_until_mended() {
    let Car { mut document, axle_links, bolt_links, .. } = Car::new();
    let root = document.scene().root();
    let before = document.scene().bounds(root);
    let huge = DAffine3::from_scale(DVec3::splat(1e90));
    document.transaction("Grow", |edit| edit.set_transform(axle_links[0], huge)).unwrap();
    assert!(document.scene().bounds(root).is_ok());
    document.transaction("Grow", |edit| edit.set_transform(bolt_links[0], huge)).unwrap();
    assert_eq!(document.scene().bounds(root), Err(SceneError::Overflow));
    while document.undo().is_some() {}
    assert_eq!(document.scene().bounds(root), before);
}

#[test]
fn a_light_and_a_camera_are_replaced_only_by_valid_ones_of_their_kind() {
    let mut car = Car::new();
    let (point, sun) = (Light::new(LightKind::Point), Light::new(LightKind::Directional));
    let wide = Camera::default().with_field_of_view(1.5).unwrap();
    let [lamp, camera] =
        car.edit(|edit| Ok([edit.add_light("Lamp", point)?, edit.add_camera("Camera", Camera::default())?]));
    car.edit(|edit| edit.set_light(lamp, sun).and_then(|()| edit.set_camera(camera, wide)));
    let contents = |car: &Car| [lamp, camera].map(|node| car.scene().node(node).unwrap().content().clone());
    assert_eq!(contents(&car), [Content::Light(sun), Content::Camera(wide)]);

    let (bolt, mut broken) = (car.bolt, point);
    broken.intensity = f64::NAN;
    car.edit(|edit| {
        assert!(edit.set_light(bolt, sun).is_err() && edit.set_camera(lamp, wide).is_err());
        assert!(edit.set_light(lamp, broken).is_err());
        Ok(())
    });
    car.document.undo();
    assert_eq!(contents(&car), [Content::Light(point), Content::Camera(Camera::default())]);
}
