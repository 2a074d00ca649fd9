use std::f64::consts::FRAC_PI_4;

use krilla::color::luma;
use krilla::geom::{Path, PathBuilder, Point, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use pleach_geometry::Stamp;
use pleach_geometry::glam::Vec2;
use rustc_hash::FxHashMap;

use super::page::{Drawing, Item, Pen, Shape, TEXT_UNIT, pieces_of};
use crate::augmentation::Layout;
use crate::error::ViewError;

const POINTS_PER_MILLIMETRE: f32 = 72.0 / 25.4;

impl Drawing {
    /// A PDF file of one page. Text is text, with the glyphs that it uses embedded.
    pub fn to_pdf(&self) -> Result<Vec<u8>, ViewError> {
        let mut document = krilla::Document::new();
        document.set_metadata(Metadata::new().title(self.title.clone()).creator("Pleach".into()));
        let size = self.size.as_vec2() * POINTS_PER_MILLIMETRE;
        let mut page =
            document.start_page_with(PageSettings::from_wh(size.x, size.y).expect("the size was checked"));
        let mut surface = page.surface();
        surface.push_transform(&Transform::from_scale(POINTS_PER_MILLIMETRE, POINTS_PER_MILLIMETRE));
        let mut fonts = FxHashMap::default();
        for item in &self.items {
            let (stroke, grey) = match item {
                Item::Stroke(pen, _) => (Some(stroke_of(*pen)), None),
                Item::Fill { is_black: false, .. } => (None, Some(u8::MAX)),
                _ => (None, Some(0)),
            };
            surface.set_stroke(stroke);
            surface
                .set_fill(grey.map(|grey| Fill { paint: luma::Color::new(grey).into(), ..Fill::default() }));
            match item {
                Item::Stroke(_, shapes) | Item::Fill { shapes, .. } => {
                    path_of(shapes).iter().for_each(|path| surface.draw_path(path))
                }
                Item::Text(layout, corner) => draw_text(&mut surface, &mut fonts, layout, corner.as_vec2()),
            }
        }
        surface.pop();
        surface.finish();
        page.finish();
        document.finish().map_err(|error| ViewError::Pdf(error.to_string()))
    }
}

fn stroke_of(pen: Pen) -> Stroke {
    let (width, grey) = pen.width_and_grey();
    Stroke {
        paint: luma::Color::new(grey).into(),
        width: width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash: pen
            .dashes()
            .map(|lengths| StrokeDash { array: lengths.map(|length| length as f32).into(), offset: 0.0 }),
        ..Stroke::default()
    }
}

fn path_of(shapes: &[Shape]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for shape in shapes {
        match shape {
            Shape::Polyline(points) => {
                for (index, Vec2 { x, y }) in points.iter().map(|point| point.as_vec2()).enumerate() {
                    if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
                }
            }
            // PDF has no arcs. A cubic curve follows an eighth of a turn to 4 millionths of the radius.
            Shape::Arc(ellipse, angles) => {
                let start = ellipse.at(angles[0]).as_vec2();
                path.move_to(start.x, start.y);
                for [from, to] in pieces_of(*angles, FRAC_PI_4) {
                    let reach = ((to - from) / 4.0).tan() * 4.0 / 3.0;
                    let tangent = |angle: f64| (ellipse.at(angle + 2.0 * FRAC_PI_4) - ellipse.center) * reach;
                    let [a, b, c] =
                        [ellipse.at(from) + tangent(from), ellipse.at(to) - tangent(to), ellipse.at(to)]
                            .map(|at| at.as_vec2());
                    path.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y);
                }
            }
        }
    }
    path.finish()
}

fn draw_text(
    surface: &mut Surface<'_>,
    fonts: &mut FxHashMap<Stamp, Option<Font>>,
    layout: &Layout,
    corner: Vec2,
) {
    for run in &layout.runs {
        let font = fonts
            .entry(run.font.stamp())
            .or_insert_with(|| Font::new(run.font.bytes().into(), run.font.index()));
        let Some(font) = font.clone() else { continue };
        let glyphs = Vec::from_iter(run.glyphs.iter().map(|glyph| {
            let end =
                run.glyphs.iter().map(|other| other.cluster).filter(|&other| other > glyph.cluster).min();
            let characters = glyph.cluster..end.unwrap_or(run.text.len());
            KrillaGlyph::new(
                GlyphId::new(glyph.id),
                glyph.advance,
                glyph.offset.x,
                glyph.offset.y,
                0.0,
                characters,
                None,
            )
        }));
        let Vec2 { x, y } = corner + run.origin * TEXT_UNIT;
        surface.draw_glyphs(Point::from_xy(x, y), &glyphs, font, &run.text, layout.size * TEXT_UNIT, false);
    }
}
