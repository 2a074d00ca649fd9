//! Hatching, which a view draws as a texture of stripes over a surface's own colour.

use std::sync::{Arc, LazyLock};

use pleach_geometry::glam::{DVec3, UVec2, Vec2};
use pleach_geometry::{Color, GeometryError, Material, Mesh, MeshBuilder, Sampler, Texture, Topology};

/// The texels from one line to the next, and how dark each of a line's texels is.
const PERIOD: u32 = 64;
const LINE: [u8; 10] = [200, 120, 70, 60, 60, 60, 60, 70, 120, 200];

static STRIPES: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let texels = (0..PERIOD as usize).map(|at| LINE.get(at).copied().unwrap_or(255));
    let rgba = texels.flat_map(|grey| [grey, grey, grey, 255]).collect();
    Texture::new(UVec2::new(PERIOD, 1), rgba, Sampler::default())
        .expect("it has as many texels as its size says")
});

/// Parallel lines on the surface of a [`StandIn`](crate::StandIn), as on the cut of a drawing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hatch {
    /// A line lies wherever the dot product of this vector and a point of the mesh is a whole number.
    pub across: DVec3,
    /// Multiplies the surface's colour.
    pub shade: f32,
}

impl Hatch {
    /// A hatch with these [`across`](Self::across) and [`shade`](Self::shade).
    pub fn new(across: DVec3, shade: f32) -> Self {
        Self { across, shade }
    }

    /// The mesh, with the texture coordinates for the stripes.
    pub(super) fn mapped(&self, mesh: &Mesh) -> Result<Arc<Mesh>, GeometryError> {
        let start = self.across.dot(mesh.origin()).fract() + LINE.len() as f64 * 0.5 / f64::from(PERIOD);
        let uvs = mesh
            .offsets()
            .iter()
            .map(|offset| Vec2::new((start + self.across.dot(offset.as_dvec3())) as f32, 0.5));
        let mut builder =
            MeshBuilder::from_offsets(Topology::Triangles, mesh.origin(), mesh.offsets().into())
                .uvs(uvs.collect());
        if !mesh.indices().is_empty() {
            builder = builder.indices(mesh.indices().into());
        }
        if let Some(normals) = mesh.normals() {
            builder = builder.normals(normals.into());
        }
        if let Some(colors) = mesh.colors() {
            builder = builder.colors(colors.into());
        }
        builder.build()
    }

    /// An unlit surface is the paper of a line drawing, and keeps its colour.
    pub(crate) fn material(&self, own: &Material) -> Material {
        let mut material = own.clone();
        if !own.unlit {
            material.color = own.color.tinted(Color::linear(self.shade, self.shade, self.shade));
        }
        material.texture = Some(STRIPES.clone());
        material
    }
}
