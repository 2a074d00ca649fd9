use pleach_geometry::glam::DVec3;
use pleach_geometry::{Mesh, Welder};

/// The vertices of a part, each place once. Meshes repeat them at creases, which other programs would take for cracks.
#[derive(Default)]
pub(crate) struct Welded {
    pub(crate) positions: Vec<DVec3>,
    /// For each mesh, the number of each of its vertices.
    pub(crate) numbers: Vec<Vec<u32>>,
}

impl Welded {
    /// A mesh for which `stays_apart` holds keeps its vertices to itself.
    pub(crate) fn new<'a>(meshes: impl Iterator<Item = &'a Mesh>, stays_apart: fn(&Mesh) -> bool) -> Self {
        let mut welder = Welder::default();
        let mut firsts = Vec::new();
        let mut positions = Vec::new();
        let mut number = |mesh: &Mesh, position: DVec3| {
            if !stays_apart(mesh) {
                match firsts.get(welder.number(position) as usize) {
                    Some(&first) => return first,
                    None => firsts.push(positions.len() as u32),
                }
            }
            positions.push(position);
            positions.len() as u32 - 1
        };
        let numbers = meshes.map(|mesh| {
            mesh.offsets().iter().map(|offset| number(mesh, mesh.origin() + offset.as_dvec3())).collect()
        });
        Self { numbers: numbers.collect(), positions }
    }
}
