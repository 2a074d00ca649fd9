use std::time::{Duration, Instant};

use pleach_geometry::Color;
use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_scene::{Scene, format_length};
use pleach_view::{
    Augmentation, AugmentationError, Context, Lens, Painter, Response, Segment, Signal, Snap, SnapKind,
    Snapping, TextStyle, Update, Watch, actions,
};

use crate::annotation::anchor::Anchor;
use crate::common::number_format::degrees;
use crate::common::style::SHADOW;

/// The radius of an angle's arc, in pixels.
const ARC: f64 = 42.0;
/// A click this soon after one at the same place adds nothing.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// Measures between points that are clicked, and shows the results, which follow their instances.
///
/// Esc drops the points of an unfinished measurement. Measurements are no part of the document.
#[derive(Debug)]
#[non_exhaustive]
pub struct Measure {
    /// What clicks measure. With `None` they select as usual, and the results stay.
    pub kind: Option<MeasureKind>,
    /// The results, oldest first.
    pub measurements: Vec<Measurement>,
    /// What the points snap to: by default vertices, midpoints, edges and faces. Only the targets and the tolerance
    /// count, and without any target it takes faces.
    pub snapping: Snapping,
    /// The colour of the lines.
    pub color: Color,
    /// How the figures look.
    pub text: TextStyle,
    /// Whether it is shown.
    pub is_visible: bool,
    points: Vec<Anchor>,
    snap: Option<Snap>,
    last_click: Option<(Instant, DVec2)>,
    watch: Watch<Seen>,
    segment: [Segment; 1],
}

type Seen = (Vec<Vec<DVec3>>, Option<Lens>, Color, TextStyle);

/// What a [`Measure`] makes of clicks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeasureKind {
    /// Two clicks give a distance.
    Distance,
    /// Three give the angle at the second.
    Angle,
}

/// One result of a [`Measure`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Measurement {
    /// The distance between two points.
    Distance([Anchor; 2]),
    /// The angle at the second of three points.
    Angle([Anchor; 3]),
}

impl Measurement {
    /// In the scene's unit, or in radians. `None` while one of its instances is deleted, or a leg has no length.
    pub fn value(&self, scene: &Scene) -> Option<f64> {
        value_of(&self.anchors().iter().map(|anchor| anchor.position(scene)).collect::<Option<Vec<_>>>()?)
    }

    /// Its points.
    pub fn anchors(&self) -> &[Anchor] {
        match self {
            Self::Distance(anchors) => anchors,
            Self::Angle(anchors) => anchors,
        }
    }
}

