//! Draws a dimension as on a drawing. Its lines lie in the world, and its arrows and text keep their size on the screen.

use pleach_analysis::{DimensionGeometry, Measured, ReadingKind};
use pleach_geometry::Color;
use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_view::{Lens, Painter, TextStyle};

use super::style::halo_of;

// All in pixels.
const ARROW_LENGTH: f64 = 10.0;
const ARROW_HALF_WIDTH: f64 = 2.8;
/// Arrows go outside a dimension line that is shorter.
const MIN_INSIDE_LENGTH: f64 = 2.6 * ARROW_LENGTH;
/// How far an extension line passes the dimension line.
const OVERSHOOT: f64 = 5.0;
/// From the model to a text that has not been placed.
const DEFAULT_DISTANCE: f64 = 44.0;

/// A dimension or a note, ready to be laid out for a lens.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Callout {
    pub(crate) geometry: DimensionGeometry,
    pub(crate) text: String,
    /// A diameter goes across its circle, and a radius ends at the centre.
    is_diameter: bool,
}

/// The lines, arrowheads and dots of a callout, in pixels.
struct Strokes<'a> {
    lens: &'a Lens,
    lines: Vec<Vec<DVec2>>,
    arrows: Vec<[DVec2; 3]>,
    dots: Vec<DVec2>,
}

impl Callout {
    pub(crate) fn of(measured: &Measured, text: String) -> Self {
        Self {
            geometry: measured.geometry,
            text,
            is_diameter: measured.reading.kind == ReadingKind::Diameter,
        }
    }

    pub(crate) fn new(geometry: DimensionGeometry, text: String) -> Self {
        Self { geometry, text, is_diameter: false }
    }

    /// The point from which the offset of the text is measured.
    pub(crate) fn base(&self) -> DVec3 {
        match self.geometry {
            DimensionGeometry::Linear { ends: [start, end], .. } => start.midpoint(end),
            DimensionGeometry::Round { center: point, .. }
            | DimensionGeometry::Angular { apex: point, .. }
            | DimensionGeometry::Leader(point) => point,
        }
    }

    /// A place for the text that suits the lens. A dimension line moves aside, away from `crowded`, if that is given.
    pub(crate) fn default_place(&self, lens: &Lens, crowded: Option<DVec3>) -> DVec3 {
        let base = self.base();
        let pixel = lens.pixel_size(lens.depth_of(base));
        let step = DEFAULT_DISTANCE * pixel;
        match self.geometry {
            DimensionGeometry::Linear { ends: [start, end], .. } if start != end => {
                let (along, sight) = ((end - start).normalize(), lens.sight(base));
                let aside = along.cross(sight).normalize_or_zero();
                let aside = crowded.map_or(0.0, |crowded| step.copysign((base - crowded).dot(aside))) * aside;
                // Room for the text between the arrows, at about 7 pixels for each letter.
                let half_text = (self.text.chars().count() as f64 * 3.5 + 2.0 * ARROW_LENGTH) * pixel;
                let foreshortening = along.cross(sight).length().max(0.2);
                let fits = start.distance(end) * foreshortening > 2.0 * half_text;
                aside + if fits { base } else { end + along * half_text / foreshortening }
            }
            DimensionGeometry::Round { center, rim, .. } => rim + (rim - center).normalize_or_zero() * step,
            DimensionGeometry::Angular { apex, ends } => {
                let [first, second] = ends.map(|end| (end - apex).normalize_or_zero());
                apex + (first + second).normalize_or(first.any_orthogonal_vector()) * 1.5 * step
            }
            _ => base + lens.camera().rotation() * DVec3::new(0.7, 0.7, 0.0) * step,
        }
    }

