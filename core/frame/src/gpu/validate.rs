//! Refuses frames that would make a driver read out of bounds or draw nonsense.

use pleach_geometry::GeometryError;
use pleach_geometry::glam::UVec2;

use super::{Limits, MeshData};
use crate::{Blending, Draw, Frame, Pass, Rect, RenderError};

/// Sizes and offsets in OpenGL are 32-bit and signed.
pub(super) const LARGEST_BUFFER: u64 = i32::MAX as u64;

pub(super) fn check(frame: &Frame, limits: &Limits) -> Result<(), RenderError> {
    require(frame.size.min_element() > 0, "it has no pixels")?;
    require(frame.background.is_finite(), "its background is not finite")?;
    within("the picture's longer side", frame.size.max_element().into(), limits.picture_side.into())?;
    let samples = u64::from(frame.size.x) * u64::from(frame.size.y) * u64::from(frame.samples.count());
    let bytes = if frame.passes.iter().any(|pass| pass.blending == Blending::Weighted) { 8 } else { 4 };
    // Drivers promise each side alone, and some crash on a buffer that 32-bit offsets cannot reach.
    within("the picture's number of samples", samples, LARGEST_BUFFER / bytes)?;
    frame.passes.iter().try_for_each(|pass| check_pass(pass, frame.size))?;
    frame.draws().try_for_each(|draw| check_draw(draw, limits))
}

fn check_pass(pass: &Pass, size: UVec2) -> Result<(), RenderError> {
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
    pass.lighting.validate().map_err(invalid)
}

fn check_draw(draw: &Draw, limits: &Limits) -> Result<(), RenderError> {
    require(draw.slots.end as usize <= draw.block.rows().len(), "a draw's slots end past its block")?;
    require(draw.to_view.is_finite(), "a draw's transform is not finite")?;
    draw.material.validate().map_err(invalid)?;
    within("a mesh's size in bytes", MeshData::bytes_for(&draw.mesh), LARGEST_BUFFER)?;
    within("a block's size in bytes", size_of_val(draw.block.rows()) as u64, LARGEST_BUFFER)?;
    let texture_side = draw.material.texture.as_ref().map_or(0, |texture| texture.image().size.max_element());
    within("a texture's longer side", texture_side.into(), limits.texture_side.into())
}

fn invalid(error: GeometryError) -> RenderError {
    RenderError::InvalidFrame(error.to_string())
}

fn require(holds: bool, otherwise: &str) -> Result<(), RenderError> {
    if holds { Ok(()) } else { Err(RenderError::InvalidFrame(otherwise.into())) }
}

pub(super) fn within(what: &'static str, found: u64, limit: u64) -> Result<(), RenderError> {
    if found <= limit { Ok(()) } else { Err(RenderError::TooLarge { what, found, limit }) }
}
