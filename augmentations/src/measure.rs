//! The tool that measures distances and angles, and draws them as dimensions.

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
const ARC_RADIUS: f64 = 42.0;
const BROKEN_COLOR: u32 = 0xff5c5c;
/// A second click at the same place within this time adds no point.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

/// A measuring tool. It measures distances and angles between clicked points, and draws them as dimensions that follow
/// their instances.
///
/// Esc discards the points of an unfinished measurement. Measurements are not part of the document.
#[derive(Debug)]
#[non_exhaustive]
pub struct Measure {
    /// The quantity that clicks measure. With `None`, clicks select as usual, and the measurements stay visible.
    pub kind: Option<MeasureKind>,
    /// The finished measurements, oldest first.
    pub measurements: Vec<Measurement>,
    /// The snapping of clicked points: by default to vertices, midpoints, edges and faces. Only the targets and the
    /// tolerance are used. Without any target, points snap to faces.
    pub snapping: Snapping,
    /// The colour of the lines.
    pub color: Color,
    /// The style of the values.
    pub text: TextStyle,
    /// Whether the measurements are drawn.
    pub is_visible: bool,
    points: Vec<Anchor>,
    snap: Option<Snap>,
    last_click: Option<(Instant, DVec2)>,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

/// Each list of points comes with whether it is broken.
type RedrawKey = (Vec<(Vec<DVec3>, bool)>, Option<Lens>, Color, TextStyle);

/// The quantity that a [`Measure`] measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeasureKind {
    /// Two clicks give a distance.
    Distance,
    /// Three clicks give the angle at the second point.
    Angle,
}

/// One finished measurement of a [`Measure`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Measurement {
    /// The distance between two points.
    Distance([Anchor; 2]),
    /// The angle at the second of three points.
    Angle([Anchor; 3]),
}

impl Measurement {
    /// The distance in the scene's unit, or the angle in radians. `None` while one of the instances is deleted, the
    /// measurement is broken, or a leg of the angle has no length.
    pub fn value(&self, scene: &Scene) -> Option<f64> {
        value_of(&self.anchors().iter().map(|anchor| anchor.position(scene)).collect::<Option<Vec<_>>>()?)
    }

    /// Whether one of the anchors [is broken](Anchor::is_broken). The tool then draws the word "broken" for the value.
    pub fn is_broken(&self, scene: &Scene) -> bool {
        self.anchors().iter().any(|anchor| anchor.is_broken(scene))
    }

    /// The measured points.
    pub fn anchors(&self) -> &[Anchor] {
        match self {
            Self::Distance(anchors) => anchors,
            Self::Angle(anchors) => anchors,
        }
    }
}

impl Measure {
    /// A tool that measures this quantity.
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

    fn draw(&self, painter: &mut Painter<'_>, update: &Update<'_>, points: &[DVec3], is_broken: bool) {
        let lens = update.lens;
        let pixel = |point: DVec3| Some(update.lens.project(point)?.pixel);
        let mut lines: Vec<_> =
            points.array_windows().filter_map(|&ends| project_line(lens, ends)).map(Vec::from).collect();
        let label = match (points, value_of(points)) {
            (&[start, end], Some(distance)) => {
                let middle = pixel(start).zip(pixel(end)).map(|(start, end)| start.midpoint(end));
                middle.map(|middle| (middle, format_length(distance, update.scene.unit())))
            }
            (&[first, apex, second], Some(angle)) => {
                let leg = first - apex;
                let other = second - apex;
                let axis = leg.cross(other).normalize_or(leg.normalize().any_orthonormal_vector());
                let radius = (ARC_RADIUS * lens.pixel_size(lens.depth_of(apex)))
                    .min(leg.length().min(other.length()) * 0.8);
                let at = |fraction: f64| {
                    apex + DQuat::from_axis_angle(axis, angle * fraction) * leg.normalize() * radius
                };
                lines.extend((0..=24).map(|step| pixel(at(f64::from(step) / 24.0))).collect::<Option<_>>());
                let beyond =
                    |(apex, middle): (DVec2, DVec2)| middle + (middle - apex).normalize_or(DVec2::X) * 26.0;
                pixel(apex).zip(pixel(at(0.5))).map(|pixels| (beyond(pixels), degrees(angle)))
            }
            _ => None,
        };
        for (color, extra_width) in
            [(SHADOW, 2.0), (if is_broken { Color::hex(BROKEN_COLOR) } else { self.color }, 0.0)]
        {
            for line in &lines {
                painter.line(line.iter().copied(), color, 1.5 + extra_width);
            }
            for at in points.iter().filter_map(|&point| pixel(point)) {
                painter.disc(at, 3.0 + f64::from(extra_width) / 2.0, color);
            }
        }
        if let Some((at, text)) = label {
            painter.text(if is_broken { "broken" } else { &text }, at, [0.5; 2], &self.text);
        }
    }
}

