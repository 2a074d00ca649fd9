//! Dimensions, notes and tolerances in a document: how they follow edits, and how they are drawn, picked and placed.

use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Anchor, Annotation, AnnotationId, Annotations, Attachment, Augmentation, Button, DimensionGeometry,
    Document, Duplicate, Edit, Element, Graphics, Instance, Key, MeasureKind, Measurement, Scene, SceneError,
    Scope, Space, Subshape, SubshapeKind, Unit, annotation_text,
};

use super::assert_near;
use crate::analysis::assembly;
use crate::interaction::{TestHost, drag};
use crate::scenes::{at, cube, triangle_soup};
use crate::solids::{face, rod};

/// Rods of ⌀40 and 60 high at x = 0 and x = 100, seen from above.
fn two_rods() -> (TestHost, [Instance; 2]) {
    let host = TestHost::new(assembly([0.0, 100.0].map(|x| (rod(20.0, 60.0), at(x, 0.0, 0.0)))));
    let rods = ["/Part[1]", "/Part[2]"].map(|path| host.scene().find(path).unwrap());
    (host, rods)
}

fn texts(scene: &Scene) -> Vec<String> {
    scene.annotations().into_iter().map(|id| annotation_text(scene, id, None, 6).unwrap()).collect()
}

impl TestHost {
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Edit<'_>) -> Result<T, SceneError>) -> T {
        self.document.transaction("Edit", edit).unwrap()
    }

    fn dimension(&mut self, elements: &[Element]) -> AnnotationId {
        let measurement = Measurement::of(self.scene(), elements).unwrap().unwrap();
        self.edit(|edit| edit.add_annotation(edit.root(), &measurement.into()))
    }

    /// A line from x = 30 to 70 at y = 50, which applies to the top of each use of a rod.
    fn tolerance_on(&mut self, rod: &Instance) -> AnnotationId {
        let mut annotation = Annotation::default();
        annotation.name = "Flatness".into();
        annotation.graphics = Some(Graphics::new(&[30.0, 70.0].map(|x| DVec3::new(x, 50.0, 60.0)), &[]));
        annotation.attachments.push(Attachment::on(self.scene(), rod.node(), face(0, 2)).unwrap());
        self.edit(|edit| edit.add_annotation(rod.node(), &annotation))
    }
}

#[test]
fn a_dimension_follows_moves_and_regeneration_and_is_broken_while_its_face_or_part_is_gone() {
    let (mut host, [first, second]) = two_rods();
    let id = host.add(Annotations::default());
    host.dimension(&[(&first, face(0, 0)).into(), (&second, face(0, 0)).into()]);
    host.dimension(&[(&second, face(0, 0)).into()]);
    host.dimension(&[(&first, face(0, 1)).into(), (&second, face(0, 2)).into()]);
    let mut expect = |edit: &dyn Fn(&mut Edit<'_>) -> Result<(), SceneError>, expected: [&str; 3]| {
        host.edit(edit);
        assert_eq!(texts(host.scene()), expected);
        host.names(id)
    };
    assert_eq!(expect(&|_| Ok(()), ["100 mm", "⌀40 mm", "60 mm"]), ["100 mm", "⌀40 mm", "60 mm"]);
    let regroup = |edit: &mut Edit<'_>| {
        let group = edit.group([&second], "Group", Scope::AllUses)?;
        edit.transform([&group], at(25.0, 0.0, 5.0), Space::World, Scope::AllUses).map(drop)
    };
    assert_eq!(expect(&regroup, ["125 mm", "⌀40 mm", "65 mm"])[0], "125 mm");
    let replace = |mesh: std::sync::Arc<pleach::Mesh>| {
        let second = &second;
        move |edit: &mut Edit<'_>| edit.replace_mesh(second, 0, mesh.clone(), Scope::ThisInstance).map(drop)
    };
    assert_eq!(expect(&replace(rod(17.5, 35.0)), ["125 mm", "⌀35 mm", "40 mm"])[1], "⌀35 mm");
    assert_eq!(expect(&replace(triangle_soup(&cube(3.0))), ["broken"; 3]), ["broken"]);
    assert_eq!(expect(&|edit| edit.delete([&second], Scope::AllUses).map(drop), ["broken"; 3]), ["broken"]);
    host.document.jump_to(3);
    assert_eq!(host.names(id), ["100 mm", "⌀40 mm", "60 mm"]);
    host.document.jump_to(0);
    assert!(host.scene().annotations().is_empty() && host.screen_parts(id).is_empty());
}

