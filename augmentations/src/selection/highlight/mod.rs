//! Highlights the selection and the instance under the pointer.

mod boxes;

use pleach_geometry::{Color, GeometryError, Material, SubshapeKind};
use pleach_scene::{ChangeKind, Instance, Scene, Subshape};
use pleach_view::{Appearance, Augmentation, AugmentationError, Echo, Segment, Update, Watch};

use boxes::Boxes;

/// Highlights the selection, and preselects the instance under the pointer. The cost depends on the number of selected
/// items, not on the instances below them.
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
    /// The style of the highlight.
    pub style: HighlightStyle,
    /// Whether the highlight is drawn. Hiding it does not change the selection.
    pub is_visible: bool,
    style_watch: Watch<(HighlightStyle, Appearance)>,
    hover_watch: Watch<Option<(Instance, Option<Subshape>)>>,
    boxes: Option<Boxes>,
    has_subshapes: bool,
    /// One segment for the selection, and one for hover.
    segments: [Segment; 2],
}

/// The shape, the colours and the line width of a [`Highlight`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HighlightStyle {
    /// The shape that is drawn for each selected item. Selected faces are always tinted, and selected edges and
    /// vertices are always drawn bold.
    pub shape: HighlightShape,
    /// The colour of the selection.
    pub color: Color,
    /// The colour of the active item, or of its last subshape.
    pub active_color: Color,
    /// The colour of the instance or subshape under the pointer, or `None` for no hover highlight.
    pub hover_color: Option<Color>,
    /// The width of lines in pixels.
    pub line_width: f32,
    /// The opacity of a tint, from 0 to 1. Within an outline, an item gets 4% of it and a face half.
    pub tint_opacity: f32,
    /// The opacity of the highlight where other geometry occludes it, from 0 to 1. An outline gets 2.5 times as much.
    pub hidden_opacity: f32,
}

/// The shape that a [`Highlight`] draws for each selected item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum HighlightShape {
    /// A line of even width around the item, which leaves its colours to be seen.
    #[default]
    Outline,
    /// A tint on all parts in the item, with their edges or, on smooth parts, their silhouettes.
    Tint,
    /// The sides of all triangles in the item.
    Wireframe,
    /// One bounding box around the item, along the item's own axes.
    Box,
}

impl Highlight {
    /// A visible highlight in this style.
    pub fn new(style: HighlightStyle) -> Self {
        Self {
            style,
            is_visible: true,
            style_watch: Watch::default(),
            hover_watch: Watch::default(),
            boxes: None,
            has_subshapes: false,
            segments: Default::default(),
        }
    }

