//! Lays out the paper: the frame, the title, the scale, the parts list, and the area for the model.

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Scene, Unit, format_number};

use super::page::{Drawing, Item, Pen, Shape, TEXT_UNIT};
use super::parts_table::{Cell, PartsTable};
use super::visibility::{MILLIMETRES_PER_PIXEL, Sight};
use super::{model, overlays};
use crate::augmentation::{Fonts, Segment};
use crate::camera::{Lens, Viewport};
use crate::error::{ViewError, require, require_positive};
use crate::picking::PickOptions;

// All in millimetres.
const MARGIN: f64 = 10.0;
const TITLE_HEIGHT: f64 = 10.0;
const PADDING: f64 = 1.2;

/// Each power of ten times these is a scale, and so is its reciprocal.
const SCALE_STEPS: [f64; 8] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5];

/// The paper, the scale and the contents of a [`Drawing`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DrawingOptions {
    /// The width and the height of the page in millimetres, each from 120 to 5,000. By default it is A4, lying.
    pub paper: DVec2,
    /// A length on the page, divided by that in the model. With `None`, it is the largest round scale at which the model
    /// fits. A scene without a unit is taken to be in millimetres.
    pub scale: Option<f64>,
    /// The text at the bottom of the page.
    pub title: String,
    /// Whether hidden lines are drawn, dashed, as they are by default.
    pub has_hidden_lines: bool,
    /// Whether the page has the flat parts list, whose item numbers balloons show.
    pub has_parts_list: bool,
}

pub(crate) struct Sheet<'a> {
    options: &'a DrawingOptions,
    unit: Option<Unit>,
    list: Option<PartsTable>,
}

impl DrawingOptions {
    /// The usual papers, lying, in millimetres, with their names.
    pub const PAPERS: [([f64; 2], &str); 7] = [
        ([297.0, 210.0], "A4"),
        ([420.0, 297.0], "A3"),
        ([594.0, 420.0], "A2"),
        ([841.0, 594.0], "A1"),
        ([1189.0, 841.0], "A0"),
        ([279.4, 215.9], "Letter"),
        ([431.8, 279.4], "Tabloid"),
    ];

    /// Sets [`paper`](Self::paper).
    #[must_use]
    pub fn with_paper(self, paper: impl Into<DVec2>) -> Self {
        Self { paper: paper.into(), ..self }
    }

    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: impl Into<Option<f64>>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets [`title`](Self::title).
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets [`has_hidden_lines`](Self::has_hidden_lines).
    #[must_use]
    pub fn with_hidden_lines(self, has_hidden_lines: bool) -> Self {
        Self { has_hidden_lines, ..self }
    }

    /// Sets [`has_parts_list`](Self::has_parts_list).
    #[must_use]
    pub fn with_parts_list(self, has_parts_list: bool) -> Self {
        Self { has_parts_list, ..self }
    }
}

impl Default for DrawingOptions {
    fn default() -> Self {
        Self {
            paper: DVec2::new(297.0, 210.0),
            scale: None,
            title: String::new(),
            has_hidden_lines: true,
            has_parts_list: false,
        }
    }
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(scene: &Scene, options: &'a DrawingOptions) -> Result<Self, ViewError> {
        let is_valid = options.paper.to_array().iter().all(|side| (120.0..=5000.0).contains(side));
        require(is_valid, "a side of the paper", "from 120 to 5,000 mm")?;
        options.scale.map_or(Ok(()), |scale| require_positive(scale, "a drawing's scale"))?;
        let room = options.paper - 2.0 * MARGIN - DVec2::Y * TITLE_HEIGHT;
        let list = options.has_parts_list.then(|| PartsTable::new(scene, room)).transpose()?;
        Ok(Self { options, unit: scene.unit(), list })
    }

    /// That of the model's area. Augmentations lay themselves out in it as on a screen.
    pub(crate) fn viewport(&self) -> Viewport {
        Viewport {
            scale_factor: 2.0,
            ..Viewport::new((self.area() / MILLIMETRES_PER_PIXEL * 2.0).as_uvec2())
        }
    }

