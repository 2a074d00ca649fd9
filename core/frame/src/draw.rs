use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{AlphaMode, Block, Material, Mesh, Texture, Topology};

/// An instanced draw call: one mesh in one material, drawn once for each slot in a range of a block.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draw {
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// The material.
    pub material: Arc<Material>,
    /// The instance transforms. They apply to the mesh's [`offsets`](Mesh::offsets), and include its origin.
    pub block: Arc<Block>,
    /// Which of the block's transforms to use.
    pub slots: Range<u32>,
    /// The model-view transform, applied after the block's transforms.
    pub to_view: DAffine3,
    /// Whether the block's transforms and `to_view` together mirror, which makes front faces clockwise.
    pub mirrored: bool,
    /// Whether the mesh's vertex colours multiply the material's.
    pub vertex_colors: bool,
    /// Whether the pass's clip planes apply.
    pub clipped: bool,
    /// Whether the draw, if opaque, writes depth and so hides later draws. If this is false, the draw is blended and
    /// its lines are anti-aliased.
    pub occludes: bool,
    /// Whether the [edges](Mesh::wings) of details fade as those shrink to a few pixels.
    pub fades: bool,
}

impl Draw {
    /// A draw of every slot of the block, with vertex colours, clipped, occluding and not mirrored.
    pub fn new(mesh: Arc<Mesh>, material: Arc<Material>, block: Arc<Block>, to_view: DAffine3) -> Self {
        Self {
            slots: 0..block.rows().len() as u32,
            mesh,
            material,
            block,
            to_view,
            mirrored: false,
            vertex_colors: true,
            clipped: true,
            occludes: true,
            fades: false,
        }
    }

    /// The material's texture, if the mesh has triangles with texture coordinates.
    pub fn texture(&self) -> Option<&Arc<Texture>> {
        let has_uvs = self.mesh.topology() == Topology::Triangles && self.mesh.uvs().is_some();
        if has_uvs { self.material.texture.as_ref() } else { None }
    }

    /// Whether anything can show through the draw. A blending alpha mode is not enough: exporters often set it on solid
    /// parts, which must still hide their own far sides.
    pub fn is_translucent(&self) -> bool {
        let is_opaque = self.material.color.a >= 1.0
            && (self.mesh.is_opaque() || !self.vertex_colors)
            && self.texture().is_none_or(|texture| texture.is_opaque());
        self.material.alpha_mode == AlphaMode::Blend && !is_opaque
    }
}
