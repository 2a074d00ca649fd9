//! Bodies that have only a mesh: tessellated shapes, polylines and points.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, Topology, face_submeshes};
use rustc_hash::FxHashMap;

use super::geometry::reals;
use super::item::{Item, ItemKind};
use super::part21::{Id, Instances, List, Real, Text, add};
use crate::writer::text::Rounding;

/// `own_faces` are the traced faces that need an instance of their own, to have a style or a layer.
pub(super) fn write(
    out: &mut Instances<'_>,
    mesh: &Mesh,
    own_faces: impl Iterator<Item = u64>,
    name: &str,
) -> Item {
    let rounding = Rounding::of(mesh.bounds().aabb());
    let name = Text(name);
    if mesh.topology() != Topology::Triangles {
        let points =
            Vec::from_iter(mesh.corners().map(|corner| out.point(DVec3::from(rounding.apply(corner)))));
        let elements = match mesh.topology() {
            Topology::Lines => {
                points.chunks(2).map(|ends| add!(out, "POLYLINE('',{})", List(ends))).collect()
            }
            _ => points,
        };
        let id = add!(out, "GEOMETRIC_CURVE_SET({name},{})", List(&elements));
        return Item { id, kind: ItemKind::Wireframe, faces: Vec::new(), gap: 0.0 };
    }
    let listed = mesh.listed_faces();
    let ids: Vec<u64> =
        if listed.is_empty() { own_faces.collect() } else { listed.iter().map(|face| face.id).collect() };
    let group_of = FxHashMap::from_iter(ids.iter().copied().zip(0..));
    // All other triangles are in the last group.
    let groups = face_submeshes(mesh, ids.len() + 1, |face| {
        Some(face.and_then(|id| group_of.get(&id).copied()).unwrap_or(ids.len()))
    });
    let written = Vec::from_iter(groups.iter().map(|group| Some(face(out, group.as_ref()?, rounding))));
    let all = List(written.iter().flatten());
    let is_solid = mesh.enclosed().is_some_and(|volume| volume.mass() > 0.0);
    let id = add!(out, "TESSELLATED_{}({name},{all},$)", if is_solid { "SOLID" } else { "SHELL" });
    let faces = ids.into_iter().zip(written).filter_map(|(id, face)| Some((id, face?))).collect();
    Item { id, kind: ItemKind::Tessellated, faces, gap: 0.0 }
}

fn face(out: &mut Instances<'_>, mesh: &Mesh, rounding: Rounding) -> Id {
    let count = mesh.offsets().len();
    let points =
        Vec::from_iter(mesh.offsets().iter().map(|offset| rounding.apply(mesh.origin() + offset.as_dvec3())));
    let coordinates =
        add!(out, "COORDINATES_LIST('',{count},{})", List(points.iter().map(|point| reals(point))));
    let normals = mesh.normals().unwrap_or_default().iter().map(|normal| {
        let unit = normal.as_dvec3().normalize_or(DVec3::Z);
        List(unit.to_array().into_iter().map(|each| Real((each * 1e6).round() / 1e6)))
    });
    let triangles = mesh.indices().chunks(3).map(|corners| List(corners.iter().map(|index| index + 1)));
    add!(out, "TRIANGULATED_FACE('',{coordinates},{count},{},$,(),{})", List(normals), List(triangles))
}
