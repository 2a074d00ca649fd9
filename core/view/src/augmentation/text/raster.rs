use std::sync::Arc;

use pleach_geometry::glam::{IVec2, UVec2, Vec2, Vec4};
use pleach_geometry::{Color, GeometryError, Sampler, Texture, Wrap};

use super::TextStyle;
use super::layout::Layout;

/// Larger text is cut off.
const MAX_TEXTURE_SIZE: Vec2 = Vec2::new(8192.0, 4096.0);
/// Margins and the corner radius, in ems.
const PLATE_MARGIN: Vec2 = Vec2::new(0.5, 0.25);
const PLAIN_MARGIN: Vec2 = Vec2::new(0.1, 0.05);
const PLATE_RADIUS: f32 = 0.33;

pub(super) fn rasterize(layout: &Layout, style: &TextStyle) -> Result<Arc<Texture>, GeometryError> {
    let margin = (if style.plate.is_some() { PLATE_MARGIN } else { PLAIN_MARGIN } * layout.size).ceil();
    let [min, max] = layout.bounds();
    let size = (max.ceil() - min.floor() + margin * 2.0).clamp(Vec2::ONE, MAX_TEXTURE_SIZE).as_uvec2();
    let coverage = glyph_coverage(layout, margin - min.floor(), size);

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

fn glyph_coverage(layout: &Layout, shift: Vec2, size: UVec2) -> Vec<f32> {
    let mut coverage = vec![0.0_f32; size.element_product() as usize];
    for glyph in &layout.glyphs {
        let bounds = glyph.px_bounds();
        let start = Vec2::new(bounds.min.x, bounds.min.y) + shift;
        // A damaged font can claim a glyph of any size.
        if bounds.width().max(bounds.height()) > layout.size * 16.0 + 2.0 || start.cmpge(size.as_vec2()).any()
        {
            continue;
        }
        glyph.draw(|x, y, covered| {
            let at = start.as_ivec2() + UVec2::new(x, y).as_ivec2();
            if at.cmpge(IVec2::ZERO).all() && at.cmplt(size.as_ivec2()).all() {
                let texel = &mut coverage[(at.y * size.x as i32 + at.x) as usize];
                *texel = (*texel + covered).clamp(0.0, 1.0);
            }
        });
    }
    coverage
}

/// The coverage of the texel at a point by a rounded rectangle.
fn rounded_rect_coverage(at: Vec2, size: Vec2, radius: f32) -> f32 {
    let outside = ((at - size * 0.5).abs() - (size * 0.5 - radius)).max(Vec2::ZERO);
    (radius + 0.5 - outside.length()).clamp(0.0, 1.0)
}
