mod boxes;

use pleach_geometry::{Color, Material};
use pleach_scene::ChangeKind;
use pleach_view::{Augmentation, AugmentationError, Reference, Segment, Update};

use boxes::Boxes;

/// Shows what is selected. Its cost follows the selected items, not what lies below them.
#[derive(Debug, Default)]
pub struct Highlight {
    style: HighlightStyle,
    is_hidden: bool,
    segment: Segment,
    /// `None` until the segment is built in the current style.
    built: Option<Built>,
}

/// How a [`Highlight`] looks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HighlightStyle {
    /// What is drawn for each selected item.
    pub shape: HighlightShape,
    /// The colour of the lines.
    pub color: Color,
    /// Their width in pixels.
    pub line_width: f32,
    /// How strongly the lines show where something hides them, from 0 to 1.
    pub hidden_opacity: f32,
}

/// What a [`Highlight`] draws for each selected item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum HighlightShape {
    /// The edges of all the parts in it.
    #[default]
    Wireframe,
    /// One box around it, along its own axes.
    Box,
}

#[derive(Debug)]
enum Built {
    Wireframe,
    Boxes(Boxes),
}

impl Highlight {
    /// A visible highlight in this style.
    pub fn new(style: HighlightStyle) -> Self {
        Self { style, ..Self::default() }
    }

    /// How it looks.
    pub fn style(&self) -> HighlightStyle {
        self.style
    }

    /// Changes how it looks, from the next frame on.
    pub fn set_style(&mut self, style: HighlightStyle) {
        if std::mem::replace(&mut self.style, style) != style {
            self.built = None;
        }
    }

    /// Shows or hides it. The selection stays as it is.
    pub fn set_visible(&mut self, visible: bool) {
        self.is_hidden = !visible;
    }

    fn rebuild(&mut self, update: &Update<'_>) -> Result<Built, AugmentationError> {
        let mut material = Material::unlit(self.style.color);
        material.line_width = self.style.line_width;
        material.validate()?;
        self.segment = Segment::default();
        self.segment.hidden_opacity = self.style.hidden_opacity;
        Ok(match self.style.shape {
            HighlightShape::Wireframe => {
                let selected = update.scene.selection().iter().cloned();
                self.segment.references.push(Reference::wireframe(selected, material));
                Built::Wireframe
            }
            HighlightShape::Box => Built::Boxes(Boxes::new(&mut self.segment.scene, update.scene, material)?),
        })
    }
}

impl Augmentation for Highlight {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        match &mut self.built {
            // A reference follows every other kind of edit by itself.
            Some(Built::Wireframe) if !update.changes.includes(ChangeKind::Selection) => {}
            Some(Built::Boxes(boxes)) if !update.changes.needs_resync() => {
                boxes.follow(&mut self.segment.scene, update.scene, update.changes)?;
            }
            _ => self.built = Some(self.rebuild(update)?),
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        std::slice::from_ref(&self.segment)
    }

    fn is_visible(&self) -> bool {
        !self.is_hidden
    }
}

impl HighlightStyle {
    /// The same style with another shape.
    #[must_use]
    pub fn with_shape(self, shape: HighlightShape) -> Self {
        Self { shape, ..self }
    }

    /// The same style in another colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

impl Default for HighlightStyle {
    /// An orange wireframe that shows faintly where it is hidden.
    fn default() -> Self {
        Self {
            shape: HighlightShape::default(),
            color: Color::hex(0xff7a00),
            line_width: 1.5,
            hidden_opacity: 0.1,
        }
    }
}
