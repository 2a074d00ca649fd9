use std::f64::consts::PI;

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::{DAffine3, DVec3};

use super::{Sample, from_axis, samples};
use crate::{Brep, Curve, Defect, EdgeUse, Knots, NurbsError, Surface, Tolerance};

fn lines(sample: &mut Sample, corners: &[[f64; 3]]) -> Vec<EdgeUse> {
    let vertices = Vec::from_iter(corners.iter().map(|&corner| (sample.vertex(corner), DVec3::from(corner))));
    let side = |pair: &[(u64, DVec3)]| {
        sample.edge(&Curve::line(pair[0].1, pair[1].1 - pair[0].1).unwrap(), [pair[0].0, pair[1].0])
    };
    vertices.windows(2).map(side).collect()
}

#[test]
fn a_faulty_face_is_named_and_the_others_are_meshed() {
    type Loop = fn(&mut Sample) -> Vec<EdgeUse>;
    let cases: [(Defect, Loop); 5] = [
        (Defect::Unbounded, |_| Vec::new()),
        (Defect::EdgeOffSurface, |sample| vec![sample.ring(3.0, 4.0)]),
        (Defect::OpenLoop, |sample| lines(sample, &[[0., 0., 0.], [4., 0., 0.], [4., 4., 0.]])),
        (Defect::CrossingLoops, |sample| {
            lines(sample, &[[0., 0., 0.], [6., 0., 0.], [0., 4., 0.], [4., 4., 0.], [0., 0., 0.]])
        }),
        (Defect::VertexOffEdge, |sample| {
            let far = sample.vertex([9.0, 0.0, 0.0]);
            vec![sample.edge(&Curve::circle(DAffine3::IDENTITY, 3.0).unwrap(), [far; 2])]
        }),
    ];
    for (defect, outline) in cases {
        let mut sample = Sample::new(0);
        for outline in [vec![sample.ring(5.0, 0.0)], outline(&mut sample)] {
            sample.level(0.0, 1.0, &[&outline]);
        }
        let tessellation = sample.brep.tessellate(Tolerance::default()).unwrap();
        assert_eq!((tessellation.defects(), tessellation.is_closed()), (&[(1, defect)][..], false));
        assert!((tessellation.mesh().unwrap().area() / (25.0 * PI) - 1.0).abs() < 0.01);
    }
}

#[test]
fn edges_may_miss_their_surface_a_little_and_more_is_told() {
    for (miss, defects) in [(0.005, &[][..]), (0.1, &[(0, Defect::Rough)])] {
        let mut sample = Sample::new(1);
        let [lower, upper] = [0.0, 8.0].map(|z| sample.ring(3.0 + miss, z));
        sample.face(
            &Surface::cylinder(sample.frame, 3.0).unwrap(),
            &[&[lower], &[upper.reversed()]],
            from_axis,
        );
        sample.level(0.0, -1.0, &[&[lower.reversed()]]);
        sample.level(8.0, 1.0, &[&[upper]]);
        let tessellation = sample.brep.tessellate(Tolerance::default()).unwrap();
        assert_eq!((tessellation.defects(), tessellation.is_closed()), (defects, true));
    }
}

#[test]
fn a_torus_whose_holes_leave_no_ring_free_is_a_defect_and_not_its_holes() {
    let mut sample = Sample::new(0);
    let torus = Surface::torus(sample.frame, 5.0, 2.0).unwrap();
    let windows = [
        ([0.0, 4.0], [0.0, 1.0]),
        ([3.0, 7.0], [1.5, 2.0]),
        ([1.0, 2.0], [1.2, 6.0]),
        ([4.5, 5.0], [5.0, 7.6]),
    ];
    let holes = windows.map(|(u, v)| [sample.window(&torus, u, v).reversed()]);
    sample.face(&torus, &holes.each_ref().map(|hole| &hole[..]), from_axis);
    assert_eq!(sample.brep.tessellate(Tolerance::default()).unwrap().defects(), [(0, Defect::Unbounded)]);
}

#[test]
fn a_tolerance_too_fine_for_a_face_is_a_defect() {
    let mut sample = Sample::new(0);
    sample.face(&Surface::torus(sample.frame, 5.0, 4.0).unwrap(), &[], from_axis);
    let tessellation = sample.brep.tessellate(Tolerance::absolute(1e-20).unwrap()).unwrap();
    assert_eq!((tessellation.defects(), tessellation.mesh()), (&[(0, Defect::TooManyPoints)][..], None));
}

