use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Color, Material, Mesh, MeshBuilder, Topology, require};
use pleach_scene::{Changes, Hit, Instance};
use pleach_view::{Echo, Lens, Painter, Placement, Segment, TextStyle, Update};

use super::document::SharedDocument;
use super::error::{Error, ErrorCode, Result};

const MAX_TEXT_SIZE: f32 = 256.0;

type Stroke = Box<dyn FnOnce(&mut Painter<'_>) + Send>;

/// A value that a callback is given, and that is taken away when the callback returns.
pub(super) struct Lease<T>(Arc<Mutex<Option<T>>>);

/// What a [`Tool`](super::Tool) draws on. Each method fails with [`ErrorCode::Expired`] once the callback has returned.
///
/// Pixels are logical pixels from the top left, and points are in the world.
#[derive(Debug, Clone)]
pub struct Canvas {
    document: SharedDocument,
    sheet: Lease<Sheet>,
}

struct Sheet {
    lens: Arc<Lens>,
    hover: Option<Hit>,
    changes: Changes,
    in_scene: Segment,
    on_top: Segment,
    strokes: Vec<Stroke>,
}

impl<T> Lease<T> {
    pub(super) fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Some(value))))
    }

    pub(super) fn with<R>(&self, call: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.0.lock().as_mut().map(call).ok_or_else(expired)
    }

    pub(super) fn end(&self) -> Result<T> {
        self.0.lock().take().ok_or_else(expired)
    }
}

impl Canvas {
    pub(super) fn new(document: SharedDocument, update: &Update<'_>) -> Self {
        let sheet = Lease::new(Sheet {
            lens: update.lens.clone().into(),
            hover: update.hover.cloned(),
            changes: update.changes.clone(),
            in_scene: Segment::new(Placement::World),
            on_top: Segment::new(Placement::OnTop),
            strokes: Vec::new(),
        });
        Self { document, sheet }
    }

    /// Takes the canvas away from its tool, and returns what was drawn.
    pub(super) fn finish(&self, update: &Update<'_>) -> Result<Vec<Segment>> {
        let Sheet { in_scene, on_top, strokes, .. } = self.sheet.end()?;
        let mut painter = Painter::new(update);
        strokes.into_iter().for_each(|stroke| stroke(&mut painter));
        let mut segments = vec![in_scene, on_top, painter.finish()?];
        segments.retain(|segment| segment.scene.nodes().len() > 1 || !segment.echoes.is_empty());
        Ok(segments)
    }

    /// The document that the view shows.
    pub fn document(&self) -> &SharedDocument {
        &self.document
    }

    /// The lens of the frame that is being made.
    pub fn lens(&self) -> Result<Arc<Lens>> {
        self.sheet.with(|sheet| Arc::clone(&sheet.lens))
    }

    /// What is under the pointer.
    pub fn hover(&self) -> Result<Option<Hit>> {
        self.sheet.with(|sheet| sheet.hover.clone())
    }

    /// The changes to the scene since the tool last drew.
    pub fn changes(&self) -> Result<Changes> {
        self.sheet.with(|sheet| sheet.changes.clone())
    }

    /// Where the view shows an instance, which it may have exploded or displaced.
    pub fn world_transform(&self, instance: &Instance) -> Result<DAffine3> {
        let lens = self.lens()?;
        self.document.read(|document| {
            Ok(lens.shown(document.scene()).world_transform(&document.scene().follow(instance)?)?)
        })
    }

    /// Draws a line through pixels.
    pub fn line(&self, pixels: Vec<DVec2>, color: Color, width: f32) -> Result<()> {
        check_width(width)?;
        self.paint(pixels, color, move |painter, pixels| painter.line(pixels, color, width))
    }

    /// Fills a convex polygon of pixels.
    pub fn polygon(&self, pixels: Vec<DVec2>, color: Color) -> Result<()> {
        require(pixels.len() >= 3, "a polygon", "of three corners or more")?;
        self.paint(pixels, color, move |painter, pixels| painter.fill(&pixels, color))
    }