    fn rebuild_selection_echoes(&mut self, scene: &Scene) -> Result<(), GeometryError> {
        let selection = scene.selection();
        let style = self.style;
        // Index 0 holds the other items, and index 1 the active item.
        let mut items: [Vec<_>; 2] = Default::default();
        let mut subshapes: [Vec<_>; 2] = Default::default();
        let active = selection.active().filter(|_| style.active_color != style.color);
        let assembly = active.filter(|active| scene.node(active.node()).is_ok_and(|node| node.is_group()));
        let is_in_assembly = |item: &Instance| {
            assembly.is_some_and(|assembly| item.ancestors().skip(1).any(|ancestor| ancestor == assembly))
        };
        for item in selection {
            let is_active = active == Some(item);
            let mut item_subshapes = selection.subshapes(item);
            match item_subshapes.next_back() {
                None if is_in_assembly(item) => {}
                None => items[usize::from(is_active)].push(item.clone()),
                Some(last) => subshapes[usize::from(is_active)].push((item.clone(), last)),
            }
            subshapes[0].extend(item_subshapes.map(|subshape| (item.clone(), subshape)));
        }
        self.has_subshapes = subshapes.iter().any(|list| !list.is_empty());
        let echoes = &mut self.segments[0].echoes;
        echoes.clear();
        for ((items, subshapes), color) in
            items.into_iter().zip(subshapes).zip([style.color, style.active_color])
        {
            echoes.extend(style.item_echo(items, color)?);
            echoes.extend(style.subshape_echoes(scene, subshapes, color)?);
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
        let is_restyled = self.style_watch.has_changed(update, (style, update.lens.appearance().clone()));
        if is_restyled {
            let segment = &mut self.segments[0];
            let materials =
                [style.line_material(style.color, 1.0)?, style.line_material(style.active_color, 1.0)?];
            *segment = Segment::default();
            // A line needs more opacity than a tint to be seen.
            segment.hidden_opacity =
                style.hidden_opacity * if style.shape == HighlightShape::Outline { 2.5 } else { 1.0 };
            self.boxes = if style.shape == HighlightShape::Box {
                Some(Boxes::new(&mut segment.scene, update, materials)?)
            } else {
                None
            };
        }
        let had_subshapes = self.has_subshapes;
        // An echo follows every other kind of edit by itself, but it does not follow a subshape into a new mesh.
        let is_remeshed =
            |has_subshapes: bool| has_subshapes && update.changes.includes(ChangeKind::Structure);
        if is_restyled || update.changes.includes(ChangeKind::Selection) || is_remeshed(self.has_subshapes) {
            self.rebuild_selection_echoes(scene)?;
        }
        if !is_restyled && let Some(boxes) = &mut self.boxes {
            boxes.update(&mut self.segments[0].scene, update, had_subshapes || self.has_subshapes)?;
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
        if self.hover_watch.has_changed(update, hover.clone()) || is_restyled || is_remeshed(hover.is_some())
        {
            let hover_style = HighlightStyle {
                shape: if style.shape == HighlightShape::Outline {
                    style.shape
                } else {
                    HighlightShape::Tint
                },
                line_width: style.line_width * 0.75,
                tint_opacity: style.tint_opacity * 0.3,
                ..style
            };
            self.segments[1].echoes = match hover.zip(style.hover_color) {
                Some(((instance, None), color)) => {
                    Vec::from_iter(hover_style.item_echo(vec![instance], color)?)
                }
                Some(((instance, Some(subshape)), color)) => {
                    hover_style.subshape_echoes(scene, vec![(instance, subshape)], color)?
                }
                None => Vec::new(),
            };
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

impl HighlightStyle {
    /// The same style with another shape.
    #[must_use]
    pub fn with_shape(self, shape: HighlightShape) -> Self {
        Self { shape, ..self }
    }

    /// The same style with one colour for the whole selection, the active item included.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, active_color: color, ..self }
    }

    fn item_echo(&self, items: Vec<Instance>, color: Color) -> Result<Option<Echo>, GeometryError> {
        Ok(match self.shape {
            HighlightShape::Box => None,
            _ if items.is_empty() => None,
            HighlightShape::Outline => {
                Some(Echo::surface(items, self.line_material(color, 1.0)?).outlined(self.tint_opacity * 0.04))
            }
            HighlightShape::Tint => Some(
                Echo::surface(items, self.tint_material(color)?).with_edges(self.line_material(color, 1.0)?),
            ),
            HighlightShape::Wireframe => Some(Echo::wireframe(items, self.line_material(color, 0.6)?)),
        })
    }

    fn subshape_echoes(
        &self,
        scene: &Scene,
        subshapes: Vec<(Instance, Subshape)>,
        color: Color,
    ) -> Result<Vec<Echo>, GeometryError> {
        let (faces, others): (Vec<_>, _) =
            subshapes.into_iter().partition(|(_, subshape)| subshape.kind == SubshapeKind::Face);
        let faces = match self.shape {
            _ if faces.is_empty() => None,
            HighlightShape::Outline => Some(
                Echo::subshapes(scene, faces, self.line_material(color, 0.75)?)
                    .outlined(self.tint_opacity * 0.5),
            ),
            _ => Some(Echo::subshapes(scene, faces, self.tint_material(color)?)),
        };
        let bold = self.line_material(color, 1.8)?;
        Ok(faces
            .into_iter()
            .chain((!others.is_empty()).then(|| Echo::subshapes(scene, others, bold)))
            .collect())
    }

    fn line_material(&self, color: Color, width_factor: f32) -> Result<Material, GeometryError> {
        let mut line_material = Material::unlit(color);
        let width = self.line_width * width_factor;
        [line_material.line_width, line_material.point_size] =
            [width, width * 2.4].map(|size| size.clamp(0.0, Material::MAX_STROKE_WIDTH));
        line_material.validate().map(|()| line_material)
    }

    fn tint_material(&self, color: Color) -> Result<Material, GeometryError> {
        let mut tint_material = Material::new(color.with_alpha(self.tint_opacity.clamp(0.0, 0.99)));
        tint_material.emissive = Color::BLACK.mixed(color, 0.25);
        tint_material.validate().map(|()| tint_material)
    }
}

impl Default for HighlightStyle {
    /// An azure outline that shows faintly where it is hidden, and a paler one for hover.
    fn default() -> Self {
        Self {
            shape: HighlightShape::default(),
            color: Color::hex(0x1e9bff),
            active_color: Color::hex(0x21c4ff),
            hover_color: Some(Color::hex(0xb8e2ff)),
            line_width: 2.5,
            tint_opacity: 0.75,
            hidden_opacity: 0.15,
        }
    }
}