#[test]
fn a_diameter_whose_face_is_no_longer_round_is_broken() {
    let (mut host, [first, _]) = two_rods();
    host.dimension(&[(&first, face(0, 0)).into()]);
    host.edit(|edit| edit.replace_mesh(&first, 0, cube(9.0), Scope::AllUses));
    assert_eq!(texts(host.scene()), ["broken"]);
}

#[test]
fn an_angle_between_faces_is_drawn_in_their_wedge() {
    let turned = at(30.0, 0.0, 0.0) * DAffine3::from_rotation_y(-0.5);
    let scene = assembly([(rod(5.0, 1.0), at(0.0, 0.0, 0.0)), (rod(5.0, 1.0), turned)]);
    for ids in [[2, 2], [2, 1], [0, 0], [0, 2]] {
        let elements = [0, 1]
            .map(|at| Element::from((&scene.find(["/Part[1]", "/Part[2]"][at]).unwrap(), face(0, ids[at]))));
        let measured = Measurement::of(&scene, &elements).unwrap().unwrap().measure(&scene).unwrap();
        let DimensionGeometry::Angular { apex, ends: [a, b] } = measured.geometry else { panic!("{ids:?}") };
        assert!(((a - apex).angle_between(b - apex) - measured.reading.value).abs() < 1e-6, "{ids:?}");
    }
}

#[test]
fn dragging_a_text_places_its_dimension_in_one_step_and_esc_takes_it_back() {
    let (mut host, [first, second]) = two_rods();
    let id = host.add(Annotations::default());
    let dimension = host.dimension(&[(&first, face(0, 0)).into(), (&second, face(0, 0)).into()]);
    let text = host.extent(id, "100 mm").center().truncate();
    host.send(drag(Button::Primary, text, DVec2::new(260.0, 100.0)));
    assert_eq!((host.get(id).selected, host.document.undo_steps().len()), (Some(dimension), 2));
    assert!(host.extent(id, "100 mm").center().truncate().distance(DVec2::new(260.0, 100.0)) < 1.5);
    // An extension line runs from each axis to just beyond the dimension line, which has an arrowhead at each end.
    let parts = host.screen_parts(id);
    for x in [200.0, 300.0] {
        let is_at = |point: &DVec3, y: f64| point.truncate().distance(DVec2::new(x, y)) < 1.5;
        assert!(
            parts.iter().any(|(_, ends)| matches!(&ends[..], [a, b] if is_at(a, 200.0) && is_at(b, 95.0)))
        );
        assert!(parts.iter().any(|(_, corners)| corners.len() == 3 && is_at(&corners[0], 100.0)));
    }

    let offset = host.scene().annotation(dimension).unwrap().offset;
    host.send(drag(Button::Primary, [260.0, 100.0], [260.0, 50.0]).into_iter().take(8));
    assert_ne!(host.scene().annotation(dimension).unwrap().offset, offset);
    host.press_keys(&[Key::Escape]);
    assert_eq!(
        (host.scene().annotation(dimension).unwrap().offset, host.document.has_gesture()),
        (offset, false)
    );
}

