use pleach_frame::Rect;
use pleach_geometry::glam::{DVec2, UVec2};

/// The largest coordinate of a pixel. Products of such numbers stay finite and fairly exact.
pub(crate) const MAX_PIXEL_COORDINATE: f64 = 1e9;

/// The size of a view in three kinds of pixel: the device's, the logical ones in which all positions are given, and the
/// frame's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Viewport {
    /// In device pixels.
    pub(crate) size: UVec2,
    pub(crate) scale_factor: f64,
    pub(crate) max_pixel_ratio: Option<f64>,
    pub(crate) aspect: Option<f64>,
}

impl Viewport {
    pub(crate) fn new(size: UVec2) -> Self {
        Self { size, scale_factor: 1.0, max_pixel_ratio: None, aspect: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.size.min_element() == 0
    }

    /// An empty viewport counts as one pixel here and below, so that nothing divides by zero.
    pub(crate) fn logical_size(&self) -> DVec2 {
        self.size.max(UVec2::ONE).as_dvec2() / self.scale_factor
    }

    pub(crate) fn pixel_ratio(&self) -> f64 {
        self.scale_factor.min(self.max_pixel_ratio.unwrap_or(f64::INFINITY))
    }

    pub(crate) fn frame_size(&self) -> UVec2 {
        to_whole_pixels(self.logical_size() * self.pixel_ratio())
    }

    /// The pixel ratio along each axis, after rounding to whole pixels.
    pub(crate) fn frame_scale(&self) -> DVec2 {
        self.frame_size().as_dvec2() / self.logical_size()
    }

    /// The frame without its letterbox bars.
    pub(crate) fn picture(&self) -> Rect {
        let all = self.frame_size();
        let fitted = |aspect: f64| {
            to_whole_pixels(DVec2::new(f64::from(all.y) * aspect, f64::from(all.x) / aspect)).min(all)
        };
        let size = self.aspect.map_or(all, fitted);
        Rect { origin: (all - size) / 2, size }
    }
}

fn to_whole_pixels(size: DVec2) -> UVec2 {
    size.round().as_uvec2().max(UVec2::ONE)
}
