mod boxes;

use pleach_geometry::{Color, GeometryError, Material, SubshapeKind};
use pleach_scene::{ChangeKind, Instance, Scene, Subshape};
use pleach_view::{Appearance, Augmentation, AugmentationError, Echo, Segment, Update, Watch};

use boxes::Boxes;

/// Shows what is selected and what the pointer is over. Its cost follows the selected items, not what lies below them.
///
/// ```
/// use pleach::{Color, Highlight, HighlightShape, HighlightStyle, View};
///
/// let style = HighlightStyle::default().with_shape(HighlightShape::Box).with_color(Color::hex(0x30c0ff));
/// View::new([800, 600]).augmentations_mut().add(Highlight::new(style));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Highlight {
    /// How it looks.
    pub style: HighlightStyle,
    /// Whether it is shown. The selection stays as it is.
    pub is_visible: bool,
    styled: Watch<(HighlightStyle, Appearance)>,
    hovered: Watch<Option<(Instance, Option<Subshape>)>>,
    boxes: Option<Boxes>,
    has_subshapes: bool,
    /// For the selection, and for hover.
    segments: [Segment; 2],
}

/// How a [`Highlight`] looks.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HighlightStyle {
    /// What is drawn for each selected item. Faces are always tinted, and edges and vertices drawn boldly.
    pub shape: HighlightShape,
    /// The colour of what is selected.
    pub color: Color,
    /// The colour of the active item, or of its last subshape.
    pub active_color: Color,
    /// The colour of what the pointer is over, if that is to be shown.
    pub hover_color: Option<Color>,
    /// The width of lines in pixels.
    pub line_width: f32,
    /// How strongly a tint covers a surface, from 0 to 1.
    pub tint_opacity: f32,
    /// How strongly the selection shows where something hides it, from 0 to 1.
    pub hidden_opacity: f32,
}

/// What a [`Highlight`] draws for each selected item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum HighlightShape {
    /// A tint on all the parts in it, and their edges or, on smooth ones, contours.
    #[default]
    Tint,
    /// The sides of all their triangles.
    Wireframe,
    /// One box around it, along its own axes.
    Box,
}

impl Highlight {
    /// A visible highlight in this style.
    pub fn new(style: HighlightStyle) -> Self {
        let (styled, hovered, boxes, has_subshapes, segments) = Default::default();
        Self { style, is_visible: true, styled, hovered, boxes, has_subshapes, segments }
    }

    fn refer_to_selection(&mut self, scene: &Scene) -> Result<(), GeometryError> {
        let selection = scene.selection();
        let style = self.style;
        // The other items, and then the active one.
        let (mut wholes, mut subshapes): ([Vec<_>; 2], [Vec<_>; 2]) = Default::default();
        let active = selection.active().filter(|_| style.active_color != style.color);
        let assembly = active.filter(|active| scene.node(active.node()).is_ok_and(|node| node.is_group()));
        let is_in_assembly =
            |item: &Instance| assembly.is_some_and(|all| item.ancestors().skip(1).any(|each| each == all));
        for item in selection {
            let is_active = active == Some(item);
            let mut own = selection.subshapes(item);
            match own.next_back() {
                None if is_in_assembly(item) => {}
                None => wholes[usize::from(is_active)].push(item.clone()),
                Some(last) => subshapes[usize::from(is_active)].push((item.clone(), last)),
            }
            subshapes[0].extend(own.map(|subshape| (item.clone(), subshape)));
        }
        self.has_subshapes = subshapes.iter().any(|some| !some.is_empty());
        let echoes = &mut self.segments[0].echoes;
        echoes.clear();
        for ((wholes, subshapes), color) in
            wholes.into_iter().zip(subshapes).zip([style.color, style.active_color])
        {
            echoes.extend(style.of_wholes(wholes, color)?);
            echoes.extend(style.of_subshapes(scene, subshapes, color)?);
        }
        Ok(())
    }
}

impl Default for Highlight {
    fn default() -> Self {
        Self::new(HighlightStyle::default())
    }
}

