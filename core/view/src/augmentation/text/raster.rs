use std::sync::Arc;

use ab_glyph_rasterizer::{Point, Rasterizer};
use pleach_geometry::glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec4};
use pleach_geometry::{Color, GeometryError, Sampler, Texture, Wrap};
use skrifa::instance::Size;
use skrifa::outline::OutlinePen;
use skrifa::{GlyphId, MetadataProvider};

use super::TextStyle;
use super::layout::Layout;

/// Larger text is cut off.
const MAX_TEXTURE_SIZE: Vec2 = Vec2::new(8192.0, 4096.0);
/// Margins and the corner radius, in ems.
const PLATE_MARGIN: Vec2 = Vec2::new(0.5, 0.25);
const PLAIN_MARGIN: Vec2 = Vec2::new(0.1, 0.05);
const PLATE_RADIUS: f32 = 0.33;

/// A glyph's outline in texels, as cubic curves.
struct Outline {
    to_texels: Affine2,
    start: Vec2,
    pen: Vec2,
    curves: Vec<[Vec2; 4]>,
}

pub(super) fn rasterize(
    layout: &Layout,
    slant: Mat2,
    style: &TextStyle,
) -> Result<Arc<Texture>, GeometryError> {
    let margin = (if style.plate.is_some() { PLATE_MARGIN } else { PLAIN_MARGIN } * layout.size).ceil();
    let [middle, half_size] = [slant, slant.abs()].map(|map| map * layout.extent * 0.5);
    let [min, max] = [middle - half_size, middle + half_size];
    let size = (max.ceil() - min.floor() + margin * 2.0).clamp(Vec2::ONE, MAX_TEXTURE_SIZE).as_uvec2();
    let coverage = glyph_coverage(layout, Affine2::from_mat2_translation(slant, margin - min.floor()), size);

    let bytes = |color: Color| Vec4::from(color.to_srgb8().map(f32::from));
    let text_color = bytes(style.color);
    let plate = style.plate.map(bytes);
    // Devices blend in linear light, which makes light letters bold and dark ones thin.
    let is_light = style.color.is_light();
    let weighted = |covered: f32| if is_light { covered.powf(1.4) } else { 1.0 - (1.0 - covered).powf(1.6) };
    let texel = |(index, covered): (u32, f32)| {
        let Some(plate) = plate else { return text_color.with_w(text_color.w * weighted(covered)) };
        let at = UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5;
        let mixed = plate.lerp(text_color.with_w(255.0), covered * text_color.w / 255.0);
        mixed.with_w(mixed.w * rounded_rect_coverage(at, size.as_vec2(), layout.size * PLATE_RADIUS))
    };
    let rgba = (0..).zip(coverage).flat_map(|each| texel(each).round().to_array().map(|byte| byte as u8));
    let mut sampler = Sampler::default();
    sampler.wrap = [Wrap::Clamp; 2];
    Texture::new(size, rgba.collect(), sampler)
}

fn glyph_coverage(layout: &Layout, to_texels: Affine2, size: UVec2) -> Vec<f32> {
    let mut coverage = vec![0.0_f32; size.element_product() as usize];
    for run in &layout.runs {
        let (outlines, mut pen) = (run.font.parsed().outline_glyphs(), run.origin);
        for glyph in &run.glyphs {
            // In a font, y runs upward.
            let flip = Vec2::new(1.0, -1.0);
            let to_texels = to_texels
                * Affine2::from_scale_angle_translation(flip, 0.0, pen + glyph.offset * flip * layout.size);
            pen.x += glyph.advance * layout.size;
            let mut outline = Outline { to_texels, start: Vec2::ZERO, pen: Vec2::ZERO, curves: Vec::new() };
            if outlines
                .get(GlyphId::new(glyph.id))
                .is_some_and(|own| own.draw(Size::new(layout.size), &mut outline).is_ok())
            {
                outline.add_to(&mut coverage, size, layout.size);
            }
        }
    }
    coverage
}

impl Outline {
    fn add_to(&self, coverage: &mut [f32], size: UVec2, em: f32) {
        let points = || self.curves.iter().flatten().copied();
        let start = points().fold(Vec2::INFINITY, Vec2::min).floor();
        let extent = points().fold(start, Vec2::max).ceil() - start + 1.0;
        // A damaged font can claim a glyph of any size.
        if !(extent.is_finite()
            && extent.max_element() <= em * 16.0 + 3.0
            && start.cmplt(size.as_vec2()).all())
        {
            return;
        }
        let mut rasterizer = Rasterizer::new(extent.x as usize, extent.y as usize);
        for curve in &self.curves {
            let [a, b, c, d] = curve.map(|point| Point::from((point - start).to_array()));
            rasterizer.draw_cubic(a, b, c, d);
        }
        rasterizer.for_each_pixel_2d(|x, y, covered| {
            let at = start.as_ivec2().saturating_add(UVec2::new(x, y).as_ivec2());
            if at.cmpge(IVec2::ZERO).all() && at.cmplt(size.as_ivec2()).all() {
                let texel = &mut coverage[(at.y * size.x as i32 + at.x) as usize];
                *texel = (*texel + covered).clamp(0.0, 1.0);
            }
        });
    }

    fn add(&mut self, [first, second, end]: [Vec2; 3]) {
        self.curves.push([self.pen, first, second, end].map(|point| self.to_texels.transform_point2(point)));
        self.pen = end;
    }
}

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        [self.start, self.pen] = [Vec2::new(x, y); 2];
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add([self.pen, Vec2::new(x, y), Vec2::new(x, y)]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let [control, end] = [Vec2::new(control_x, control_y), Vec2::new(x, y)];
        self.add([self.pen.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end]);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.add([Vec2::new(first_x, first_y), Vec2::new(second_x, second_y), Vec2::new(x, y)]);
    }

    fn close(&mut self) {
        self.line_to(self.start.x, self.start.y);
    }
}

/// The coverage of the texel at a point by a rounded rectangle.
fn rounded_rect_coverage(at: Vec2, size: Vec2, radius: f32) -> f32 {
    let outside = ((at - size * 0.5).abs() - (size * 0.5 - radius)).max(Vec2::ZERO);
    (radius + 0.5 - outside.length()).clamp(0.0, 1.0)
}
