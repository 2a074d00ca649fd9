//! Surface area, enclosed volume, and the deviation of a mesh from its surface.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use crate::exact::{MassProperties, Moments};
use crate::mesh::Mesh;
use crate::mesh::topology::{DisjointSets, SewnMesh, Welder, for_each_edge, is_balanced};
use crate::spatial::affine;

impl Mesh {
    /// The area of the triangles, which is computed on first use. [`exact`](Self::exact) has that of the surfaces.
    pub fn area(&self) -> f64 {
        *self.area.get_or_init(|| self.area_under(&DMat3::IDENTITY))
    }

    /// The surface area after a linear map. It takes time in proportion to the number of triangles.
    #[doc(hidden)]
    pub fn area_under(&self, map: &DMat3) -> f64 {
        let cofactors = affine::cofactor(map);
        self.triangles()
            .iter()
            .fold(0.0, |sum, &triangle| sum + (cofactors * self.area_normal(triangle)).length())
            / 2.0
    }

    /// The properties of the volume inside the triangles, if they are closed, as [`enclosed_volume`] finds it. Computed
    /// on first use.
    #[doc(hidden)]
    pub fn enclosed(&self) -> Option<MassProperties> {
        self.enclosed.get_or_init(|| enclosed(&[self]).map(Box::new)).as_deref().copied()
    }

    /// An estimate of the chordal deviation, from how the normals and the listed edges turn. An arc strays from its
    /// chord by an eighth of its length times its turning angle. Computed on first use.
    #[doc(hidden)]
    pub fn deviation(&self) -> f64 {
        *self.deviation.get_or_init(|| {
            let normal =
                |index: u32| self.normals().map_or(DVec3::ZERO, |all| all[index as usize].as_dvec3());
            let of_side =
                |[a, b]: [u32; 2]| (normal(b) - normal(a)).dot(self.offset(b) - self.offset(a)).abs();
            let of_bend = |&indices: &[u32; 3]| {
                let [a, b, c] = indices.map(|index| self.offset(index));
                (b - a).normalize_or_zero().distance((c - b).normalize_or_zero())
                    * a.distance(b).min(b.distance(c))
            };
            let sides = self.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(of_side);
            let bends = self.edges.iter().flat_map(|edge| edge.indices.array_windows()).map(of_bend);
            sides.chain(bends).fold(0.0, f64::max) / 8.0
        })
    }
}

/// The volume inside the meshes, if together they are closed (watertight): every edge has equally many half-edges
/// in both directions, after vertices that differ only by rounding are welded. The volume is negative for a surface
/// that faces inward, such as a void.
pub fn enclosed_volume(meshes: &[&Mesh]) -> Option<f64> {
    enclosed(meshes).map(|volume| volume.mass())
}

fn enclosed(meshes: &[&Mesh]) -> Option<MassProperties> {
    let apex = meshes.first().filter(|_| SewnMesh::new(meshes).is_closed)?.bounds.aabb().center();
    let triangles = meshes.iter().flat_map(|mesh| {
        let shift = mesh.origin - apex;
        mesh.triangles().iter().map(move |triangle| triangle.map(|index| mesh.offset(index) + shift))
    });
    Some(Moments::of_tetrahedra(triangles).about(apex).approximate())
}

/// The solids among those meshes of one part that have no exact geometry.
#[derive(Debug)]
pub struct BareSolids {
    /// The indices of each solid's meshes, and the properties of its volume. A void has a negative volume.
    pub solids: Vec<(Vec<usize>, MassProperties)>,
    /// Whether the triangles face the wrong way. The volumes are already corrected for that.
    pub is_inside_out: bool,
}

impl BareSolids {
    /// A solid is a mesh that is closed, alone or together with others.
    pub fn among<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Self {
        let mut solids = Vec::new();
        let mut open = Vec::new();
        let all = meshes.into_iter().enumerate();
        for (index, mesh) in all.filter(|(_, mesh)| mesh.exact().is_none() && mesh.triangle_count() > 0) {
            match mesh.enclosed() {
                Some(volume) => solids.push((vec![index], volume)),
                None => open.push((index, mesh)),
            }
        }
        if open.len() > 1 {
            let sets = closed_sets(&Vec::from_iter(open.iter().map(|&(_, mesh)| mesh)));
            solids.extend(
                sets.into_iter().map(|(set, volume)| (set.iter().map(|&at| open[at].0).collect(), volume)),
            );
        }
        // A mesh that faces inward is a void in the others. If they all add up to less than nothing, they are inside out.
        let is_inside_out = solids.iter().map(|(_, volume)| volume.mass()).sum::<f64>() < 0.0;
        if is_inside_out {
            for (_, volume) in &mut solids {
                *volume = *volume * -1.0;
            }
        }
        Self { solids, is_inside_out }
    }
}

/// Groups the meshes that share open edges. For each group that is closed, returns the indices of its meshes and the
/// properties of its volume.
pub fn closed_sets(meshes: &[&Mesh]) -> Vec<(Vec<usize>, MassProperties)> {
    let mut welder = Welder::default();
    let mut sets = DisjointSets::new(meshes.len());
    let mut mesh_at_edge = FxHashMap::default();
    for (number, mesh) in (0..).zip(meshes) {
        let welded = welder.triangles(mesh);
        for_each_edge(&Welder::default().triangles(mesh), |half_edges| {
            if !is_balanced(half_edges) {
                let mut ends = half_edges[0].corners.map(|corner| welded.as_flattened()[corner as usize]);
                ends.sort_unstable();
                sets.join(number, *mesh_at_edge.entry(ends).or_insert(number));
            }
        });
    }
    let (numbers, count) = sets.numbered();
    let mut members = vec![Vec::new(); count];
    for (index, set) in numbers.into_iter().enumerate() {
        members[set as usize].push(index);
    }
    let measure = |set: Vec<usize>| {
        enclosed(&Vec::from_iter(set.iter().map(|&index| meshes[index]))).map(|volume| (set, volume))
    };
    members.into_iter().filter_map(measure).collect()
}
