//! Joins the open meshes of a part that together bound a solid. Mesh formats split a solid by its colours, and a STEP
//! reader would take the pieces for sheets.

use pleach_geometry::{Face, GeometryError, Mesh, MeshBuilder, Topology, closed_sets};
use pleach_scene::Body;

/// The bodies, with each such set replaced by one body in the place of its first.
pub(super) fn with_solids_joined(bodies: &[Body]) -> Result<Vec<Body>, GeometryError> {
    let is_open =
        |mesh: &Mesh| mesh.exact().is_none() && mesh.triangle_count() > 0 && mesh.enclosed().is_none();
    let meshes = bodies.iter().enumerate().filter_map(|(index, body)| Some((index, &**body.mesh()?)));
    let (indices, open): (Vec<_>, Vec<_>) = meshes.filter(|(_, mesh)| is_open(mesh)).unzip();
    let mut joined = Vec::from_iter(bodies.iter().cloned().map(Some));
    for (set, _) in if open.len() > 1 { closed_sets(&open) } else { Vec::new() } {
        let pieces = Vec::from_iter(set.iter().filter_map(|&member| joined[indices[member]].take()));
        joined[indices[set[0]]] = Some(join(&pieces)?);
    }
    Ok(joined.into_iter().flatten().collect())
}

/// Each colour of each piece becomes a face.
fn join(pieces: &[Body]) -> Result<Body, GeometryError> {
    let groups = Vec::from_iter(pieces.iter().flat_map(Body::face_groups));
    let mut positions = Vec::new();
    let mut indices = Vec::new();
    let mut faces = Vec::new();
    // These ids are none that an attribute of the first piece's faces could name.
    let ids = (0..u64::MAX).rev();
    for (id, group) in ids.clone().zip(&groups) {
        let first = (indices.len() / 3) as u32;
        indices.extend(group.mesh.indices().iter().map(|index| positions.len() as u32 + index));
        positions.extend(group.mesh.offsets().iter().map(|offset| group.mesh.origin() + offset.as_dvec3()));
        faces.push(Face { id, triangles: first..(indices.len() / 3) as u32 });
    }
    let mesh = MeshBuilder::from_f64(Topology::Triangles, &positions).indices(indices).faces(faces);
    let normals = groups.iter().map(|group| group.mesh.normals()).collect::<Option<Vec<_>>>();
    let mesh = match normals {
        Some(normals) => mesh.normals(normals.concat()),
        None => mesh,
    };
    let materials = ids.zip(&groups).filter_map(|(id, group)| Some((id, group.material?)));
    Ok(Body::new(mesh.build()?, None)
        .with_id(pieces[0].id())
        .with_name(pieces[0].name())
        .with_face_materials(materials))
}