impl Augmentation for Highlight {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let scene = update.scene;
        let style = self.style;
        let is_restyled = self.styled.has_changed(update, (style, update.lens.appearance().clone()));
        if is_restyled {
            let segment = &mut self.segments[0];
            let pens = [style.pen(style.color, 1.0)?, style.pen(style.active_color, 1.0)?];
            *segment = Segment::default();
            segment.hidden_opacity = style.hidden_opacity;
            self.boxes = (style.shape == HighlightShape::Box)
                .then(|| Boxes::new(&mut segment.scene, update, pens))
                .transpose()?;
        }
        let had_subshapes = self.has_subshapes;
        // An echo follows every other kind of edit by itself, but not a subshape into a new mesh.
        let is_remeshed =
            |has_subshapes: bool| has_subshapes && update.changes.includes(ChangeKind::Structure);
        if is_restyled || update.changes.includes(ChangeKind::Selection) || is_remeshed(self.has_subshapes) {
            self.refer_to_selection(scene)?;
        }
        if let Some(boxes) = self.boxes.as_mut().filter(|_| !is_restyled) {
            boxes.follow(&mut self.segments[0].scene, update, had_subshapes || self.has_subshapes)?;
        }

        let is_selected = |instance: &Instance, subshape: Option<Subshape>| match subshape {
            Some(subshape) => scene.selection().contains_subshape(instance, subshape),
            None => {
                scene.selection().contains(instance) && scene.selection().subshapes(instance).next().is_none()
            }
        };
        let hover = update.hover.filter(|hit| {
            update.input.buttons().held().len() == 0 && !is_selected(&hit.instance, hit.subshape)
        });
        let hover = hover.map(|hit| (hit.instance.clone(), hit.subshape));
        if self.hovered.has_changed(update, hover.clone()) || is_restyled || is_remeshed(hover.is_some()) {
            let faint = HighlightStyle {
                shape: HighlightShape::Tint,
                tint_opacity: style.tint_opacity * 0.3,
                ..style
            };
            self.segments[1].echoes = match hover.zip(style.hover_color) {
                Some(((instance, None), color)) => Vec::from_iter(faint.of_wholes(vec![instance], color)?),
                Some(((instance, Some(subshape)), color)) => {
                    faint.of_subshapes(scene, vec![(instance, subshape)], color)?
                }
                None => Vec::new(),
            };
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

impl HighlightStyle {
    /// The same style with another shape.
    #[must_use]
    pub fn with_shape(self, shape: HighlightShape) -> Self {
        Self { shape, ..self }
    }

    /// The same style with one colour for all that is selected, active or not.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, active_color: color, ..self }
    }

    fn of_wholes(&self, items: Vec<Instance>, color: Color) -> Result<Option<Echo>, GeometryError> {
        Ok(match self.shape {
            HighlightShape::Box => None,
            _ if items.is_empty() => None,
            HighlightShape::Tint => {
                Some(Echo::surface(items, self.tint(color)?).with_edges(self.pen(color, 1.0)?))
            }
            HighlightShape::Wireframe => Some(Echo::wireframe(items, self.pen(color, 0.6)?)),
        })
    }

    fn of_subshapes(
        &self,
        scene: &Scene,
        all: Vec<(Instance, Subshape)>,
        color: Color,
    ) -> Result<Vec<Echo>, GeometryError> {
        let (faces, others): (Vec<_>, _) =
            all.into_iter().partition(|(_, subshape)| subshape.kind == SubshapeKind::Face);
        let both = [(faces, self.tint(color)?), (others, self.pen(color, 1.8)?)].into_iter();
        Ok(both
            .filter(|(some, _)| !some.is_empty())
            .map(|(some, material)| Echo::subshapes(scene, some, material))
            .collect())
    }

    fn pen(&self, color: Color, boldness: f32) -> Result<Material, GeometryError> {
        let mut pen = Material::unlit(color);
        let width = self.line_width * boldness;
        [pen.line_width, pen.point_size] =
            [width, width * 2.4].map(|size| size.clamp(0.0, Material::MAX_STROKE_WIDTH));
        pen.validate().map(|()| pen)
    }

    fn tint(&self, color: Color) -> Result<Material, GeometryError> {
        let mut tint = Material::new(color.with_alpha(self.tint_opacity.clamp(0.0, 0.99)));
        tint.emissive = Color::BLACK.mixed(color, 0.25);
        tint.validate().map(|()| tint)
    }
}

impl Default for HighlightStyle {
    /// An orange tint that shows faintly where it is hidden, and pale blue for hover.
    fn default() -> Self {
        Self {
            shape: HighlightShape::default(),
            color: Color::hex(0xf25c05),
            active_color: Color::hex(0xffae1f),
            hover_color: Some(Color::hex(0x7cc4ff)),
            line_width: 2.0,
            tint_opacity: 0.75,
            hidden_opacity: 0.15,
        }
    }
}
