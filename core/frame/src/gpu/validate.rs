//! Refuses frames that would make a driver read out of bounds or draw nonsense.

use pleach_geometry::glam::{DAffine3, UVec2};
use pleach_geometry::{GeometryError, Material};

use super::limits::{DeviceLimits, MAX_BUFFER_BYTES};
use super::memory::{VertexFormat, max_texels};
use crate::draw::Draw;
use crate::effect::{AmbientOcclusion, Effect, Outline};
use crate::error::RenderError;
use crate::frame::{Blending, Frame, Pass, Rect};
use crate::tiles::LONGER_SIDE;

/// Checks all but the draws.
pub(super) fn validate_frame(frame: &Frame, limits: &DeviceLimits) -> Result<(), RenderError> {
    require(frame.size.min_element() > 0, "it has no pixels")?;
    require(frame.background.is_finite(), "its background is not finite")?;
    require_at_most(LONGER_SIDE, frame.size.max_element().into(), limits.max_target_side.into())?;
    let samples = u64::from(frame.size.x) * u64::from(frame.size.y) * u64::from(frame.samples.count());
    let sample_bytes =
        if frame.passes.iter().any(|pass| pass.blending == Blending::Weighted) { 8 } else { 4 };
    // Drivers limit only each side, and some crash on a buffer that 32-bit offsets cannot reach.
    require_at_most("the picture's number of samples", samples, MAX_BUFFER_BYTES / sample_bytes)?;
    // A picture is read back through one buffer, whose rows may be padded.
    let side = (limits.max_buffer_bytes / 4).isqrt() / 64 * 64;
    if u64::from(frame.size.x.next_multiple_of(64)) * u64::from(frame.size.y) > side * side {
        require_at_most(LONGER_SIDE, frame.size.max_element().into(), side)?;
    }
    frame.passes.iter().try_for_each(|pass| validate_pass(pass, frame.size))
}

fn validate_pass(pass: &Pass, size: UVec2) -> Result<(), RenderError> {
    let fits =
        |rect: Rect| rect.size.min_element() > 0 && rect.origin.saturating_add(rect.size).cmple(size).all();
    require(
        fits(pass.viewport) && fits(pass.scissor),
        "a viewport or scissor is empty or leaves the picture",
    )?;
    require(pass.projection.is_finite(), "a projection is not finite")?;
    require((0.0..=1.0).contains(&pass.opacity), "a pass's opacity is not from 0 to 1")?;
    require(
        pass.pixel_ratio > 0.0 && pass.pixel_ratio.is_finite(),
        "a pixel ratio is not positive and finite",
    )?;
    require(pass.clip_planes.len() <= Pass::MAX_CLIP_PLANES, "a pass has too many clip planes")?;
    require(pass.clip_planes.iter().all(|plane| plane.is_finite()), "a clip plane is not finite")?;
    pass.effect.iter().try_for_each(validate_effect)?;
    pass.lighting.validate().map_err(invalid)
}

fn validate_effect(effect: &Effect) -> Result<(), RenderError> {
    let opacities = match *effect {
        Effect::Outline(Outline { color, width, hidden_opacity, .. }) => {
            require(color.is_finite(), "an outline's colour is not finite")?;
            require(
                (0.0..=Material::MAX_STROKE_WIDTH).contains(&width),
                "an outline's width is not from 0 to 32",
            )?;
            [color.a, hidden_opacity]
        }
        Effect::AmbientOcclusion(AmbientOcclusion { radius, opacity, ground, ground_opacity }) => {
            require(radius > 0.0 && radius.is_finite(), "an occlusion's radius is not positive and finite")?;
            require(ground.is_finite(), "an occlusion's ground is not finite")?;
            [opacity, ground_opacity]
        }
    };
    require(opacities.iter().all(|each| (0.0..=1.0).contains(each)), "an effect's opacity is not from 0 to 1")
}

impl Rect {
    /// Refuses an empty area of a host's target.
    #[doc(hidden)]
    pub fn require_pixels(self) -> Result<(), RenderError> {
        require(self.size.min_element() > 0, "the area to show it in has no pixels")
    }
}

pub(super) fn validate_transform(to_view: &DAffine3) -> Result<(), RenderError> {
    require(to_view.is_finite(), "a draw's transform is not finite")
}

pub(super) fn validate_draw(draw: &Draw, limits: &DeviceLimits) -> Result<(), RenderError> {
    require(draw.slots.end as usize <= draw.block.rows().len(), "a draw's slots end past its block")?;
    validate_transform(&draw.to_view)?;
    draw.material.validate().map_err(invalid)?;
    let bytes =
        VertexFormat::of(&draw.mesh).texel_count(&draw.mesh) * 16 + size_of_val(draw.block.rows()) as u64;
    require_at_most("the size in bytes of a mesh with its block", bytes, u64::from(max_texels(limits)) * 16)?;
    require_at_most(
        "the size in bytes of a mesh's indices",
        size_of_val(draw.mesh.indices()) as u64,
        limits.max_buffer_bytes,
    )?;
    let texture_side = draw.material.texture.as_ref().map_or(0, |texture| texture.image().size.max_element());
    require_at_most("a texture's longer side", texture_side.into(), limits.max_texture_side.into())
}

fn invalid(error: GeometryError) -> RenderError {
    RenderError::InvalidFrame(error.to_string())
}

fn require(holds: bool, otherwise: &str) -> Result<(), RenderError> {
    if holds { Ok(()) } else { Err(RenderError::InvalidFrame(otherwise.into())) }
}

pub(super) fn require_at_most(what: &'static str, found: u64, limit: u64) -> Result<(), RenderError> {
    if found <= limit { Ok(()) } else { Err(RenderError::TooLarge { what, found, limit }) }
}
