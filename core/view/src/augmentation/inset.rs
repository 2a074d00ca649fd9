//! Small viewports in the corners of the picture.

use pleach_frame::Rect;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{Camera, Projection};

use crate::camera::{Lens, Viewport};

/// A corner of the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// A square viewport in a corner of the picture, as for a view cube or an axis triad. It shows what lies within a
/// distance of 1 from its own origin, in orthographic projection and from the camera's direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Inset {
    /// The corner of the picture.
    pub corner: Corner,
    /// The width and height in pixels.
    pub side: u32,
    /// The horizontal and the vertical distance from the picture's borders, in pixels.
    pub margin: [u32; 2],
}

impl Corner {
    /// The corner's position in any rectangle, from (0, 0) at the top left to (1, 1).
    pub fn share(self) -> DVec2 {
        let is_right = matches!(self, Self::TopRight | Self::BottomRight);
        let is_bottom = matches!(self, Self::BottomLeft | Self::BottomRight);
        DVec2::new(is_right.into(), is_bottom.into())
    }

    /// The pixel that lies `inward` pixels inside the picture from this corner.
    pub fn pixel(self, lens: &Lens, inward: impl Into<DVec2>) -> DVec2 {
        let [min, max] = lens.picture();
        min + (max - min) * self.share() + inward.into() * (1.0 - 2.0 * self.share())
    }
}

impl Inset {
    /// An inset that is 8 pixels from the borders.
    pub fn new(corner: Corner, side: u32) -> Self {
        Self { corner, side, margin: [8; 2] }
    }

    /// Whether the picture has room for the inset. If not, the inset is not drawn.
    pub fn fits(&self, lens: &Lens) -> bool {
        let reach = DVec2::from(self.margin.map(f64::from)) + f64::from(self.side);
        self.side > 0 && reach.cmple(lens.picture_size()).all()
    }

    /// The pixel at which a point in the inset's coordinates appears.
    pub fn project(&self, lens: &Lens, point: DVec3) -> DVec2 {
        let view_point = lens.camera().rotation().inverse() * point;
        let radius = f64::from(self.side) * 0.5;
        let center = self.corner.pixel(lens, DVec2::from(self.margin.map(f64::from)) + radius);
        center + DVec2::new(view_point.x, -view_point.y) * radius
    }

    /// The inset's rectangle in the frame's pixels, and the lens that it is drawn with.
    pub(crate) fn area_and_lens(&self, lens: &Lens) -> Option<(Rect, Lens)> {
        let viewport = lens.viewport();
        let picture = lens.viewport().picture();
        let center = self.project(lens, DVec3::ZERO);
        let radius = f64::from(self.side) * 0.5;
        let [start, end] = [center - radius, center + radius]
            .map(|corner| (corner * viewport.frame_scale()).round().as_uvec2());
        let size = end.min(picture.origin + picture.size).saturating_sub(start);
        let camera = Camera::default().with_projection(Projection::Orthographic);
        let camera =
            camera.with_pose(DVec3::ZERO, lens.camera().rotation(), 1.0).ok()?.with_height(2.0).ok()?;
        let mut own = Lens::new(Viewport { scale_factor: viewport.pixel_ratio(), ..Viewport::new(size) });
        own.set_camera(camera);
        (self.fits(lens) && size.min_element() > 0).then_some((Rect { origin: start, size }, own))
    }
}
