//! Many lines, circles or texts in one draw.

use std::f64::consts::TAU;

use pleach_geometry::glam::{DAffine3, DMat2, DVec2};
use pleach_geometry::{Color, Material, MeshBuilder, Topology};

use super::{Painter, line_material, text_material};
use crate::augmentation::mark::Mark;
use crate::augmentation::text::TextStyle;

/// So many texts share a texture, unless they are very large.
const MAX_ATLAS_TEXELS: u32 = 1 << 22;

/// # Many items in one draw
impl Painter<'_> {
    /// Adds separate straight lines.
    pub fn lines(&mut self, lines: &[[DVec2; 2]], color: Color, width: f32) {
        self.mark(color, || lines.iter().map(|ends| Mark::Line(ends.into())));
        self.add_mesh(Topology::Lines, lines.as_flattened().iter().copied(), line_material(color, width));
    }

    /// Fills circles of one size.
    pub fn discs(&mut self, centers: &[DVec2], radius: f64, color: Color) {
        self.mark(color, || centers.iter().map(|&center| Mark::Disc(center, radius)));
        let fans = centers
            .iter()
            .flat_map(|&center| sides(center, radius).flat_map(move |[start, end]| [center, start, end]));
        self.add_mesh(Topology::Triangles, fans, Material::new(color));
    }

    /// Adds the outlines of circles of one size.
    pub fn circles(&mut self, centers: &[DVec2], radius: f64, color: Color, width: f32) {
        self.mark(color, || centers.iter().map(|&center| Mark::Circle(center, radius)));
        let ends = centers.iter().flat_map(|&center| sides(center, radius).flatten());
        self.add_mesh(Topology::Lines, ends, line_material(color, width));
    }

    /// The width and the height that a text would have.
    pub fn text_size(&mut self, text: &str, style: &TextStyle) -> DVec2 {
        let Some((texture, size)) = self.render(text, style, DMat2::IDENTITY) else { return DVec2::ZERO };
        self.segment.iter_mut().for_each(|segment| segment.texts.push(texture.clone()));
        size
    }

    /// Adds texts, each centred on its pixel.
    pub fn texts(&mut self, texts: &[(&str, DVec2)], style: &TextStyle) {
        let (mut textures, mut boxes, mut texels) = (Vec::new(), Vec::new(), 0);
        for (index, &(text, center)) in texts.iter().enumerate() {
            let Some((texture, size)) = self.render(text, style, DMat2::IDENTITY) else { return };
            let start = self.align_to_pixels(center - size * 0.5);
            self.mark_text(text, [start, start + size], style);
            texels += texture.image().size.element_product();
            textures.push(texture);
            boxes.push([start, start + size]);
            if texels < MAX_ATLAS_TEXELS && index + 1 < texts.len() {
                continue;
            }
            let Ok((atlas, areas)) = self.fonts.atlas(&textures).map_err(|error| self.fail(error)) else {
                return;
            };
            let corners = Vec::from_iter(boxes.drain(..).flat_map(quad).map(|corner| corner.extend(0.0)));
            let uvs = areas.into_iter().flat_map(quad).map(|uv| uv.as_vec2()).collect();
            let mesh = MeshBuilder::from_f64(Topology::Triangles, &corners).uvs(uvs).build();
            self.add(mesh.map_err(Into::into), text_material(atlas), DAffine3::IDENTITY);
            self.segment.iter_mut().for_each(|segment| segment.texts.extend(textures.iter().cloned()));
            textures.clear();
            texels = 0;
        }
    }

    fn add_mesh(&mut self, topology: Topology, corners: impl Iterator<Item = DVec2>, material: Material) {
        let corners = Vec::from_iter(corners.map(|corner| corner.extend(0.0)));
        if !corners.is_empty() {
            self.add(
                MeshBuilder::from_f64(topology, &corners).build().map_err(Into::into),
                material,
                DAffine3::IDENTITY,
            );
        }
    }
}

fn sides(center: DVec2, radius: f64) -> impl Iterator<Item = [DVec2; 2]> {
    let count = (radius * 3.0).clamp(12.0, 48.0) as u8;
    (0..count).map(move |side| {
        [side, side + 1].map(|at| center + DVec2::from_angle(f64::from(at) / f64::from(count) * TAU) * radius)
    })
}

fn quad([min, max]: [DVec2; 2]) -> [DVec2; 6] {
    [min, min.with_x(max.x), max, min, max, max.with_x(min.x)]
}