    /// Draws a circle around a pixel, or fills it if there is no `width`.
    pub fn circle(&self, center: DVec2, radius: f64, color: Color, width: Option<f32>) -> Result<()> {
        width.map_or(Ok(()), check_width)?;
        require(radius > 0.0 && radius.is_finite(), "a radius", "positive and finite")?;
        self.paint(vec![center], color, move |painter, _| match width {
            Some(width) => painter.circle(center, radius, color, width),
            None => painter.disc(center, radius, color),
        })
    }

    /// Writes text. `align` is the point of the text that lies at `pixel`, from (0, 0) at its top left to (1, 1). Without a colour,
    /// the text lies on a plate that suits any background.
    pub fn text(
        &self,
        text: String,
        pixel: DVec2,
        align: DVec2,
        color: Option<Color>,
        size: Option<f32>,
    ) -> Result<()> {
        let mut style = color.map_or_else(TextStyle::default, TextStyle::plain);
        style.size = size.unwrap_or(style.size);
        require(
            style.size > 0.0 && style.size <= MAX_TEXT_SIZE,
            "the size of text",
            "more than 0 and at most 256",
        )?;
        self.paint(vec![pixel, align], style.color, move |painter, _| {
            _ = painter.text(&text, pixel, align, &style)
        })
    }

    /// Draws a mesh in the scene, or on top of it.
    pub fn mesh(
        &self,
        mesh: Arc<Mesh>,
        material: Material,
        transform: DAffine3,
        is_on_top: bool,
    ) -> Result<()> {
        self.sheet.with(|sheet| {
            let segment = if is_on_top { &mut sheet.on_top } else { &mut sheet.in_scene };
            segment.add("", mesh, material, transform)
        })??;
        Ok(())
    }

    /// Draws a line through points, in the scene or on top of it.
    pub fn polyline(&self, points: &[DVec3], color: Color, width: f32, is_on_top: bool) -> Result<()> {
        let indices = (1..points.len() as u32).flat_map(|end| [end - 1, end]).collect();
        let mesh = MeshBuilder::from_f64(Topology::Lines, points).indices(indices).build()?;
        let mut material = Material::unlit(color);
        material.line_width = width;
        self.mesh(mesh, material, DAffine3::IDENTITY, is_on_top)
    }

    /// Outlines instances, as the highlight does.
    pub fn outline(&self, instances: &[Instance], color: Color) -> Result<()> {
        self.lens()?;
        let mut material = Material::unlit(color);
        material.line_width = 2.0;
        material.validate()?;
        let follow = |scene: &pleach_scene::Scene| {
            instances.iter().map(|instance| scene.follow(instance)).collect::<Result<Vec<_>, _>>()
        };
        let instances = self.document.read(|document| Ok(follow(document.scene())?))?;
        self.sheet.with(|sheet| sheet.in_scene.echoes.push(Echo::surface(instances, material).outlined(0.0)))
    }

    fn paint(
        &self,
        pixels: Vec<DVec2>,
        color: Color,
        stroke: impl FnOnce(&mut Painter<'_>, Vec<DVec2>) + Send + 'static,
    ) -> Result<()> {
        require(
            color.is_finite() && pixels.iter().all(|pixel| pixel.is_finite()),
            "each pixel and colour",
            "finite",
        )?;
        self.sheet.with(|sheet| sheet.strokes.push(Box::new(|painter| stroke(painter, pixels))))
    }
}

impl<T> Clone for Lease<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> fmt::Debug for Lease<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lease").field("has_expired", &self.0.lock().is_none()).finish()
    }
}

fn check_width(width: f32) -> Result<()> {
    Ok(require(
        width > 0.0 && width <= Material::MAX_STROKE_WIDTH,
        "the width of a line",
        "more than 0 and at most 32",
    )?)
}

fn expired() -> Error {
    Error::new(
        ErrorCode::Expired,
        "a canvas or a context can be used only until the callback returns that was given it",
    )
}
