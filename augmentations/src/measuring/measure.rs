//! The tool that measures by clicks, and draws the results as dimensions.

use std::time::Duration;

use pleach_analysis::{DimensionGeometry, Measurement};
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{Color, EdgeShape};
use pleach_scene::{Anchor, MeasureKind, Scene, SceneError, Unit};
use pleach_view::{
    Augmentation, AugmentationError, Context, Lens, Painter, Response, Segment, Signal, Snap, SnapKind,
    Snapping, TextStyle, Update, ViewError, Watch, actions,
};
use web_time::Instant;

use crate::common::anchors::{Remeasured, shown_position};
use crate::common::dimension::{Callout, draw_points};
use crate::common::style::broken_color;

/// A click adds no point within this many pixels of the last, while a measurement is unfinished or in a double click.
const SAME_CLICK_PIXELS: f64 = 2.0;
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

/// A measuring tool. It measures between clicked points, faces and edges, and draws the results as dimensions that
/// follow their instances.
///
/// Esc discards the points of an unfinished measurement. A measurement is no part of the document until it is added
/// as an [`Annotation`](pleach_scene::Annotation).
#[derive(Debug)]
#[non_exhaustive]
pub struct Measure {
    /// The quantity that clicks measure. With `None`, clicks select as usual, and the measurements stay visible.
    pub kind: Option<MeasureKind>,
    /// The finished measurements, oldest first.
    pub measurements: Vec<Measurement>,
    /// The snapping of the points of a distance or an angle: by default to every kind of target. Only the targets and the
    /// tolerance are used. Without any target, points snap to faces.
    pub snapping: Snapping,
    /// The colour of the lines.
    pub color: Color,
    /// The style of the values.
    pub text: TextStyle,
    /// The unit in which lengths are shown, or `None` for the scene's own.
    pub unit: Option<Unit>,
    /// How many significant digits are shown: 6 by default.
    pub digits: usize,
    /// Whether the measurements are drawn.
    pub is_visible: bool,
    points: Vec<Anchor>,
    snap: Option<Snap>,
    /// The anchor that a click would add.
    hovered: Option<Anchor>,
    last_click: Option<(Instant, DVec2)>,
    /// One for each measurement, and one for the unfinished one.
    results: Vec<Remeasured>,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

/// Each callout comes with whether it is broken. The points are those of an unfinished measurement.
type RedrawKey = (Vec<(Callout, bool)>, Vec<DVec3>, Option<Lens>, Color, TextStyle);

impl Measure {
    /// A tool that measures this quantity.
    pub fn new(kind: MeasureKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    fn find(
        &self,
        kind: MeasureKind,
        context: &Context<'_>,
        pixel: DVec2,
    ) -> Result<Option<Snap>, ViewError> {
        let scene = &*context.lens.shown(context.document.scene());
        let targets = match kind {
            MeasureKind::Thickness => &[SnapKind::Face],
            MeasureKind::Distance | MeasureKind::Angle if self.snapping.targets.is_empty() => {
                &[SnapKind::Face]
            }
            MeasureKind::Distance | MeasureKind::Angle => &self.snapping.targets[..],
            MeasureKind::Perpendicular if self.points.is_empty() => &self.snapping.targets,
            _ => &[SnapKind::Edge, SnapKind::Face],
        };
        let from = self.points.last().and_then(|last| last.position(scene));
        let snapping = self.snapping.clone().with_targets(targets.iter().copied());
        let find = |snapping: Snapping| snapping.find_from(from, context.lens, scene, pixel, context.picking);
        if kind == MeasureKind::Distance
            && targets.contains(&SnapKind::Center)
            && let Some(center) = find(snapping.clone().with_targets([SnapKind::Edge]))?
                .and_then(|on_edge| center_of_rim(on_edge, scene, from))
        {
            return Ok(Some(center));
        }
        find(snapping)
    }

    /// The measurement that one more anchor would finish.
    fn finished_by(&self, last: &Anchor, scene: &Scene) -> Option<Measurement> {
        let with = |kind| Measurement::new(kind, self.points.iter().chain([last]).cloned());
        let plain = with(self.kind?)?;
        // A distance that was snapped to a perpendicular stays one when its parts move.
        let is_perpendicular = plain.kind() == MeasureKind::Distance
            && self.snap.as_ref().is_some_and(|snap| snap.kind == SnapKind::Perpendicular);
        let agrees = |other: &Measurement| {
            other.value(scene).zip(plain.value(scene)).is_some_and(|(a, b)| (a - b).abs() <= b * 1e-4)
        };
        is_perpendicular.then(|| with(MeasureKind::Perpendicular)).flatten().filter(agrees).or(Some(plain))
    }

    fn set_snap(&mut self, snap: Option<Snap>, scene: &Scene) -> Result<(), SceneError> {
        self.hovered = snap.as_ref().map(|snap| Anchor::at(scene, &snap.hit)).transpose()?;
        self.snap = snap;
        Ok(())
    }

    fn click(&mut self, time: Instant, pixel: DVec2, scene: &Scene) {
        let is_repeated = self.last_click.replace((time, pixel)).is_some_and(|(then, at)| {
            at.distance(pixel) <= SAME_CLICK_PIXELS
                && (!self.points.is_empty() || time.saturating_duration_since(then) < DOUBLE_CLICK_TIME)
        });
        let Some(anchor) = self.hovered.take().filter(|_| !is_repeated) else { return };
        match self.finished_by(&anchor, scene) {
            Some(finished) => {
                self.measurements.extend(finished.value(scene).map(|_| finished));
                self.points.clear();
            }
            None => self.points.push(anchor),
        }
    }

    /// Drops the points of deleted instances, and all of them if the kind takes no more.
    fn drop_unusable_points(&mut self, scene: &Scene) {
        self.points.retain(|point| point.position(scene).is_some());
        if self.kind.is_none_or(|kind| self.points.len() >= kind.anchor_count()) {
            self.points.clear();
        }
    }
}

/// Whoever clicks the rims of two holes wants their pitch. An arc of less than half a circle is no rim, and a second click
/// on one rim stays there.
fn center_of_rim(mut snap: Snap, scene: &Scene, from: Option<DVec3>) -> Option<Snap> {
    let edge = scene.edge_geometry(&snap.hit.instance, snap.hit.subshape?).ok()?;
    let EdgeShape::Circle { center, radius, .. } = edge.shape else { return None };
    (snap.kind, snap.hit.point) = (SnapKind::Center, center);
    let is_new = from.is_none_or(|from| from.distance(center) > radius * 1e-3);
    (edge.length > 3.0 * radius && is_new).then_some(snap)
}

impl Default for Measure {
    /// A tool that takes no clicks, and only draws the measurements that it is given.
    fn default() -> Self {
        use SnapKind::*;
        Self {
            kind: None,
            measurements: Vec::new(),
            snapping: Snapping::default().with_targets([
                Vertex,
                Midpoint,
                Center,
                Perpendicular,
                Edge,
                Axis,
                Face,
            ]),
            color: Color::hex(0xffd84d),
            text: TextStyle::default(),
            unit: None,
            digits: 6,
            is_visible: true,
            points: Vec::new(),
            snap: None,
            hovered: None,
            last_click: None,
            results: Vec::new(),
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Measure {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let Update { scene, lens, .. } = *update;
        self.drop_unusable_points(scene);
        self.snap.take_if(|snap| !lens.shows(scene, &snap.hit.instance));
        let hovered = self.hovered.as_ref().filter(|_| self.snap().is_some());
        let position = |anchor: &Anchor| shown_position(anchor, scene, lens);
        // The other kinds may take too long for each move of the pointer.
        let is_quick = |each: &Measurement| {
            matches!(each.kind(), MeasureKind::Distance | MeasureKind::Angle | MeasureKind::Perpendicular)
        };
        let preview = hovered.and_then(|last| self.finished_by(last, update.assembled)).filter(is_quick);
        let mut unfinished = Vec::from_iter(self.points.iter().filter_map(position));
        if preview.is_some() {
            unfinished.clear();
        } else if !unfinished.is_empty() {
            unfinished.extend(hovered.and_then(position));
        }

        self.results.resize_with(self.measurements.len() + 1, Remeasured::default);
        let mut callouts = Vec::new();
        for (measurement, result) in self.measurements.iter().chain(&preview).zip(&mut self.results) {
            let measured = result.get(measurement, update);
            let points = measurement.anchors().iter().map(position).collect::<Option<Vec<_>>>();
            let Some(&[first, ..]) = points.as_deref() else { continue };
            callouts.push(match measured {
                Some(own) => (Callout::of(&own, own.format(scene.unit(), self.unit, self.digits)), false),
                None => (Callout::new(DimensionGeometry::Leader(first), "broken".into()), true),
            });
        }
        let shown_lens = Some(lens.clone()).filter(|_| !callouts.is_empty() || !unfinished.is_empty());
        if self
            .watch
            .has_changed(update, (callouts.clone(), unfinished.clone(), shown_lens, self.color, self.text))
        {
            let mut painter = Painter::new(update);
            draw_points(&mut painter, lens, &unfinished, self.color);
            for (callout, is_broken) in callouts {
                let color = if is_broken { broken_color() } else { self.color };
                callout.draw(&mut painter, lens, callout.default_place(lens, None), color, &self.text);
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
        let Some(kind) = self.kind.filter(|_| self.is_visible) else { return Ok(Response::Pass) };
        let scene = context.document.scene();
        let shown = context.lens.shown(scene);
        self.drop_unusable_points(scene);
        let snap_key = |snap: &Option<Snap>| {
            snap.as_ref().map(|snap| (snap.kind, snap.hit.instance.clone(), snap.hit.point))
        };
        let before = snap_key(&self.snap);
        let mut response = Response::Pass;
        match signal {
            Signal::Move { position, is_superseded: false, .. }
                if context.input.buttons().held().len() == 0 =>
            {
                let snap = self.find(kind, context, *position)?;
                // An anchor costs a pass over its face, so only a preview makes one.
                if self.points.is_empty() {
                    (self.snap, self.hovered) = (snap, None)
                } else {
                    self.set_snap(snap, &shown)?
                }
            }
            Signal::Press(press)
                if press.starts(actions::SELECT)
                    && let Some(pixel) = press.position =>
            {
                self.set_snap(self.find(kind, context, pixel)?, &shown)?;
                response = Response::claim_if(self.snap.is_some());
                self.click(context.time, pixel, scene);
            }
            Signal::Press(press) if press.starts(actions::CANCEL) && !self.points.is_empty() => {
                self.points.clear();
                response = Response::Claim;
            }
            Signal::Leave | Signal::Cancel => self.snap = None,
            _ => {}
        }
        if before != snap_key(&self.snap) || response == Response::Claim {
            context.request_frame();
        }
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}