impl Default for Measure {
    /// A tool that takes no clicks, and only draws the measurements that it is given.
    fn default() -> Self {
        let targets = [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Edge, SnapKind::Face];
        Self {
            kind: None,
            measurements: Vec::new(),
            snapping: Snapping::default().with_targets(targets),
            color: Color::hex(0xffd84d),
            text: TextStyle::default(),
            is_visible: true,
            points: Vec::new(),
            snap: None,
            last_click: None,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Measure {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if self.kind.is_none() {
            self.points.clear();
        }
        self.snap.take_if(|snap| !update.lens.shows(update.scene, &snap.hit.instance));
        let locate = |anchors: &[Anchor]| {
            let (points, broken): (Vec<_>, Vec<_>) =
                anchors.iter().map(|anchor| anchor.locate_if_shown(update)).collect::<Option<_>>()?;
            Some((points, broken.contains(&true)))
        };
        let mut point_lists: Vec<_> =
            self.measurements.iter().filter_map(|each| locate(each.anchors())).collect();
        if let Some((mut unfinished, _)) = locate(&self.points).filter(|(points, _)| !points.is_empty()) {
            unfinished.extend(
                self.snap().map(|snap| snap.hit.point).filter(|next| unfinished.last() != Some(next)),
            );
            point_lists.push((unfinished, false));
        }
        let lens = Some(update.lens.clone()).filter(|_| !point_lists.is_empty());
        if self.watch.has_changed(update, (point_lists.clone(), lens, self.color, self.text)) {
            let mut painter = Painter::new(update);
            for (points, is_broken) in &point_lists {
                self.draw(&mut painter, update, points, *is_broken);
            }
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
        let can_hover = context.input.buttons().held().len() == 0;
        let (snap, response) = match signal {
            Signal::Move { position, is_superseded: false, .. } if can_hover => {
                (find(*position)?, Response::Pass)
            }
            Signal::Press(press) if press.starts(actions::SELECT) => {
                let snap = press.position.map(find).transpose()?.flatten();
                let last = std::mem::replace(
                    &mut self.last_click,
                    press.position.map(|pixel| (context.time, pixel)),
                );
                let is_double = last.zip(press.position).is_some_and(|((time, at), pixel)| {
                    context.time.saturating_duration_since(time) < DOUBLE_CLICK_TIME
                        && at.distance(pixel) < 4.0
                });
                if !is_double && let Some(snap) = &snap {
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
        let snap_key = |snap: &Option<Snap>| {
            snap.as_ref().map(|snap| (snap.kind, snap.hit.instance.clone(), snap.hit.point))
        };
        if snap_key(&self.snap) != snap_key(&snap) || response == Response::Claim {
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

/// The ends, in pixels, of the part of a line that is in front of the camera.
fn project_line(lens: &Lens, [start, end]: [DVec3; 2]) -> Option<[DVec2; 2]> {
    let pixel = |point: DVec3, other: DVec3| {
        let depth = lens.depth_of(point);
        let other_depth = lens.depth_of(other);
        let cut = || lens.project(point.lerp(other, (other_depth * 1e-3 - depth) / (other_depth - depth)));
        lens.project(point).or_else(cut).map(|projected| projected.pixel)
    };
    Some([pixel(start, end)?, pixel(end, start)?])
}