impl Measure {
    /// A tool that measures this.
    pub fn new(kind: MeasureKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    fn add(&mut self, anchor: Anchor, scene: &Scene) {
        self.points.retain(|point| point.position(scene).is_some());
        if self.points.last().is_none_or(|last| last.position(scene) != anchor.position(scene)) {
            self.points.push(anchor);
        }
        let finished = match (self.kind, &self.points[..]) {
            (Some(MeasureKind::Distance), [.., a, b]) => Measurement::Distance([a, b].map(Anchor::clone)),
            (Some(MeasureKind::Angle), [a, b, c]) => Measurement::Angle([a, b, c].map(Anchor::clone)),
            _ => return,
        };
        self.measurements.push(finished);
        self.points.clear();
    }

    fn draw(&self, painter: &mut Painter<'_>, update: &Update<'_>, points: &[DVec3]) {
        let lens = update.lens;
        let pixel = |point: DVec3| Some(update.lens.project(point)?.pixel);
        let mut lines: Vec<_> =
            points.array_windows().filter_map(|&ends| in_front(lens, ends)).map(Vec::from).collect();
        let figure = match (points, value_of(points)) {
            (&[start, end], Some(distance)) => {
                let middle = pixel(start).zip(pixel(end)).map(|(start, end)| start.midpoint(end));
                middle.map(|middle| (middle, format_length(distance, update.scene.unit())))
            }
            (&[first, apex, second], Some(angle)) => {
                let leg = first - apex;
                let other = second - apex;
                let axis = leg.cross(other).normalize_or(leg.normalize().any_orthonormal_vector());
                let radius =
                    (ARC * lens.pixel_size(lens.depth_of(apex))).min(leg.length().min(other.length()) * 0.8);
                let at = |share: f64| {
                    apex + DQuat::from_axis_angle(axis, angle * share) * leg.normalize() * radius
                };
                lines.extend((0..=24).map(|step| pixel(at(f64::from(step) / 24.0))).collect::<Option<_>>());
                let beyond =
                    |(apex, middle): (DVec2, DVec2)| middle + (middle - apex).normalize_or(DVec2::X) * 26.0;
                pixel(apex).zip(pixel(at(0.5))).map(|pixels| (beyond(pixels), degrees(angle)))
            }
            _ => None,
        };
        for (color, wider) in [(SHADOW, 2.0), (self.color, 0.0)] {
            lines.iter().for_each(|line| painter.line(line.iter().copied(), color, 1.5 + wider));
            points
                .iter()
                .filter_map(|&point| pixel(point))
                .for_each(|at| painter.disc(at, 3.0 + f64::from(wider) / 2.0, color));
        }
        figure.map(|(at, text)| painter.text(&text, at, [0.5; 2], &self.text));
    }
}

impl Default for Measure {
    /// It only shows the measurements that it is given.
    fn default() -> Self {
        let (kind, measurements, text, points, snap, last_click, watch, segment) = Default::default();
        let snapping = Snapping::default().with_targets([
            SnapKind::Vertex,
            SnapKind::Midpoint,
            SnapKind::Edge,
            SnapKind::Face,
        ]);
        Self {
            kind,
            measurements,
            snapping,
            color: Color::hex(0xffd84d),
            text,
            is_visible: true,
            points,
            snap,
            last_click,
            watch,
            segment,
        }
    }
}

impl Augmentation for Measure {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        self.points.retain(|_| self.kind.is_some());
        self.snap.take_if(|snap| !update.lens.shows(update.scene, &snap.hit.instance));
        let placed = |anchors: &[Anchor]| {
            anchors.iter().map(|anchor| anchor.shown(update)).collect::<Option<Vec<_>>>()
        };
        let mut all: Vec<_> = self.measurements.iter().filter_map(|each| placed(each.anchors())).collect();
        if let Some(mut unfinished) = placed(&self.points).filter(|points| !points.is_empty()) {
            unfinished.extend(
                self.snap().map(|snap| snap.hit.point).filter(|next| unfinished.last() != Some(next)),
            );
            all.push(unfinished);
        }
        let lens = Some(update.lens.clone()).filter(|_| !all.is_empty());
        if self.watch.has_changed(update, (all.clone(), lens, self.color, self.text)) {
            let mut painter = Painter::new(update);
            all.iter().for_each(|points| self.draw(&mut painter, update, points));
            self.segment = [painter.finish()?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn snap(&self) -> Option<&Snap> {
        self.snap.as_ref().filter(|_| self.kind.is_some())
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        if self.kind.is_none() || !self.is_visible {
            return Ok(Response::Pass);
        }
        let scene = context.document.scene();
        let on_faces =
            self.snapping.targets.is_empty().then(|| self.snapping.clone().with_targets([SnapKind::Face]));
        let find = |pixel| {
            on_faces.as_ref().unwrap_or(&self.snapping).find(context.lens, scene, pixel, context.picking)
        };
        let is_free = context.input.buttons().held().len() == 0;
        let (snap, response) = match signal {
            Signal::Move { position, is_superseded: false, .. } if is_free => {
                (find(*position)?, Response::Pass)
            }
            Signal::Press(press) if press.starts(actions::SELECT) => {
                let snap = press.position.map(find).transpose()?.flatten();
                let last = std::mem::replace(
                    &mut self.last_click,
                    press.position.map(|pixel| (context.time, pixel)),
                );
                let is_double = last.zip(press.position).is_some_and(|((time, at), pixel)| {
                    context.time.saturating_duration_since(time) < DOUBLE_CLICK && at.distance(pixel) < 4.0
                });
                if let Some(snap) = snap.as_ref().filter(|_| !is_double) {
                    self.add(Anchor::at(scene, &snap.hit)?, scene);
                }
                let response = Response::claim_if(snap.is_some());
                (snap, response)
            }
            Signal::Press(press) if press.starts(actions::CANCEL) && !self.points.is_empty() => {
                self.points.clear();
                (self.snap.clone(), Response::Claim)
            }
            Signal::Leave | Signal::Cancel => (None, Response::Pass),
            _ => return Ok(Response::Pass),
        };
        let place = |snap: &Option<Snap>| {
            snap.as_ref().map(|snap| (snap.kind, snap.hit.instance.clone(), snap.hit.point))
        };
        if place(&self.snap) != place(&snap) || response == Response::Claim {
            context.request_frame();
        }
        self.snap = snap;
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn value_of(points: &[DVec3]) -> Option<f64> {
    match *points {
        [start, end] => Some(start.distance(end)),
        [first, apex, second] => {
            let leg = (first - apex).try_normalize()?;
            let other = (second - apex).try_normalize()?;
            Some(leg.cross(other).length().atan2(leg.dot(other)))
        }
        _ => None,
    }
}

/// The pixels of what a line has in front of the eye.
fn in_front(lens: &Lens, [start, end]: [DVec3; 2]) -> Option<[DVec2; 2]> {
    let pixel = |point: DVec3, other: DVec3| {
        let depth = lens.depth_of(point);
        let deeper = lens.depth_of(other);
        let cut = || lens.project(point.lerp(other, (deeper * 1e-3 - depth) / (deeper - depth)));
        lens.project(point).or_else(cut).map(|projected| projected.pixel)
    };
    Some([pixel(start, end)?, pixel(end, start)?])
}