#[test]
fn a_tangle_gives_a_mesh_or_a_defect() {
    for mut sample in samples().flat_map(|sample| (0..4).map(move |more| Sample::new(sample.seed * 4 + more)))
    {
        let mut points = |count: usize| {
            Vec::from_iter(
                (0..count).map(|_| DVec3::from([0; 3].map(|_| f64::from(sample.random.u8(..5)) / 4.0))),
            )
        };
        let surface =
            Surface::spline([2, 1].map(|degree| Knots::clamped(degree, 3).unwrap()), &points(9), None)
                .unwrap();
        let mut path = points(4);
        path.push(path[0]);
        let outline = Curve::on_surface(&surface, &Curve::polyline(&path).unwrap()).unwrap();
        let outline = Vec::from_iter(outline.is_closed().then(|| sample.closed(&outline)));
        sample.face(&surface, &[&outline], from_axis);
        let tessellation = sample.brep.tessellate(Tolerance::relative(0.02).unwrap()).unwrap();
        assert!(tessellation.mesh().is_some() || !tessellation.defects().is_empty(), "{}", sample.seed);
    }
}

#[test]
fn a_mistake_of_the_caller_is_named_and_changes_nothing() {
    let frame = DAffine3::IDENTITY;
    let points = [DVec3::ZERO, DVec3::X, DVec3::Y];
    let knots = Knots::clamped(2, 3).unwrap();
    let line = Curve::line(DVec3::ZERO, DVec3::X).unwrap();
    for (error, cause) in [
        (Curve::circle(frame, 0.0).err(), "a radius"),
        (Curve::circle(DAffine3::from_scale(DVec3::splat(2.0)), 1.0).err(), "a rotation and a translation"),
        (Curve::line(DVec3::NAN, DVec3::X).err(), "a coordinate"),
        (Curve::spline(knots.clone(), &points[..2], None).err(), "control points"),
        (Curve::spline(knots, &points, Some(&[1.0, -1.0, 1.0])).err(), "a weight"),
        (Curve::polyline(&[]).err(), "control points"),
        (Curve::chain([line.clone()]).err(), "a piece of a curve"),
        ((0..13).try_fold(line.clone(), |curve, _| curve.trimmed(0.0, 1.0)).err(), "12 levels"),
        (Knots::new(1, vec![0.0, 2.0, 1.0, 3.0]).err(), "ascending"),
        (Knots::clamped(usize::MAX, 3).err(), "degree"),
        (Surface::cone(frame, 1.0, 2.0).err(), "half angle"),
        (Surface::extrusion(&line, DVec3::ZERO).err(), "a direction"),
        (Tolerance::absolute(f64::NAN).err(), "a tolerance"),
        (Tolerance::default().with_angle(15.0).err(), "90°"),
        (Brep::new().add_closed_edge(1, &line).err(), "closed"),
    ] {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(cause)), "{cause}: {error:?}");
    }
    let mut brep = Brep::new();
    brep.add_vertex(1, DVec3::ZERO).unwrap();
    assert_eq!(
        brep.add_vertex(1, DVec3::X),
        Err(NurbsError::RepeatedId { kind: SubshapeKind::Vertex, id: 1 })
    );
    assert_eq!(
        brep.add_edge(1, &line, [1, 2]),
        Err(NurbsError::UnknownId { kind: SubshapeKind::Vertex, id: 2 })
    );
    let added = brep.add_face(1, &Surface::plane(frame).unwrap(), [[EdgeUse::forward(1)]]);
    assert_eq!(added, Err(NurbsError::UnknownId { kind: SubshapeKind::Edge, id: 1 }));
    assert_eq!(brep.tessellate(Tolerance::default()).unwrap().mesh(), None);
}

#[test]
fn a_face_without_area_is_no_defect() {
    let mut sample = Sample::new(0);
    let sliver = lines(&mut sample, &[[0., 0., 0.], [4., 0., 0.], [9., 0., 0.], [0., 0., 0.]]);
    for outline in [vec![sample.ring(5.0, 0.0)], sliver] {
        sample.level(0.0, 1.0, &[&outline]);
    }
    assert_eq!(sample.brep.tessellate(Tolerance::default()).unwrap().defects(), []);
}