#[test]
fn a_click_on_graphics_lights_their_face_and_the_face_lists_them() {
    let (mut host, [first, second]) = two_rods();
    let id = host.add(Annotations::default());
    let tolerance = host.tolerance_on(&first);
    assert_eq!(host.scene().annotations_on(&first, face(0, 2)), Ok(vec![tolerance]));
    assert_eq!(host.scene().annotations_on(&first, face(0, 1)), Ok(vec![]));
    assert_eq!(host.scene().annotations_on(&second, face(0, 2)), Ok(vec![]));

    let lit = |host: &TestHost| {
        Vec::from_iter(host.get(id).segments()[0].echoes.iter().flat_map(|echo| echo.instances()).cloned())
    };
    host.draw_if_needed();
    host.click_at(DVec2::new(250.0, 153.0));
    assert_eq!((host.get(id).selected, lit(&host)), (Some(tolerance), vec![first.clone()]));
    host.click_at(DVec2::new(300.0, 200.0));
    assert_eq!((host.get(id).selected, lit(&host), host.selected()), (None, vec![], vec![second.clone()]));

    // A part that hides the graphics gets the click.
    host.edit(|edit| edit.transform([&second], at(-50.0, 50.0, 70.0), Space::World, Scope::AllUses));
    host.draw_if_needed();
    host.click_at(DVec2::new(250.0, 153.0));
    assert_eq!(host.get(id).selected, None);
}

#[test]
fn a_parts_annotation_shows_on_each_of_its_uses_and_copies_unless_it_is_switched_off() {
    let (mut host, [first, _]) = two_rods();
    let id = host.add(Annotations::default());
    let tolerance = host.tolerance_on(&first);
    let starts = |host: &mut TestHost| {
        host.draw_if_needed();
        let parts = host.get(id).segments().get(1).map(super::parts).unwrap_or_default();
        Vec::from_iter(parts.iter().map(|(_, corners)| corners[0].y))
    };
    let copy = host.edit(|edit| {
        let added = edit.duplicate([&first], Duplicate::NewUse, Scope::AllUses)?.remove(0);
        edit.transform([&added], at(0.0, -100.0, 0.0), Space::World, Scope::AllUses).map(|_| added)
    });
    assert_eq!(starts(&mut host), [50.0, -50.0]);
    host.edit(|edit| edit.set_visible([&first], false));
    assert_eq!(starts(&mut host), [-50.0]);
    host.edit(|edit| edit.change_annotation(tolerance, |own| own.is_hidden = true));
    assert!(starts(&mut host).is_empty());
    host.get_mut(id).only = Some([tolerance].into());
    assert_eq!(starts(&mut host), [-50.0]);

    let unique = host.edit(|edit| edit.make_unique([&copy])).remove(0);
    assert_eq!(host.scene().annotations_on(&unique, face(0, 2)).unwrap().len(), 1);
    assert_eq!(texts(&host.scene().copy([&unique]).unwrap()), ["Flatness"]);
}

#[test]
fn fitting_takes_in_the_graphics() {
    let (mut host, [first, _]) = two_rods();
    host.add(Annotations::default());
    let mut far = Annotation::default();
    far.graphics = Some(Graphics::new(&[DVec3::ZERO, DVec3::Y * 900.0], &[]));
    host.edit(|edit| edit.add_annotation(first.node(), &far));
    host.view.fit_all(host.document.scene()).unwrap();
    assert!(host.view.lens().contains(host.pixel_of([0.0, 900.0, 0.0])));
}

#[test]
fn annotations_outlast_inserting_their_model_and_ungrouping_it() {
    let (mut host, [first, second]) = two_rods();
    host.dimension(&[(&first).into(), (&second).into()]);
    let mut note = Annotation::default();
    (note.text, note.attachments) = ("Here".into(), vec![Attachment::at(DVec3::X * 25.4)]);
    host.edit(|edit| edit.add_annotation(edit.root(), &note));

    let mut other = TestHost::new(Scene::new().with_unit(Unit::Inch));
    let inserted = other.edit(|edit| edit.insert(host.scene(), &edit.root_instance(), Scope::AllUses));
    assert_eq!(texts(other.scene()), ["2.3622 in", "Here"]);
    other.edit(|edit| edit.ungroup([&inserted], Scope::AllUses));
    assert_eq!(texts(other.scene()), ["2.3622 in", "Here"]);
    let scene = other.scene();
    let anchor = scene
        .annotation(scene.annotations()[1])
        .unwrap()
        .anchors(scene, scene.root_instance())
        .next()
        .unwrap();
    assert_near(anchor.position(scene).unwrap(), [1.0, 0.0, 0.0]);
}

