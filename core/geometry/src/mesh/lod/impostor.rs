//! Point impostors: one point that is drawn instead of an object that is too small to see.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Vec4};

use crate::material::Color;
use crate::mesh::{Mesh, MeshBuilder, Topology};

/// A point impostor, which is drawn instead of an object that is too small to see.
#[derive(Debug, Clone, Copy)]
pub struct Impostor {
    /// The object's centre.
    pub position: DVec3,
    /// The side of a square with the object's projected area, averaged over all directions.
    pub side: f64,
    /// Whether the point covers at least one pixel, however small the object is. If not, a neighbouring impostor
    /// does.
    pub is_marked: bool,
    /// The mean of the object's vertex colours.
    pub color: Vec4,
}

impl Impostor {
    pub(in crate::mesh) fn of(mesh: &Mesh) -> Self {
        let size = mesh.bounds.aabb().size();
        let sphere = mesh.bounds.sphere();
        // A convex body's mean projected area is a quarter of its surface area, and no body projects more than its
        // hull.
        let hull_area = (size.dot(DVec3::new(size.y, size.z, size.x)) / 2.0).min(PI * sphere.radius.powi(2));
        let area = if mesh.topology == Topology::Triangles {
            (mesh.area() / 4.0).min(hull_area)
        } else {
            sphere.radius.powi(2)
        };
        let mean = |colors: &[Color]| {
            let sum = colors.iter().map(|color| Vec4::from(color.to_array()).as_dvec4()).sum::<glam::DVec4>();
            // Merged impostors take differences of these colours, so they are clamped.
            (sum / colors.len() as f64).as_vec4().clamp(Vec4::ZERO, Vec4::splat(1e6))
        };
        Self {
            position: sphere.center,
            side: area.sqrt(),
            is_marked: true,
            color: mesh.colors().map_or(Vec4::ONE, mean),
        }
    }
}

/// A point mesh of the impostors, of which there must be at least one.
pub fn impostor_mesh(origin: DVec3, impostors: &[Impostor]) -> Arc<Mesh> {
    let to_f32 = |value: f64| value.clamp(-1e37, 1e37) as f32;
    let offsets =
        impostors.iter().map(|impostor| (impostor.position - origin).to_array().map(to_f32).into()).collect();
    let color = |&Impostor { color, .. }: &Impostor| Color { r: color.x, g: color.y, b: color.z, a: color.w };
    let colors = impostors
        .iter()
        .any(|impostor| impostor.color != Vec4::ONE)
        .then(|| impostors.iter().map(color).collect());
    let builder = MeshBuilder::from_offsets(Topology::Points, origin, offsets).attributes(None, colors, None);
    builder.build_with(|mesh| {
        mesh.impostor_sizes =
            impostors.iter().map(|impostor| [to_f32(impostor.side), impostor.is_marked.into()]).collect()
    })
}

impl Mesh {
    /// The sizes of point impostors, which a view draws instead of objects that are too small to see. `None` for
    /// any other mesh.
    ///
    /// Each point has the side of the square that it covers, in the mesh's own units, and the minimum side in
    /// pixels. Impostors are lit as surfaces are.
    #[doc(alias("impostor", "point impostor", "splat"))]
    pub fn speck_sides(&self) -> Option<&[[f32; 2]]> {
        Some(&self.impostor_sizes[..]).filter(|sizes| !sizes.is_empty())
    }
}