    /// The normal of the plane through the base in which a drag moves the text. A length stays square to one of `axes`.
    pub(crate) fn drag_normal(&self, sight: DVec3, axes: [DVec3; 3]) -> DVec3 {
        let normals = match self.geometry {
            DimensionGeometry::Linear { ends: [start, end], .. } => {
                let along = (end - start).normalize_or_zero();
                let across = axes.map(|axis| along.cross(axis.normalize_or_zero()));
                across.into_iter().filter(|normal| normal.length() > 0.1).collect()
            }
            DimensionGeometry::Round { axis, .. } => vec![axis],
            DimensionGeometry::Angular { apex, ends: [first, second] } => {
                vec![(first - apex).cross(second - apex)]
            }
            _ => Vec::new(),
        };
        let facing = |normal: &DVec3| normal.dot(sight).abs();
        let best = normals
            .into_iter()
            .filter_map(DVec3::try_normalize)
            .max_by(|a, b| facing(a).total_cmp(&facing(b)));
        best.filter(|normal| facing(normal) > 0.2).unwrap_or(sight)
    }

    /// Draws it with its text at `place`. Returns the corners of the text, unless that is behind the camera.
    pub(crate) fn draw(
        &self,
        painter: &mut Painter<'_>,
        lens: &Lens,
        place: DVec3,
        color: Color,
        style: &TextStyle,
    ) -> Option<[DVec2; 2]> {
        let mut strokes = Strokes { lens, lines: Vec::new(), arrows: Vec::new(), dots: Vec::new() };
        let leader_start = match self.geometry {
            DimensionGeometry::Linear { ends, origins } if ends[0] != ends[1] => {
                strokes.linear(ends, origins, place);
                None
            }
            DimensionGeometry::Round { center, axis, rim } => {
                let toward_text = (place - center).reject_from_normalized(axis).try_normalize();
                // Only the side of an arc is known to lie on the model.
                let outward =
                    toward_text.filter(|_| self.is_diameter).map(|unit| unit * center.distance(rim));
                let tip = outward.map_or(rim, |outward| center + outward);
                strokes.round(
                    tip,
                    if self.is_diameter { center * 2.0 - tip } else { center },
                    self.is_diameter,
                    place,
                );
                Some(tip)
            }
            DimensionGeometry::Angular { apex, ends } => {
                strokes.angular(apex, ends, place);
                None
            }
            _ => {
                strokes.line([self.base(), place]);
                strokes.arrow(self.base(), place);
                Some(self.base())
            }
        };
        strokes.paint(painter, color);
        let at = strokes.pixel(place)?;
        let side = leader_start.and_then(|start| strokes.pixel(start)).map(|start| f64::from(start.x > at.x));
        Some(painter.text(&self.text, at, [side.unwrap_or(0.5), 0.5], style))
    }
}

/// Marks some points and joins them, for a measurement that has no value yet.
pub(crate) fn draw_points(painter: &mut Painter<'_>, lens: &Lens, points: &[DVec3], color: Color) {
    let mut strokes = Strokes { lens, lines: Vec::new(), arrows: Vec::new(), dots: Vec::new() };
    points.array_windows().for_each(|&ends| strokes.line(ends));
    points.iter().for_each(|&point| strokes.dot(point));
    strokes.paint(painter, color);
}

