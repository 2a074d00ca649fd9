//! Converts egui's output to a screen segment, which any backend can draw.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{ClippedPrimitive, Color32, Context, TextureId, TexturesDelta};
use pleach::glam::{DAffine3, DVec2, DVec3, UVec2, Vec2, Vec3};
use pleach::{
    AlphaMode, Color, Frame, Material, Mesh, MeshBuilder, Placement, Sampler, Segment, Texture, Topology,
    Wrap,
};

#[derive(Default)]
pub(super) struct EguiSegment {
    shapes: Vec<ClippedShape>,
    pixels_per_point: f32,
    images: HashMap<TextureId, Image>,
    /// `None` from a change until the next draw.
    segment: Option<Segment>,
}

struct Image {
    size: [usize; 2],
    texels: Vec<[u8; 4]>,
    /// Textures are immutable, so a patch makes a new one.
    texture: Option<Arc<Texture>>,
}

impl EguiSegment {
    /// Takes the output of a pass.
    pub(super) fn set(
        &mut self,
        shapes: Vec<ClippedShape>,
        mut textures: TexturesDelta,
        pixels_per_point: f32,
    ) {
        if (&shapes, pixels_per_point) != (&self.shapes, self.pixels_per_point) || !textures.is_empty() {
            self.shapes = shapes;
            self.pixels_per_point = pixels_per_point;
            self.segment = None;
        }
        for (id, delta) in
            textures.set.drain().flat_map(|(id, deltas)| deltas.into_iter().map(move |delta| (id, delta)))
        {
            let ImageData::Color(patch) = &delta.image;
            let [left, top] = delta.pos.unwrap_or_default();
            if delta.is_whole() {
                self.images.insert(
                    id,
                    Image {
                        size: patch.resolution(),
                        texels: vec![[0; 4]; patch.pixels().len()],
                        texture: None,
                    },
                );
            }
            let Some(image) = self.images.get_mut(&id) else { continue };
            for (row, colors) in patch.pixels().chunks(patch.width().max(1)).enumerate() {
                // Glyphs are white, and transparent black would give them dark fringes.
                let texels = colors.iter().map(|color| {
                    if color.a() == 0 { [255, 255, 255, 0] } else { color.to_srgba_unmultiplied() }
                });
                let start = (top + row) * image.size[0] + left;
                for (to, from) in image.texels[start..].iter_mut().zip(texels) {
                    *to = from;
                }
            }
            image.texture = None;
        }
        for id in textures.free.drain() {
            self.images.remove(&id);
        }
    }

    pub(super) fn has_changed(&self) -> bool {
        self.segment.is_none()
    }

    pub(super) fn draw_over(&mut self, frame: &mut Frame, context: &Context) -> Result<()> {
        if self.segment.is_none() {
            // A failure leaves the segment empty, instead of being retried in every frame.
            self.segment = Some(Segment::default());
            self.segment = Some(self.build(context)?);
        }
        if let Some(segment) = &self.segment {
            segment.draw_over(frame, self.pixels_per_point.into())?;
        }
        Ok(())
    }

    fn build(&mut self, context: &Context) -> Result<Segment> {
        let mut segment = Segment::new(Placement::Screen);
        for ClippedPrimitive { clip_rect, primitive } in
            context.tessellate(self.shapes.clone(), self.pixels_per_point)
        {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let mut material = Material::unlit(Color::WHITE);
            material.alpha_mode = AlphaMode::Blend;
            material.texture = self.images.get_mut(&mesh.texture_id).map(Image::texture).transpose()?;
            let link = segment.add("Panels", convert_mesh(mesh)?, material, DAffine3::IDENTITY)?;
            segment.clips.insert(
                link,
                [clip_rect.min, clip_rect.max].map(|corner| DVec2::new(corner.x.into(), corner.y.into())),
            );
        }
        Ok(segment)
    }
}

impl Image {
    fn texture(&mut self) -> Result<Arc<Texture>> {
        let size = UVec2::from(self.size.map(|side| side as u32));
        let mut sampler = Sampler::default();
        // egui reads plain white at the very corner.
        sampler.wrap = [Wrap::Clamp; 2];
        let texture = self
            .texture
            .take()
            .map_or_else(|| Texture::new(size, self.texels.as_flattened().into(), sampler), Ok)?;
        Ok(Arc::clone(self.texture.insert(texture)))
    }
}

fn convert_mesh(egui::Mesh { indices, vertices, .. }: egui::Mesh) -> Result<Arc<Mesh>> {
    let mut colors =
        Vec::from_iter(vertices.iter().map(|vertex| Color::from_srgb8(vertex.color.to_srgba_unmultiplied())));
    // egui's colours have premultiplied alpha and Pleach's do not, so a feathered border needs the colour that it fades
    // from.
    for triangle in indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| index as usize)) {
        let is_clear = |index: &usize| vertices[*index].color == Color32::TRANSPARENT;
        if let Some(solid) = triangle.into_iter().find(|index| !is_clear(index)) {
            for index in triangle.into_iter().filter(is_clear) {
                colors[index] = colors[solid].with_alpha(0.0);
            }
        }
    }
    let offsets = vertices.iter().map(|vertex| Vec3::new(vertex.pos.x, vertex.pos.y, 0.0)).collect();
    let uvs = vertices.iter().map(|vertex| Vec2::new(vertex.uv.x, vertex.uv.y)).collect();
    Ok(MeshBuilder::from_offsets(Topology::Triangles, DVec3::ZERO, offsets)
        .indices(indices)
        .colors(colors)
        .uvs(uvs)
        .build()?)
}
