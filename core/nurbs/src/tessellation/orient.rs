//! Turns over the faces that were given back to front.

use pleach_geometry::Aabb;
use smallvec::SmallVec;

use super::face::FaceMesh;

/// Makes neighbours run along their common edge in opposite directions. The majority keeps its side.
pub(super) fn agree(faces: &mut [(u64, FaceMesh)], edge_count: usize) {
    let mut users = vec![SmallVec::<[(usize, bool); 2]>::new(); edge_count];
    for (index, (_, face)) in faces.iter().enumerate() {
        face.sides.iter().for_each(|side| users[side.edge].push((index, side.is_forward)));
    }
    let mut differs = vec![None; faces.len()];
    for first in 0..faces.len() {
        if differs[first].is_some() {
            continue;
        }
        differs[first] = Some(false);
        let mut reached = vec![first];
        let mut done = 0;
        while let Some(&face) = reached.get(done) {
            done += 1;
            for side in &faces[face].1.sides {
                let [a, b] = users[side.edge][..] else { continue };
                let other = if a.0 == face { b.0 } else { a.0 };
                if differs[other].is_none() {
                    differs[other] = differs[face].map(|own| own != (a.1 == b.1));
                    reached.push(other);
                }
            }
        }
        let is_minority =
            reached.iter().filter(|&&face| differs[face] == Some(true)).count() * 2 <= reached.len();
        for face in reached.into_iter().filter(|&face| differs[face] == Some(is_minority)) {
            faces[face].1.turn_over();
        }
    }
}

/// Makes the closed outside face out, and each void face in. It says whether that changed anything.
///
/// Some writers list the further lumps of a solid as voids, so one that sticks out faces out.
pub(super) fn face_outward(faces: &mut [(u64, FaceMesh)], shells: &[usize]) -> bool {
    let mut measures = vec![(0.0, Aabb::EMPTY); shells.last().map_or(0, |last| last + 1)];
    let apex = faces[0].1.points[0];
    for ((_, face), &shell) in faces.iter().zip(shells) {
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
    faces
        .iter_mut()
        .zip(shells)
        .filter(|(_, shell)| is_wrong(**shell))
        .for_each(|((_, face), _)| face.turn_over());
    shells.iter().copied().any(is_wrong)
}