impl Strokes<'_> {
    fn linear(&mut self, ends: [DVec3; 2], origins: [DVec3; 2], place: DVec3) {
        let along = (ends[1] - ends[0]).normalize();
        let aside = (place - ends[0]).reject_from_normalized(along);
        let tips = ends.map(|end| end + aside);
        for (origin, tip) in origins.into_iter().zip(tips) {
            let outward =
                if aside.length() > self.pixel_size(tip) { aside } else { tip - origin }.normalize_or_zero();
            let start = tip + outward * (origin - tip).dot(outward);
            self.line([origin, start]);
            self.line([start, tip + (tip - start).normalize_or_zero() * OVERSHOOT * self.pixel_size(tip)]);
            self.dot(origin);
        }
        self.line(tips);
        let text_along = (place - tips[0]).dot(along);
        if !(0.0..=ends[0].distance(ends[1])).contains(&text_along) {
            self.line([tips[usize::from(text_along > 0.0)], place]);
        }
        let is_inside = self.pixels_between(tips) >= MIN_INSIDE_LENGTH;
        for (tip, other) in [(tips[0], tips[1]), (tips[1], tips[0])] {
            self.arrow(tip, if is_inside { other } else { tip * 2.0 - other });
        }
    }

    /// `inner` is the centre, or the opposite side of a diameter.
    fn round(&mut self, tip: DVec3, inner: DVec3, is_diameter: bool, place: DVec3) {
        self.line([tip, place]);
        if self.pixels_between([tip, inner]) < MIN_INSIDE_LENGTH {
            return self.arrow(tip, place);
        }
        self.line([inner, tip]);
        self.arrow(tip, inner);
        if is_diameter { self.arrow(inner, tip) } else { self.dot(inner) }
    }

    fn angular(&mut self, apex: DVec3, ends: [DVec3; 2], place: DVec3) {
        let [first, second] = ends.map(|end| (end - apex).normalize_or(DVec3::X));
        let axis = first.cross(second).normalize_or(first.any_orthonormal_vector());
        let radius = (place - apex).reject_from_normalized(axis).length();
        let angle = first.angle_between(second);
        let at =
            |step: u8| apex + DQuat::from_axis_angle(axis, angle * f64::from(step) / 32.0) * first * radius;
        let arc = Vec::from_iter((0..=32).map(at));
        for (end, leg) in ends.into_iter().zip([first, second]) {
            self.line([
                apex,
                apex + leg * end.distance(apex).max(radius + OVERSHOOT * self.pixel_size(apex)),
            ]);
            self.dot(end);
        }
        self.lines.extend(arc.iter().map(|&point| self.pixel(point)).collect::<Option<Vec<_>>>());
        if self.pixels_between([arc[0], arc[16]]) * 2.0 >= MIN_INSIDE_LENGTH {
            self.arrow(arc[0], arc[2]);
            self.arrow(arc[32], arc[30]);
        }
        let nearest = arc.into_iter().min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
        self.line([nearest.unwrap_or(apex), place]);
    }

    /// Adds the piece of a line that is in front of the camera.
    fn line(&mut self, [start, end]: [DVec3; 2]) {
        let pixel = |point: DVec3, other: DVec3| {
            let [depth, other_depth] = [point, other].map(|each| self.lens.depth_of(each));
            let cut = || self.pixel(point.lerp(other, (other_depth * 1e-3 - depth) / (other_depth - depth)));
            self.pixel(point).or_else(cut)
        };
        let ends = pixel(start, end).zip(pixel(end, start)).filter(|(start, end)| start.distance(*end) > 0.5);
        self.lines.extend(ends.map(|(start, end)| vec![start, end]));
    }

    /// An arrowhead whose tail points toward `from`.
    fn arrow(&mut self, tip: DVec3, from: DVec3) {
        let Some((tip, from)) = self.pixel(tip).zip(self.pixel(from)) else { return };
        let Some(back) = (from - tip).try_normalize() else { return self.dots.push(tip) };
        let [left, right] =
            [1.0, -1.0].map(|side| tip + back * ARROW_LENGTH + back.perp() * ARROW_HALF_WIDTH * side);
        self.arrows.push([tip, left, right]);
    }

    fn dot(&mut self, point: DVec3) {
        self.dots.extend(self.pixel(point));
    }

    fn paint(&self, painter: &mut Painter<'_>, color: Color) {
        for (color, extra_width) in [(halo_of(color), 1.6), (color, 0.0)] {
            painter.set_name("");
            for line in &self.lines {
                painter.line(line.iter().copied(), color, 1.5 + extra_width);
            }
            for &dot in &self.dots {
                painter.disc(dot, 2.2 + f64::from(extra_width) / 2.0, color);
            }
            for corners in &self.arrows {
                painter.outline(corners, color, 0.8 + extra_width);
                painter.fill(corners, color);
            }
        }
    }

    fn pixel(&self, point: DVec3) -> Option<DVec2> {
        Some(self.lens.project(point)?.pixel)
    }

    fn pixel_size(&self, point: DVec3) -> f64 {
        self.lens.pixel_size(self.lens.depth_of(point))
    }

    fn pixels_between(&self, [start, end]: [DVec3; 2]) -> f64 {
        self.pixel(start).zip(self.pixel(end)).map_or(f64::INFINITY, |(start, end)| start.distance(end))
    }
}
