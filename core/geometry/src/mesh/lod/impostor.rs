use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, Vec4};

use crate::material::Color;
use crate::mesh::{Mesh, MeshBuilder, Topology};

/// A point that stands for something too small to draw.
#[derive(Debug, Clone, Copy)]
pub struct Impostor {
    /// Where it is.
    pub position: DVec3,
    /// The side of the square that covers as much as the thing does, on average over all directions.
    pub side: f64,
    /// Whether it is drawn as a whole pixel, however small it is. If not, one beside it is.
    pub is_marked: bool,
    /// The mean of its vertex colours.
    pub color: Vec4,
}

impl Impostor {
    pub(super) fn of(mesh: &Mesh) -> Self {
        let size = mesh.bounds.aabb().size();
        let sphere = mesh.bounds.sphere();
        // A convex body casts a mean shadow of a quarter of its area, and no other casts more than its hull.
        let of_hull = (size.dot(DVec3::new(size.y, size.z, size.x)) / 2.0).min(PI * sphere.radius.powi(2));
        let area = if mesh.topology == Topology::Triangles {
            (mesh.area() / 4.0).min(of_hull)
        } else {
            sphere.radius.powi(2)
        };
        let mean = |colors: &[Color]| {
            let sum = colors.iter().map(|color| Vec4::from(color.to_array()).as_dvec4()).sum::<glam::DVec4>();
            // Clouds take differences of these.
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

/// A mesh of some specks, of which there must be at least one.
pub fn impostor_mesh(origin: DVec3, specks: &[Impostor]) -> Arc<Mesh> {
    let narrow = |value: f64| value.clamp(-1e37, 1e37) as f32;
    let offsets =
        specks.iter().map(|speck| (speck.position - origin).to_array().map(narrow).into()).collect();
    let color =
        |speck: &Impostor| Color { r: speck.color.x, g: speck.color.y, b: speck.color.z, a: speck.color.w };
    let colors =
        specks.iter().any(|speck| speck.color != Vec4::ONE).then(|| specks.iter().map(color).collect());
    let builder = MeshBuilder::from_offsets(Topology::Points, origin, offsets).attributes(None, colors, None);
    builder.build_with(|mesh| {
        mesh.speck_sides = specks.iter().map(|speck| [narrow(speck.side), speck.is_marked.into()]).collect()
    })
}

impl Mesh {
    /// For points that a view draws in place of things too small to see: the side of the square that each covers, in
    /// the mesh's own units, and the least that it has in pixels. They are lit as surfaces are.
    pub fn speck_sides(&self) -> Option<&[[f32; 2]]> {
        Some(&self.speck_sides[..]).filter(|sides| !sides.is_empty())
    }
}
