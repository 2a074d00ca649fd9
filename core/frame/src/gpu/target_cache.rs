use std::sync::{Arc, Weak};

use super::device::Device;
use super::plan::TargetSpec;
use super::planner::Position;
use crate::error::RenderError;
use crate::frame::Progression;

/// Keeps a backend's render targets from frame to frame: that of the last picture, and that of an unfinished one.
#[derive(Debug)]
pub(super) struct RenderTargetCache<T> {
    shown: Option<(TargetSpec, T)>,
    /// Whether the shown target holds a picture.
    pub(super) has_picture: bool,
    unfinished: Option<Unfinished<T>>,
}

/// A progressive frame, as far as it has been drawn.
#[derive(Debug)]
pub(super) struct Unfinished<T> {
    progression: Weak<Progression>,
    spec: TargetSpec,
    pub(super) target: T,
    pub(super) position: Position,
}

impl<T> RenderTargetCache<T> {
    /// The target for a frame that is drawn at once. One that does not fit is dropped before the new one is created.
    pub(super) fn for_picture(
        &mut self,
        spec: TargetSpec,
        device: &mut impl Device<Target = T>,
    ) -> Result<&T, RenderError> {
        // Optional buffers stay, since the frames that need them alternate with others.
        let same_size = self.shown.as_ref().map(|(own, _)| *own).filter(|own| own.size == spec.size);
        let same_kind = same_size.filter(|own| own.samples == spec.samples);
        let spec = same_kind.map_or(spec, |own| spec.with_buffers_of(own));
        if let Some((_, target)) = self.shown.take_if(|(own, _)| *own != spec) {
            device.drop_target(target);
        }
        Ok(match &mut self.shown {
            Some((_, target)) => target,
            none => &none.insert((spec, device.create_target(&spec)?)).1,
        })
    }

    /// What has been drawn of a progressive frame, or else a new target for it.
    pub(super) fn take_unfinished(
        &mut self,
        progression: &Arc<Progression>,
        spec: TargetSpec,
        device: &mut impl Device<Target = T>,
    ) -> Result<Unfinished<T>, RenderError> {
        let progression = Arc::downgrade(progression);
        match self.unfinished.take() {
            Some(known) if known.progression.ptr_eq(&progression) && known.spec == spec => return Ok(known),
            Some(other) => device.drop_target(other.target),
            None => {}
        }
        Ok(Unfinished {
            progression,
            spec,
            target: device.create_target(&spec)?,
            position: Position::default(),
        })
    }

    /// A frame that is finished becomes the picture.
    pub(super) fn put_back(
        &mut self,
        frame: Unfinished<T>,
        is_unfinished: bool,
        device: &mut impl Device<Target = T>,
    ) {
        if is_unfinished {
            self.unfinished = Some(frame);
        } else if let Some((_, old)) = self.shown.replace((frame.spec, frame.target)) {
            device.drop_target(old);
        }
    }

    /// Drops an unfinished picture that no frame can go on with.
    pub(super) fn drop_abandoned(&mut self, device: &mut impl Device<Target = T>) {
        if let Some(abandoned) = self.unfinished.take_if(|frame| frame.progression.strong_count() == 0) {
            device.drop_target(abandoned.target);
        }
    }

    pub(super) fn picture(&self) -> Result<(TargetSpec, &T), RenderError> {
        let (spec, target) =
            self.shown.as_ref().filter(|_| self.has_picture).ok_or(RenderError::NothingDrawn)?;
        Ok((*spec, target))
    }

    pub(super) fn bytes(&self) -> u64 {
        let bytes = |spec @ TargetSpec { size, samples, has_oit, has_mask, .. }| {
            let color_bytes = 4 + u64::from(has_oit) * (8 + 2) + u64::from(has_mask) * 4;
            let samples = u64::from(samples.count());
            let pixel_bytes = (color_bytes + 4) * samples + if samples > 1 { color_bytes } else { 0 };
            u64::from(size.x) * u64::from(size.y) * (pixel_bytes + u64::from(spec.has_filter()) * 4)
        };
        self.shown
            .iter()
            .map(|(spec, _)| *spec)
            .chain(self.unfinished.iter().map(|frame| frame.spec))
            .map(bytes)
            .sum()
    }
}

impl<T> Default for RenderTargetCache<T> {
    fn default() -> Self {
        Self { shown: None, has_picture: false, unfinished: None }
    }
}
