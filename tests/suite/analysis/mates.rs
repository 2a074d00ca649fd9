//! Placing one part on another.

use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Body, Document, EdgeShape, FaceShape, Instance, Mate, Scene, SceneError, Scope, Subshape, SubshapeKind,
    primitives,
};

use super::random_placement;
use crate::scenes::at;
use crate::solids::{face, rod};

const SIDE: u64 = 0;
const BOTTOM: u64 = 1;
const TOP: u64 = 2;

/// Two rods, each alone in a group.
fn rods(placements: [DAffine3; 2]) -> (Document, [Instance; 2]) {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        for (name, placement) in ["A", "B"].into_iter().zip(placements) {
            let group = edit.add_group(name)?;
            let part = edit.add_part("Rod", [Body::new(rod(2.0, 30.0), None)])?;
            edit.add_child(group, part, at(5.0, 6.0, 7.0))?;
            edit.add_child(edit.root(), group, placement)?;
        }
        Ok(())
    });
    built.unwrap();
    let rods = ["/A/Rod", "/B/Rod"].map(|path| scene.find(path).unwrap());
    (Document::new(scene), rods)
}

fn rim(id: u64) -> Subshape {
    Subshape { body: 0, kind: SubshapeKind::Edge, id }
}

/// A point and a direction of a flat face, a cylinder or a circle.
fn frame_of(scene: &Scene, part: &Instance, subshape: Subshape) -> (DVec3, DVec3) {
    if subshape.kind == SubshapeKind::Edge {
        let shape = scene.edge_geometry(part, subshape).unwrap().shape;
        let EdgeShape::Circle { center, axis, .. } = shape else { panic!("{shape:?}") };
        return (center, axis);
    }
    match scene.face_geometry(part, subshape).unwrap().shape {
        FaceShape::Plane { origin, normal } => (origin, normal),
        other => other.axis().unwrap(),
    }
}

#[test]
fn faces_axes_and_circles_meet_from_any_pose_also_mirrored_and_far_away() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        let far = if round % 4 == 0 { 1e6 } else { 0.0 };
        let (mut document, [a, b]) =
            rods([(); 2].map(|()| at(far, far, far) * random_placement(&mut rng, 99.0)));
        let ends = [[face(0, BOTTOM), face(0, TOP)], [face(0, SIDE); 2], [rim(1), rim(2)]][round % 3];
        let (offset, is_flipped) = (rng.f64() * 8.0 - 4.0, rng.bool());
        let mate =
            Mate::new((a.clone(), ends[0]), (b.clone(), ends[1])).with_offset(offset).with_flip(is_flipped);
        let (_, old_direction) = frame_of(document.scene(), &a, ends[0]);
        let before = [&a, &b].map(|part| document.scene().world_transform(part).unwrap());

        let moved = document.transaction("Mate", |edit| edit.mate(&mate, Scope::AllUses)).unwrap();
        let scene = document.scene();
        assert_eq!((Some(&moved), scene.world_transform(&b).unwrap()), (a.parent(), before[1]));
        let [(point, direction), (target, along)] =
            [frame_of(scene, &a, ends[0]), frame_of(scene, &b, ends[1])];
        let sign = if round % 3 == 0 { -1.0 } else { old_direction.dot(along).signum() };
        assert!(
            direction.distance(along * sign * if is_flipped { -1.0 } else { 1.0 }) < 1e-9,
            "round {round}"
        );
        let miss = point - target - along * offset;
        let miss = [miss.dot(along).abs(), miss.cross(along).length(), miss.length()][round % 3];
        assert!(miss < 1e-7, "round {round}: {miss}");
        let determinant = scene.world_transform(&a).unwrap().matrix3.determinant();
        assert!((determinant - before[0].matrix3.determinant()).abs() < 1e-12);

        document.undo();
        assert_eq!(document.scene().world_transform(&a).unwrap(), before[0]);
    }
}

#[test]
fn a_mate_moves_a_part_no_more_than_it_must() {
    let (document, [a, b]) = rods([at(40.0, 0.0, 90.0), DAffine3::IDENTITY]);
    let motion = |from, onto| {
        Mate::new((a.clone(), face(0, from)), (b.clone(), face(0, onto))).motion(document.scene()).unwrap().1
    };
    assert_eq!(motion(BOTTOM, TOP), at(0.0, 0.0, -60.0));
    assert_eq!(motion(SIDE, SIDE), at(-40.0, 0.0, 0.0));
    // Half a turn goes about an axis of the world, and about the middle of the face.
    let turned = motion(TOP, TOP);
    assert!(turned.transform_vector3(DVec3::ONE).abs_diff_eq(DVec3::new(1.0, -1.0, -1.0), 1e-12));
    assert!(
        turned.transform_point3(DVec3::new(45.0, 6.0, 127.0)).abs_diff_eq(DVec3::new(45.0, 6.0, 37.0), 1e-5)
    );
}

#[test]
fn a_vertex_goes_onto_the_centre_of_a_circle_without_turning() {
    let (mut document, [a, b]) = rods([at(40.0, 0.0, 0.0), DAffine3::IDENTITY]);
    let cube = primitives::cuboid(DVec3::splat(2.0)).unwrap();
    let vertex = cube.subshapes().vertices()[0];
    let position = cube.position(vertex.index).unwrap();
    let corner = Subshape { body: 0, kind: SubshapeKind::Vertex, id: vertex.id };
    let mate = Mate::new((a.clone(), corner), (b, rim(2))).with_moved(a.clone());
    let moved = document.transaction("Mate", |edit| {
        edit.set_bodies(a.node(), [Body::new(cube, None)])?;
        edit.mate(&mate, Scope::AllUses)
    });
    assert_eq!(moved.unwrap(), a);
    let expected = DAffine3::from_translation(DVec3::new(5.0, 6.0, 37.0) - position);
    assert!(document.scene().world_transform(&a).unwrap().abs_diff_eq(expected, 1e-12));
}

#[test]
fn what_cannot_be_mated_is_refused_with_the_reason() {
    let (mut document, [a, b]) = rods([at(40.0, 0.0, 0.0), DAffine3::IDENTITY]);
    let onto = |part: &Instance, id| Mate::new((a.clone(), face(0, TOP)), (part.clone(), face(0, id)));
    let refused = [
        (onto(&b, SIDE), "not two flat faces"),
        (onto(&a, BOTTOM), "and not the second"),
        (onto(&b, TOP).with_moved(b.clone()), "must hold the first part"),
        (onto(&b, TOP).with_offset(f64::NAN), "offset"),
        (onto(&b, 9), "no face 9"),
    ];
    for (mate, reason) in refused {
        let error = document.transaction("Mate", |edit| edit.mate(&mate, Scope::AllUses)).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
    assert_eq!(document.undo_steps().len(), 0);
}

#[test]
fn one_use_of_a_link_is_mated_to_another_only_as_this_instance() {
    let mut car = pleach::sample::car();
    let [front, rear] = ["/Front axle/Shaft", "/Rear axle/Shaft"].map(|path| car.find(path).unwrap());
    let mate = Mate::new((front.clone(), face(0, 1)), (rear.clone(), face(0, 1))).with_moved(front);
    assert!(matches!(car.edit(|edit| edit.mate(&mate, Scope::AllUses)), Err(SceneError::CannotMate(_))));
    let moved = car.edit(|edit| edit.mate(&mate, Scope::ThisInstance)).unwrap();
    let [moved, rear] = [moved, rear].map(|shaft| car.world_transform(&shaft).unwrap());
    assert!(moved.abs_diff_eq(rear, 1e-3));
}