    /// `fitted` has the model fill the area. At a scale at which the model is too large for that, a view that is zoomed
    /// in keeps its target.
    pub(crate) fn camera_and_scale(&self, own: Camera, fitted: Camera) -> Result<(Camera, f64), ViewError> {
        let unit = self.unit.map_or(1.0, |unit| unit.length_in(Unit::Millimeter));
        let height = self.viewport().logical_size().y * MILLIMETRES_PER_PIXEL / unit;
        let scale = self.options.scale.unwrap_or_else(|| round_scale(height / fitted.height()));
        let is_detail = height / scale < fitted.height() * 0.9 && own.height() < fitted.height();
        let camera = if is_detail { own } else { fitted };
        Ok((camera.with_height(height / scale)?, scale))
    }

    pub(crate) fn draw(
        &self,
        scale: f64,
        scene: &Scene,
        lens: &Lens,
        segments: &[&Segment],
        fonts: &Fonts,
    ) -> Result<Drawing, ViewError> {
        let picking = PickOptions { includes_unpickable: true, ..PickOptions::default() };
        let sight = Sight::new(scene, lens, &picking, DVec2::splat(MARGIN))?;
        let mut items = vec![Item::Fill {
            is_black: false,
            shapes: vec![Shape::rectangle([DVec2::ZERO, self.options.paper])],
        }];
        items.extend(model::draw(&sight, self.options.has_hidden_lines)?);
        let is_blank = items.len() == 1;
        for segment in segments {
            items.extend(overlays::draw(segment, &sight, fonts)?);
        }
        items.extend(self.frame(scale, fonts));
        items.retain(
            |item| !matches!(item, Item::Stroke(_, shapes) | Item::Fill { shapes, .. } if shapes.is_empty()),
        );
        Ok(Drawing { size: self.options.paper, scale, is_blank, title: self.options.title.clone(), items })
    }

    fn area(&self) -> DVec2 {
        let list_width = self.list.as_ref().map_or(0.0, PartsTable::width);
        self.options.paper - 2.0 * MARGIN - DVec2::new(list_width, TITLE_HEIGHT)
    }

    fn frame(&self, scale: f64, fonts: &Fonts) -> Vec<Item> {
        let (end, mut cells) = (self.options.paper - MARGIN, Vec::<Cell>::new());
        let [paper, model] =
            if scale < 1.0 { [1.0, scale.recip()] } else { [scale, 1.0] }.map(|side| format_number(side, 6));
        let (remark, width) = if self.unit.is_some() { ("", 40.0) } else { (", if the unit is 1 mm", 75.0) };
        let corner = end - DVec2::new(width, TITLE_HEIGHT);
        cells.push((
            self.options.title.replace('\n', " "),
            4.0,
            [corner.with_x(MARGIN), end.with_x(corner.x)],
        ));
        cells.push((format!("Scale {paper}:{model}{remark}"), 3.5, [corner, end]));
        cells.extend(self.list.iter().flat_map(|list| list.cells(end.with_y(corner.y))));
        let borders = Item::Stroke(
            Pen::Annotation,
            cells.iter().map(|&(.., corners)| Shape::rectangle(corners)).collect(),
        );
        let frame = Item::Stroke(Pen::Frame, vec![Shape::rectangle([DVec2::splat(MARGIN), end])]);
        [borders, frame]
            .into_iter()
            .chain(cells.iter().map(|(text, size, corners)| text_in(fonts, text, *size, *corners)))
            .collect()
    }
}

/// A text that is too long for its cell is set smaller.
fn text_in(fonts: &Fonts, text: &str, size: f32, [min, max]: [DVec2; 2]) -> Item {
    let width = fonts.lay_out(text, size).extent.x;
    let layout =
        fonts.lay_out(text, size * ((max.x - min.x - 2.0 * PADDING) as f32 / width).min(1.0) / TEXT_UNIT);
    let top = (min.y + max.y - f64::from(layout.extent.y * TEXT_UNIT)) * 0.5;
    Item::Text(layout, DVec2::new(min.x + PADDING, top))
}

/// The largest round scale that is not larger.
fn round_scale(scale: f64) -> f64 {
    let power = 10f64.powi(scale.log10().abs().floor() as i32);
    let steps = SCALE_STEPS.into_iter().chain([10.0]).map(|step| step * power);
    steps.flat_map(|step| [step, step.recip()]).filter(|&step| step <= scale).fold(0.0, f64::max)
}