#[test]
fn a_traced_vertex_is_found_again_in_a_saved_document_and_in_another_order_of_triangles() {
    let soup = triangle_soup(&cube(40.0));
    let mut host = TestHost::new(assembly([(soup.clone(), at(0.0, 0.0, 0.0))]));
    let part = host.scene().find("/Part").unwrap();
    let vertices = soup.subshapes().vertices();
    host.dimension(
        &[0, 7]
            .map(|at| (&part, Subshape { body: 0, kind: SubshapeKind::Vertex, id: vertices[at].id }).into()),
    );
    let before = texts(host.scene());
    let folder = tempfile::tempdir().unwrap();
    host.document.shared_copy().save(folder.path().join("a.pleach")).unwrap();

    let mut opened = Document::open_copy(folder.path().join("a.pleach")).unwrap();
    let mut corners = Vec::from_iter(soup.corners());
    corners.rotate_left(15);
    let other = pleach::MeshBuilder::from_f64(pleach::Topology::Triangles, &corners).build().unwrap();
    opened
        .transaction("Remesh", |edit| edit.replace_mesh(&edit.find("/Part")?, 0, other, Scope::AllUses))
        .unwrap();
    assert!(before[0].starts_with('≈') && texts(opened.scene()) == before, "{before:?}");
}

#[test]
fn what_is_no_annotation_is_refused_with_its_cause() {
    let (mut host, [first, _]) = two_rods();
    let anchor = Anchor::new(first, DVec3::ZERO);
    let mut unbounded = Annotation::default();
    unbounded.graphics = Some(Graphics::new(&[DVec3::ZERO, DVec3::INFINITY], &[]));
    for (annotation, cause) in [
        (Annotation::dimension(MeasureKind::Angle, [anchor.clone()]), "fewer attachments"),
        (Annotation::note("", Anchor::new(anchor.instance().clone(), DVec3::NAN)), "not finite"),
        (unbounded, "not finite"),
    ] {
        let error = host
            .document
            .transaction("Add", |edit| edit.add_annotation(edit.root(), &annotation))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let id = host.edit(|edit| edit.add_annotation(edit.root(), &Annotation::note("Gone", anchor)));
    host.edit(|edit| edit.remove_annotation(id));
    assert_eq!(
        host.document.transaction("Again", |edit| edit.remove_annotation(id)),
        Err(SceneError::UnknownAnnotation(id))
    );
}

#[test]
fn a_note_is_copied_with_what_it_names_and_appears_once_after_its_owner_is_made_unique() {
    let mut car = pleach::sample::car();
    let [axle, shaft, other] =
        ["/Front axle", "/Front axle/Shaft", "/Rear axle"].map(|path| car.find(path).unwrap());
    let note = Annotation::note("Harden", Anchor::in_middle(&car, shaft.clone(), None).unwrap());
    car.edit(|edit| edit.add_annotation(axle.node(), &note)).unwrap();
    let noted = |scene: &pleach::Scene| {
        let mut found = Vec::new();
        for (id, note) in scene.annotations().into_iter().map(|id| (id, scene.annotation(id).unwrap())) {
            for owner in note.uses(scene, id.owner()).unwrap() {
                found.extend(note.anchors(scene, &owner).map(|anchor| anchor.instance().clone()));
            }
        }
        found
    };
    car.edit(|edit| edit.make_unique([&other])).unwrap();
    assert_eq!(noted(&car), std::slice::from_ref(&shaft));
    let (copy, root) = (car.copy([&shaft]).unwrap(), car.root_instance().clone());
    let pasted = car.edit(|edit| edit.paste(&copy, &root, pleach::Scope::AllUses)).unwrap();
    assert_eq!(noted(&car), [pasted[0].clone(), shaft]);
    assert_eq!(car.copy([car.find("/Front axle/Left wheel").unwrap()]).unwrap().annotations(), []);
}
