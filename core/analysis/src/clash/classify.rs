//! Decides how two parts meet.

use pleach_geometry::glam::DVec3;

use super::report::ClashKind;
use crate::pair::nearest::NearestSearch;
use crate::pair::overlap::OverlapSearch;
use crate::parts::accuracy_for;
use crate::shape::part::PlacedShape;

/// A clash in the space of its pair.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) kind: ClashKind,
    pub(super) distance: f64,
    pub(super) points: [DVec3; 2],
    pub(super) is_approximate: bool,
}

pub(super) fn classify(parts: [&PlacedShape<'_>; 2], clearance: f64, tolerance: f64) -> Option<Finding> {
    let search = NearestSearch::new(accuracy_for(tolerance), clearance, Some(tolerance));
    let nearest = search.run(&parts[0].meshes, &parts[1].meshes);
    let overlap = OverlapSearch { parts, tolerance };
    let inside = match nearest {
        Some(nearest) if nearest.is_contact => {
            overlap.common_point(nearest.points[0].midpoint(nearest.points[1]))
        }
        _ => overlap.buried_point(),
    };
    if let Some(point) = inside {
        let is_bare =
            |part: &PlacedShape<'_>| part.shape.meshes.iter().any(|mesh| mesh.mesh.exact().is_none());
        let is_approximate = parts.into_iter().any(is_bare);
        return Some(Finding {
            kind: ClashKind::Interference,
            distance: 0.0,
            points: [point; 2],
            is_approximate,
        });
    }
    nearest.map(|nearest| {
        let (kind, distance) = if nearest.is_contact {
            (ClashKind::Contact, 0.0)
        } else {
            (ClashKind::Clearance, nearest.distance)
        };
        Finding { kind, distance, points: nearest.points, is_approximate: nearest.is_approximate }
    })
}
