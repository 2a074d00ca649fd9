use pleach_geometry::glam::{DAffine3, DQuat, DVec2, DVec3};
use pleach_geometry::{Color, Material, primitives};
use pleach_view::{
    Augmentation, AugmentationError, Corner, Inset, Painter, Placement, Segment, TextStyle, Update, Watch,
};

use crate::common::style::{AXIS_NAMES, axis_colors};

/// The length of an arrow and the distance of its letter, in the inset's coordinates.
const ARROW_LENGTH: f64 = 0.7;
const LETTER_DISTANCE: f64 = 0.86;

/// An axis triad (trihedron) in a corner of the view. It shows the world's axes as the camera sees them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Axes {
    /// The corner and the size of the triad.
    pub inset: Inset,
    /// The colours of the x, y and z axes.
    pub axis_colors: [Color; 3],
    /// Whether the triad is drawn.
    pub is_visible: bool,
    arrows: Watch<(Inset, [Color; 3])>,
    letters: Watch<([Option<DVec2>; 3], f64)>,
    segments: [Segment; 2],
}

impl Default for Axes {
    fn default() -> Self {
        Self {
            inset: Inset::new(Corner::BottomLeft, 104),
            axis_colors: axis_colors(),
            is_visible: true,
            arrows: Watch::default(),
            letters: Watch::default(),
            segments: Default::default(),
        }
    }
}

impl Augmentation for Axes {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let is_restyled = self.arrows.has_changed(update, (self.inset, self.axis_colors));
        if is_restyled {
            let mut segment = Segment::new(Placement::Inset(self.inset));
            let arrow = primitives::arrow(ARROW_LENGTH, 0.028, 24)?;
            for ((name, axis), color) in AXIS_NAMES.into_iter().zip(DVec3::AXES).zip(self.axis_colors) {
                let mut material = Material::new(color);
                material.emissive = Color::BLACK.mixed(color, 0.25);
                segment.add(
                    name,
                    arrow.clone(),
                    material,
                    DAffine3::from_quat(DQuat::from_rotation_arc(DVec3::Z, axis)),
                )?;
            }
            segment.add("Origin", primitives::sphere(0.06, 24)?, Material::default(), DAffine3::IDENTITY)?;
            self.segments[0] = segment;
        }
        // The letter of an axis that is seen end-on would lie on its own arrow.
        let is_shown =
            |axis: DVec3| self.inset.fits(lens) && axis.dot(lens.camera().rotation() * DVec3::Z).abs() < 0.98;
        let pixels =
            DVec3::AXES.map(|axis| is_shown(axis).then(|| self.inset.project(lens, axis * LETTER_DISTANCE)));
        if self.letters.has_changed(update, (pixels, lens.pixel_ratio())) || is_restyled {
            let mut painter = Painter::new(update);
            for ((name, pixel), color) in AXIS_NAMES.into_iter().zip(pixels).zip(self.axis_colors) {
                if let Some(pixel) = pixel {
                    painter.disc(pixel, 8.0, color);
                    painter.text(name, pixel, [0.5; 2], &TextStyle::plain(Color::BLACK));
                }
            }
            self.segments[1] = painter.finish()?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
