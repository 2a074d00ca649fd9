//! Flips the faces that were given with the wrong orientation.

use pleach_geometry::Aabb;
use smallvec::SmallVec;

use super::face::FaceMesh;

/// Makes adjacent faces run along their shared edge in opposite directions. The majority keeps its orientation.
pub(super) fn make_consistent(faces: &mut [FaceMesh], edge_count: usize) {
    let mut edge_faces = vec![SmallVec::<[(usize, bool); 2]>::new(); edge_count];
    for (index, face) in faces.iter().enumerate() {
        for coedge in &face.coedges {
            edge_faces[coedge.edge].push((index, coedge.is_forward));
        }
    }
    let mut differs_from_first = vec![None; faces.len()];
    for first in 0..faces.len() {
        if differs_from_first[first].is_some() {
            continue;
        }
        differs_from_first[first] = Some(false);
        let mut reached = vec![first];
        let mut done = 0;
        while let Some(&face) = reached.get(done) {
            done += 1;
            for coedge in &faces[face].coedges {
                let [a, b] = edge_faces[coedge.edge][..] else { continue };
                let other = if a.0 == face { b.0 } else { a.0 };
                if differs_from_first[other].is_none() {
                    differs_from_first[other] = differs_from_first[face].map(|own| own != (a.1 == b.1));
                    reached.push(other);
                }
            }
        }
        let is_minority = reached.iter().filter(|&&face| differs_from_first[face] == Some(true)).count() * 2
            <= reached.len();
        for face in reached.into_iter().filter(|&face| differs_from_first[face] == Some(is_minority)) {
            faces[face].flip();
        }
    }
}

/// Makes the closed outer shell face outward, and each void inward. Returns whether any face was flipped.
///
/// Some exporters list a solid's further lumps as voids, so a void that reaches outside the outer shell faces
/// outward.
pub(super) fn face_outward(faces: &mut [FaceMesh], shells: &[usize]) -> bool {
    let mut measures = vec![(0.0, Aabb::EMPTY); shells.last().map_or(0, |last| last + 1)];
    let apex = faces[0].points[0];
    for (face, &shell) in faces.iter().zip(shells) {
        let (volume, aabb) = &mut measures[shell];
        let corners =
            face.triangles.iter().map(|triangle| triangle.map(|at| face.points[at as usize] - apex));
        *volume += corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>();
        *aabb = aabb.union(Aabb::around(face.points.iter().copied()));
    }
    let Aabb { min, max } = measures[0].1;
    let outside = Aabb { min: min - (max - min) * 0.01, max: max + (max - min) * 0.01 };
    let is_wrong =
        |shell: usize| (measures[shell].0 < 0.0) != (shell > 0 && outside.contains(&measures[shell].1));
    for (face, _) in faces.iter_mut().zip(shells).filter(|(_, shell)| is_wrong(**shell)) {
        face.flip();
    }
    shells.iter().copied().any(is_wrong)
}
