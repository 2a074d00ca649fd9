use pleach_geometry::glam::Vec4;
use pleach_geometry::{AlphaMode, Color, Stamp, Topology};

use super::memory::{Primitive, VertexFormat};
use crate::draw::Draw;

/// How a fragment's depth must compare with the buffer's. In Pleach's buffers, greater is nearer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those of the APIs")]
pub enum DepthTest {
    GreaterOrEqual,
    Less,
    Always,
}

/// All that decides how a draw looks, apart from its mesh, its colour and its transforms. Draws with equal states can be
/// merged, so what has no effect on a draw has a fixed value.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct DrawState {
    pub(super) format: VertexFormat,
    pub(super) texture: Option<Stamp>,
    pub(super) has_normals: bool,
    pub(super) has_vertex_colors: bool,
    pub(super) is_silhouettes: bool,
    pub(super) fades: bool,
    pub(super) is_unlit: bool,
    pub(super) is_translucent: bool,
    pub(super) is_antialiased: bool,
    pub(super) is_two_sided: bool,
    pub(super) mirrored: bool,
    pub(super) clipped: bool,
    pub(super) occludes: bool,
    pub(super) cutoff: Option<f32>,
    /// Multiplies the colour. It is white unless the material's colour is brighter than a record can hold.
    pub(super) tint: [f32; 4],
    pub(super) emissive: [f32; 3],
    pub(super) metallic: f32,
    pub(super) roughness: f32,
    pub(super) stroke_width: f32,
}

impl DrawState {
    /// The state of a draw, and its colour, whose components are from 0 to 1.
    pub(super) fn of(draw: &Draw) -> (Self, Vec4) {
        let Draw { mesh, material, .. } = draw;
        let format = VertexFormat::of(mesh);
        let is_surface = format.primitive == Primitive::Triangles;
        let mut color = Vec4::from(material.color.to_array());
        let mut state = Self {
            format,
            texture: draw.texture().map(|texture| texture.stamp()),
            has_normals: is_surface && mesh.normals().is_some(),
            has_vertex_colors: draw.vertex_colors && format.is_wide,
            is_silhouettes: mesh.is_contours(),
            fades: draw.fades && format.primitive == Primitive::Edges,
            is_unlit: material.unlit,
            is_translucent: draw.is_translucent(),
            is_antialiased: !draw.occludes && mesh.topology() == Topology::Lines,
            is_two_sided: is_surface && material.two_sided,
            mirrored: is_surface && draw.mirrored,
            clipped: draw.clipped,
            occludes: draw.occludes,
            cutoff: if let AlphaMode::Cutoff(cutoff) = material.alpha_mode { Some(cutoff) } else { None },
            tint: [1.0; 4],
            emissive: [material.emissive.r, material.emissive.g, material.emissive.b],
            metallic: material.metallic,
            roughness: material.roughness,
            stroke_width: match (format.primitive, mesh.topology()) {
                (Primitive::Triangles | Primitive::Impostors, _) => 0.0,
                (_, Topology::Points) => material.point_size,
                _ => material.line_width,
            },
        };
        match format.primitive {
            // Such edges are blended anyway, so the opaque ones can merge with those that fade.
            Primitive::Edges if !(state.occludes || state.is_translucent) && state.cutoff.is_none() => {
                state.is_translucent = true;
                color.w = 1.0;
            }
            // Point impostors do not sample their texture, and get its average colour.
            Primitive::Impostors => {
                let texel =
                    material.texture.as_ref().and_then(|texture| texture.levels().last()?.rgba.first_chunk());
                color *= texel.map_or(Vec4::ONE, |&texel| Color::from_srgb8(texel).to_array().into());
            }
            _ => {}
        }
        if color.min_element() < 0.0 || color.max_element() > 1.0 {
            state.tint = std::mem::replace(&mut color, Vec4::ONE).into();
        }
        (state, color)
    }
}
