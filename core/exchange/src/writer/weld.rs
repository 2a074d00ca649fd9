use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, Welder};

/// The vertices of a part, welded by position. Meshes duplicate vertices at creases, which other programs would take
/// for cracks.
#[derive(Default)]
pub(crate) struct WeldedVertices {
    pub(crate) positions: Vec<DVec3>,
    /// For each mesh, the index in `positions` of each of its vertices.
    pub(crate) vertex_maps: Vec<Vec<u32>>,
}

impl WeldedVertices {
    /// The vertices of a mesh for which `skips_welding` holds are not welded.
    pub(crate) fn new<'a>(meshes: impl Iterator<Item = &'a Mesh>, skips_welding: fn(&Mesh) -> bool) -> Self {
        let mut welder = Welder::default();
        let mut first_indices = Vec::new();
        let mut positions = Vec::new();
        let mut index_of = |mesh: &Mesh, position: DVec3| {
            if !skips_welding(mesh) {
                match first_indices.get(welder.number(position) as usize) {
                    Some(&first) => return first,
                    None => first_indices.push(positions.len() as u32),
                }
            }
            positions.push(position);
            positions.len() as u32 - 1
        };
        let vertex_maps = meshes.map(|mesh| {
            mesh.offsets().iter().map(|offset| index_of(mesh, mesh.origin() + offset.as_dvec3())).collect()
        });
        Self { vertex_maps: vertex_maps.collect(), positions }
    }
}
