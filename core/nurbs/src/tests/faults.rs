use std::f64::consts::PI;

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::{DAffine3, DVec3};

use super::{Fixture, axis_distance, fixtures};
use crate::{Brep, Curve, Defect, EdgeUse, Knots, NurbsError, Surface, Tolerance};

fn lines(fixture: &mut Fixture, corners: &[[f64; 3]]) -> Vec<EdgeUse> {
    let vertices =
        Vec::from_iter(corners.iter().map(|&corner| (fixture.vertex(corner), DVec3::from(corner))));
    let side = |pair: &[(u64, DVec3)]| {
        fixture.edge(&Curve::line(pair[0].1, pair[1].1 - pair[0].1).unwrap(), [pair[0].0, pair[1].0])
    };
    vertices.windows(2).map(side).collect()
}

#[test]
fn a_faulty_face_is_named_and_the_others_are_meshed() {
    type Loop = fn(&mut Fixture) -> Vec<EdgeUse>;
    let cases: [(Defect, Loop); 5] = [
        (Defect::Unbounded, |_| Vec::new()),
        (Defect::EdgeOffSurface, |fixture| vec![fixture.circle_edge(3.0, 4.0)]),
        (Defect::OpenLoop, |fixture| lines(fixture, &[[0., 0., 0.], [4., 0., 0.], [4., 4., 0.]])),
        (Defect::CrossingLoops, |fixture| {
            lines(fixture, &[[0., 0., 0.], [6., 0., 0.], [0., 4., 0.], [4., 4., 0.], [0., 0., 0.]])
        }),
        (Defect::VertexOffEdge, |fixture| {
            let far = fixture.vertex([9.0, 0.0, 0.0]);
            vec![fixture.edge(&Curve::circle(DAffine3::IDENTITY, 3.0).unwrap(), [far; 2])]
        }),
    ];
    for (defect, outline) in cases {
        let mut fixture = Fixture::new(0);
        for outline in [vec![fixture.circle_edge(5.0, 0.0)], outline(&mut fixture)] {
            fixture.horizontal_face(0.0, 1.0, &[&outline]);
        }
        let tessellation = fixture.brep.tessellate(Tolerance::default()).unwrap();
        assert_eq!((tessellation.defects(), tessellation.is_closed()), (&[(1, defect)][..], false));
        assert!((tessellation.mesh().unwrap().area() / (25.0 * PI) - 1.0).abs() < 0.01);
    }
}

#[test]
fn edges_may_miss_their_surface_a_little_and_more_is_told() {
    for (miss, defects) in [(0.005, &[][..]), (0.1, &[(0, Defect::Rough)])] {
        let mut fixture = Fixture::new(1);
        let [lower, upper] = [0.0, 8.0].map(|z| fixture.circle_edge(3.0 + miss, z));
        fixture.face(
            &Surface::cylinder(fixture.placement, 3.0).unwrap(),
            &[&[lower], &[upper.reversed()]],
            axis_distance,
        );
        fixture.horizontal_face(0.0, -1.0, &[&[lower.reversed()]]);
        fixture.horizontal_face(8.0, 1.0, &[&[upper]]);
        let tessellation = fixture.brep.tessellate(Tolerance::default()).unwrap();
        assert_eq!((tessellation.defects(), tessellation.is_closed()), (defects, true));
    }
}

#[test]
fn a_torus_whose_holes_leave_no_ring_free_is_a_defect_and_not_its_holes() {
    let mut fixture = Fixture::new(0);
    let torus = Surface::torus(fixture.placement, 5.0, 2.0).unwrap();
    let rectangles = [
        ([0.0, 4.0], [0.0, 1.0]),
        ([3.0, 7.0], [1.5, 2.0]),
        ([1.0, 2.0], [1.2, 6.0]),
        ([4.5, 5.0], [5.0, 7.6]),
    ];
    let holes = rectangles.map(|(u, v)| [fixture.uv_rectangle(&torus, u, v).reversed()]);
    fixture.face(&torus, &holes.each_ref().map(|hole| &hole[..]), axis_distance);
    assert_eq!(fixture.brep.tessellate(Tolerance::default()).unwrap().defects(), [(0, Defect::Unbounded)]);
}

