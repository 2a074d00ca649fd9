use std::time::Duration;

use pleach_geometry::Color;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Counts, Subset, format_number};
use pleach_view::{
    Augmentation, AugmentationError, Corner, Drawn, Painter, Segment, TextStyle, Update, Watch,
};

use crate::common::number_format::abbreviated;

/// The panel's dimensions, in font sizes.
const WIDTH: f64 = 19.0;
const ROW_HEIGHT: f64 = 1.5;
const GRAPH_HEIGHT: f64 = 3.0;
const PADDING: f64 = 0.75;
/// The graph shows this many frames.
const GRAPH_FRAMES: f64 = 120.0;
/// The graph has a reference line at this frame time, and is at least twice as high.
const SIXTY_HERTZ: f64 = 1.0 / 60.0;

/// A performance overlay with the scene's counts and the cost of its frames, as the host has
/// [reported](pleach_view::View::note_drawn) it to the view.
///
/// Each frame shows the figures of the previous frame. The overlay never asks for a frame, so an idle view stays idle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Statistics {
    /// The corner in which the panel is drawn.
    pub corner: Corner,
    /// The style of the text. Its plate colour fills the whole panel.
    pub text: TextStyle,
    /// The colour of the graph of frame times.
    pub graph_color: Color,
    /// Whether the panel is drawn.
    pub is_visible: bool,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

type RedrawKey = (Vec<Drawn>, Counts, Option<Duration>, DVec2, f64, TextStyle, Color);

impl Statistics {
    fn draw(&self, update: &Update<'_>, counts: Counts) -> Result<Segment, AugmentationError> {
        let rows = rows(update, counts);
        let em = f64::from(self.text.size);
        let size = DVec2::new(WIDTH, rows.len() as f64 * ROW_HEIGHT + GRAPH_HEIGHT + PADDING * 2.5) * em;
        let start = (self.corner.pixel(update.lens, [8.0; 2]) - size * self.corner.share()).round();
        let min = start + PADDING * em;
        let max = start + size - PADDING * em;
        let mut painter = Painter::new(update);
        if let Some(plate) = self.text.plate {
            painter.fill(
                &[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| start + size * corner),
                plate,
            );
        }
        let [names, values] = [0.55, 1.0].map(|opacity| {
            TextStyle::plain(self.text.color.with_alpha(self.text.color.a * opacity))
                .with_size(self.text.size)
        });
        for (row, (name, value)) in rows.iter().enumerate() {
            let y = min.y + row as f64 * ROW_HEIGHT * em;
            painter.text(name, DVec2::new(min.x, y), [0.0, 0.0], &names);
            painter.text(value, DVec2::new(max.x, y), [1.0, 0.0], &values);
        }

        let times = || update.drawn.iter().rev().map(|drawn| drawn.time.as_secs_f64());
        let highest = times().fold(SIXTY_HERTZ * 2.0, f64::max);
        let at = |age: f64, time: f64| {
            max - DVec2::new((max.x - min.x) * age / (GRAPH_FRAMES - 1.0), time / highest * GRAPH_HEIGHT * em)
        };
        for time in [0.0, SIXTY_HERTZ] {
            painter.line(
                [at(0.0, time), at(GRAPH_FRAMES - 1.0, time)],
                self.text.color.with_alpha(0.12),
                1.0,
            );
        }
        painter.set_name("Frame times");
        painter.line(times().zip(0..).map(|(time, age)| at(age.into(), time)), self.graph_color, 1.3);
        Ok(painter.finish()?)
    }
}

impl Default for Statistics {
    fn default() -> Self {
        Self {
            corner: Corner::TopLeft,
            text: TextStyle::default(),
            graph_color: Color::hex(0x5cf29a),
            is_visible: true,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Statistics {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let counts = update.scene.counts_in(update.scene.root(), Subset::ALL)?;
        let drawn = update.drawn.to_vec();
        let corner = self.corner.pixel(lens, [0.0; 2]);
        let key =
            (drawn, counts, update.input_latency, corner, lens.pixel_ratio(), self.text, self.graph_color);
        if self.watch.has_changed(update, key) {
            self.segment = [self.draw(update, counts)?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn rows(update: &Update<'_>, counts: Counts) -> [(&'static str, String); 7] {
    let last = update.drawn.last();
    let or_dash = |count: Option<String>| count.unwrap_or_else(|| "–".into());
    let time = |time: Option<Duration>| {
        or_dash(time.map(|time| format!("{} ms", format_number(time.as_secs_f64() * 1e3, 3))))
    };
    let count = |of: fn(&Drawn) -> u64, unit| or_dash(last.map(|last| abbreviated(of(last), unit)));
    let out_of = |of, total| format!("{} of {}", count(of, ""), abbreviated(total, ""));
    [
        ("Frame time", time(last.map(|last| last.time))),
        ("Instances", out_of(|last| last.placed_parts, counts.placed_parts)),
        ("Triangles", out_of(|last| last.triangles, counts.triangles)),
        ("Draws", count(|last| last.stats.draws, "")),
        ("Uploaded", count(|last| last.stats.uploaded.bytes, "B")),
        ("GPU memory", count(|last| last.stats.resident.bytes + last.stats.target_bytes, "B")),
        ("Input latency", time(update.input_latency)),
    ]
}
