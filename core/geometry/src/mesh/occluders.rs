//! The large flat faces of a mesh, which occlusion culling draws in place of its triangles.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::Mesh;

/// A mesh with more triangles is no wall or plate, and would take long to search.
const MAX_TRIANGLES: usize = 1 << 15;
/// The planes of this many of the largest triangles are tried.
const MAX_PLANES: usize = 16;
const MAX_CORNERS: usize = 512;
/// A face must have this fraction of the area of the largest side of the mesh's box.
const MIN_AREA_FRACTION: f64 = 1.0 / 32.0;
/// How far a corner may lie from its face's plane, relative to the mesh's radius: a few times the rounding of f32.
const FLATNESS: f64 = 4e-6;

/// All triangles of a mesh that lie in one plane and face one way, as a polygon with holes.
#[derive(Debug)]
pub struct Occluder {
    /// The outward unit normal.
    pub normal: DVec3,
    /// The outlines, as offsets from the mesh's origin. A point is covered if it lies inside an odd number of them.
    pub loops: Vec<Vec<Vec3>>,
}

impl Mesh {
    /// The mesh's large flat faces, computed on first use. A mesh that is curved all over has none.
    #[doc(hidden)]
    pub fn occluders(&self) -> &[Occluder] {
        self.occluders
            .get_or_init(|| if self.triangle_count() <= MAX_TRIANGLES { find(self) } else { [].into() })
    }
}

fn find(mesh: &Mesh) -> Box<[Occluder]> {
    let size = mesh.bounds.aabb().size();
    let min_area = (size * DVec3::new(size.y, size.z, size.x)).max_element() * MIN_AREA_FRACTION;
    let tolerance = mesh.bounds.sphere().radius * FLATNESS;
    let mut rest =
        Vec::from_iter(mesh.triangles().iter().map(|&corners| (corners, mesh.area_normal(corners))));
    let mut occluders = Vec::new();
    for _ in 0..MAX_PLANES {
        let largest = rest.iter().max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let Some((corners, normal)) =
            largest.and_then(|&(corners, normal)| Some((corners, normal.try_normalize()?)))
        else {
            break;
        };
        let point = mesh.offset(corners[0]);
        let is_in_plane = |(corners, own): &mut ([u32; 3], DVec3)| {
            own.dot(normal) > 0.0
                && corners.iter().all(|&corner| (mesh.offset(corner) - point).dot(normal).abs() <= tolerance)
        };
        let face = Vec::from_iter(rest.extract_if(.., is_in_plane));
        if face.iter().map(|(_, own)| own.dot(normal) / 2.0).sum::<f64>() >= min_area {
            let triangles =
                face.iter().map(|(corners, _)| corners.map(|corner| mesh.offsets[corner as usize]));
            occluders.extend(outlines(triangles).map(|loops| Occluder { normal, loops }));
        }
    }
    occluders.into()
}

/// The sides that no other triangle runs back along, chained into loops. `None` if they are too many.
fn outlines(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<Vec<Vec<Vec3>>> {
    let bits = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
    // How often each side occurs. As many sides end at a point as start there.
    let mut sides = BTreeMap::<_, usize>::new();
    let take = |sides: &mut BTreeMap<_, usize>, side| match sides.remove(&side) {
        Some(1) => true,
        Some(count) => sides.insert(side, count - 1).is_none(),
        None => false,
    };
    for [a, b, c] in triangles.map(|triangle| triangle.map(bits)) {
        for (start, end) in [(a, b), (b, c), (c, a)] {
            if !take(&mut sides, (end, start)) {
                *sides.entry((start, end)).or_default() += 1;
            }
        }
    }
    if sides.values().sum::<usize>() > MAX_CORNERS {
        return None;
    }
    let mut loops = Vec::new();
    while let Some((&(first, _), _)) = sides.first_key_value() {
        let corners = loops.push_mut(Vec::new());
        let mut at = first;
        while corners.is_empty() || at != first {
            let (&side, _) = sides.range((at, [0; 3])..).next()?;
            take(&mut sides, side);
            corners.push(Vec3::from(at.map(f32::from_bits)));
            at = side.1;
        }
    }
    (!loops.is_empty()).then_some(loops)
}
