//! Bodies in view space, as picks test them.

use std::borrow::Cow;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Material, Mesh, PickElement, Topology, affine, passes_alpha_test};
use pleach_scene::BodyId;
use pleach_scene::pick_tree::{Cell, PickTree};

use crate::camera::Lens;

/// A triangle that is nearer to edge-on than this sine has no area but rounding error.
const EDGE_ON_SINE: f64 = 1e-6;

/// One body of one instance, in view space.
pub(super) struct ViewBody<'a> {
    pub(super) index: usize,
    pub(super) id: BodyId,
    pub(super) mesh: Cow<'a, Arc<Mesh>>,
    pub(super) material: &'a Arc<Material>,
    pub(super) has_collider: bool,
    /// The transform from the mesh's origin, to which its elements are relative, to view space.
    pub(super) to_view: DAffine3,
    pub(super) is_mirrored: bool,
}

impl<'a> ViewBody<'a> {
    /// The bodies of a cell that is a part. A mesh that cannot be read is not drawn, and so is not picked.
    pub(super) fn all(tree: &PickTree<'a>, cell: &Cell) -> impl Iterator<Item = Self> + use<'a> {
        let to_view = *cell.transform();
        let is_mirrored = affine::mirrors(&cell.transform().matrix3);
        tree.bodies(cell).filter_map(move |(index, body, material)| {
            let mesh = body.handle().load().ok()?;
            let has_collider = body.collider().is_some();
            let to_view = to_view * DAffine3::from_translation(mesh.origin());
            Some(Self { index, id: body.id(), mesh, material, has_collider, to_view, is_mirrored })
        })
    }

    pub(super) fn stroke_radius(&self) -> Option<f64> {
        stroke_radius(&self.mesh, self.material)
    }

    /// Whether the centre of one of the body's lines or points passes the alpha test.
    pub(super) fn passes_alpha_test_at(&self, element: u64) -> bool {
        passes_alpha_test(&self.mesh, self.material, element as u32, DVec3::new(0.5, 0.5, 0.0))
    }

    /// Whether a triangle survives back-face culling and is not edge-on.
    pub(super) fn survives_backface_culling(&self, lens: &Lens, triangle: &PickElement) -> bool {
        let [a, b, c] = [0, 1, 2].map(|corner| self.to_view.transform_point3(triangle.corners[corner]));
        let toward_eye = if lens.is_perspective() { -a.normalize_or_zero() } else { DVec3::Z };
        let facing = (b - a).cross(c - a).normalize_or_zero().dot(toward_eye);
        facing.abs() > EDGE_ON_SINE && (self.material.two_sided || (facing > 0.0) != self.is_mirrored)
    }
}

/// Half the line width or point size of a mesh, in pixels. `None` for triangles.
pub(crate) fn stroke_radius(mesh: &Mesh, material: &Material) -> Option<f64> {
    match mesh.topology() {
        Topology::Triangles => None,
        Topology::Lines => Some(f64::from(material.line_width) * 0.5),
        Topology::Points => Some(f64::from(material.point_size) * 0.5),
    }
}