#[test]
fn a_tolerance_too_fine_for_a_face_is_a_defect() {
    let mut fixture = Fixture::new(0);
    fixture.face(&Surface::torus(fixture.placement, 5.0, 4.0).unwrap(), &[], axis_distance);
    let tessellation = fixture.brep.tessellate(Tolerance::absolute(1e-20).unwrap()).unwrap();
    assert_eq!((tessellation.defects(), tessellation.mesh()), (&[(0, Defect::TooManyPoints)][..], None));
}

#[test]
fn a_tangle_gives_a_mesh_or_a_defect() {
    for mut fixture in
        fixtures().flat_map(|fixture| (0..4).map(move |more| Fixture::new(fixture.seed * 4 + more)))
    {
        let mut points = |count: usize| {
            Vec::from_iter(
                (0..count).map(|_| DVec3::from([0; 3].map(|_| f64::from(fixture.random.u8(..5)) / 4.0))),
            )
        };
        let surface =
            Surface::spline([2, 1].map(|degree| Knots::clamped(degree, 3).unwrap()), &points(9), None)
                .unwrap();
        let mut path = points(4);
        path.push(path[0]);
        let outline = Curve::on_surface(&surface, &Curve::polyline(&path).unwrap()).unwrap();
        let outline = Vec::from_iter(outline.is_closed().then(|| fixture.closed_edge(&outline)));
        fixture.face(&surface, &[&outline], axis_distance);
        let tessellation = fixture.brep.tessellate(Tolerance::relative(0.02).unwrap()).unwrap();
        assert!(tessellation.mesh().is_some() || !tessellation.defects().is_empty(), "{}", fixture.seed);
    }
}

#[test]
fn a_mistake_of_the_caller_is_named_and_changes_nothing() {
    let placement = DAffine3::IDENTITY;
    let points = [DVec3::ZERO, DVec3::X, DVec3::Y];
    let knots = Knots::clamped(2, 3).unwrap();
    let line = Curve::line(DVec3::ZERO, DVec3::X).unwrap();
    for (error, cause) in [
        (Curve::circle(placement, 0.0).err(), "a radius"),
        (Curve::circle(DAffine3::from_scale(DVec3::splat(2.0)), 1.0).err(), "a rotation and a translation"),
        (Curve::line(DVec3::NAN, DVec3::X).err(), "a coordinate"),
        (Curve::spline(knots.clone(), &points[..2], None).err(), "control points"),
        (Curve::spline(knots, &points, Some(&[1.0, -1.0, 1.0])).err(), "a weight"),
        (Curve::polyline(&[]).err(), "control points"),
        (Curve::chain([line.clone()]).err(), "a piece of a curve"),
        ((0..13).try_fold(line.clone(), |curve, _| curve.trimmed(0.0, 1.0)).err(), "12 levels"),
        (Knots::new(1, vec![0.0, 2.0, 1.0, 3.0]).err(), "ascending"),
        (Knots::clamped(usize::MAX, 3).err(), "degree"),
        (Surface::cone(placement, 1.0, 2.0).err(), "half angle"),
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
    let added = brep.add_face(1, &Surface::plane(placement).unwrap(), [[EdgeUse::forward(1)]]);
    assert_eq!(added, Err(NurbsError::UnknownId { kind: SubshapeKind::Edge, id: 1 }));
    assert_eq!(brep.tessellate(Tolerance::default()).unwrap().mesh(), None);
}

#[test]
fn a_face_without_area_is_no_defect() {
    let mut fixture = Fixture::new(0);
    let sliver = lines(&mut fixture, &[[0., 0., 0.], [4., 0., 0.], [9., 0., 0.], [0., 0., 0.]]);
    for outline in [vec![fixture.circle_edge(5.0, 0.0)], sliver] {
        fixture.horizontal_face(0.0, 1.0, &[&outline]);
    }
    assert_eq!(fixture.brep.tessellate(Tolerance::default()).unwrap().defects(), []);
}
