use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Bounds, Color, GeometryError, Material, Mesh, MeshBuilder, Projection, Topology};
use pleach_scene::{Unit, UpAxis, format_length};
use pleach_view::{
    Augmentation, AugmentationError, Corner, Lens, Painter, Segment, TextStyle, Update, Watch,
};

use crate::common::style::{AXIS_NAMES, axis_colors};

/// Lines that are this few pixels apart have faded out.
const DENSEST: f64 = 7.0;
/// The most lines to each side of the middle.
const MAX_LINES: f64 = 400.0;
/// Each line fades toward its ends in so many steps.
const STEPS: u32 = 12;

/// A grid on the ground, through the origin. Its spacing is a power of ten that follows the zoom, and is written in a
/// corner. In a parallel view along an axis it faces the eye, from behind the model.
#[derive(Debug)]
#[non_exhaustive]
pub struct Grid {
    /// The colour of its strongest lines. By default it is white or black, to suit the background.
    pub color: Option<Color>,
    /// The colours of x, y and z, where they lie in it.
    pub axis_colors: [Color; 3],
    /// Where the spacing is written, if anywhere.
    pub caption: Option<Corner>,
    /// Whether it is shown.
    pub is_visible: bool,
    spacing: Option<f64>,
    /// For each of the three spacings that show: its radius in lines, and those lines.
    discs: [Option<(f64, Arc<Mesh>)>; 3],
    axis: Option<Arc<Mesh>>,
    watch: Watch<Seen>,
    segments: [Segment; 2],
}

type Seen = (Lens, [Color; 2], [Color; 3], Option<Corner>, UpAxis, Option<Unit>, Bounds);

/// The disc of a plane that the grid covers.
struct Sheet {
    /// The indices of the two axes in it.
    axes: [usize; 2],
    center: DVec3,
    radius: f64,
    /// How long a pixel is at the centre.
    pixel: f64,
    /// Puts it a little deeper without moving it in the picture, so that it does not show on what lies on it.
    sinking: DAffine3,
    /// It fades out as it is seen edge-on.
    strength: f32,
}

impl Grid {
    /// The spacing that its caption gave in the last frame.
    pub fn spacing(&self) -> Option<f64> {
        self.spacing
    }

    fn lines(&mut self, sheet: &Sheet, color: Color) -> Result<Segment, AugmentationError> {
        let mut segment = Segment::default();
        let [across, along] = sheet.axes.map(|axis| DVec3::AXES[axis]);
        let mut add =
            |name: &str, mesh: &Arc<Mesh>, color: Color, opacity: f32, [x, y]: [DVec3; 2], origin: DVec3| {
                let mut material =
                    Material::unlit(color.with_alpha((color.a * opacity * sheet.strength).min(0.99)));
                material.line_width = 1.0;
                let matrix3 = DMat3::from_cols(x, y, x.cross(y) / x.length());
                segment.add(
                    name,
                    mesh.clone(),
                    material,
                    sheet.sinking * DAffine3 { matrix3, translation: origin },
                )
            };
        let decade = (sheet.pixel * DENSEST).log10();
        let grown = (decade.ceil() - decade) as f32;
        // As the view zooms, each spacing takes over the strength of the next.
        for (level, opacity) in [grown * grown * 0.5, 0.5, (1.0 - grown) * 0.5].into_iter().enumerate() {
            let spacing = 10_f64.powf(decade.ceil() + level as f64);
            // Few radii, so that orbiting makes no new mesh.
            let radius = ((sheet.radius / spacing).log2() * 2.0).ceil().max(2.0) / 2.0;
            let radius = radius.exp2().ceil().min(MAX_LINES);
            let (_, disc) = match &mut self.discs[level] {
                Some(kept) if kept.0 == radius => kept,
                stale => stale.insert((radius, disc(radius)?)),
            };
            let origin = (sheet.center / spacing).round() * spacing;
            add("Lines", disc, color, opacity, [across * spacing, along * spacing], origin)?;
        }
        let axis = match &mut self.axis {
            Some(kept) => kept,
            none => none.insert(faded([(DVec2::NEG_X, DVec2::X)], 1.0)?),
        };
        for (index, [x, y]) in sheet.axes.into_iter().zip([[across, along], [along, across]]) {
            let reach = sheet.radius * 1.2;
            let off_center = sheet.center.dot(y).abs() / (sheet.radius * 1.2);
            if off_center < 1.0 {
                let color = self.axis_colors[index];
                let opacity = 0.8 * fading(off_center);
                add(
                    AXIS_NAMES[index],
                    axis,
                    color,
                    opacity,
                    [x * reach, y * reach],
                    x * sheet.center.dot(x),
                )?;
            }
        }
        Ok(segment)
    }
}

impl Default for Grid {
    fn default() -> Self {
        let (color, spacing, discs, axis, watch, segments) = Default::default();
        let caption = Some(Corner::BottomRight);
        Self {
            color,
            axis_colors: axis_colors(),
            caption,
            is_visible: true,
            spacing,
            discs,
            axis,
            watch,
            segments,
        }
    }
}

impl Augmentation for Grid {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let scene = update.scene;
        let is_light = update.background.is_light();
        let is_parallel = lens.camera().projection() == Projection::Orthographic;
        let bounds = if is_parallel { scene.bounds(scene.root())? } else { Bounds::EMPTY };
        let color = self.color.unwrap_or(if is_light {
            Color::BLACK.with_alpha(0.42)
        } else {
            Color::WHITE.with_alpha(0.16)
        });
        if !self.watch.has_changed(
            update,
            (
                lens.clone(),
                [color, update.background],
                self.axis_colors,
                self.caption,
                scene.up_axis(),
                scene.unit(),
                bounds,
            ),
        ) {
            return Ok(());
        }
        let sheet = Sheet::new(lens, scene.up_axis(), &bounds);
        self.spacing = sheet.as_ref().map(|sheet| 10_f64.powf((sheet.pixel * DENSEST * 2.5).log10().ceil()));
        let mut painter = Painter::new(update);
        if let Some((corner, spacing)) = self.caption.zip(self.spacing) {
            // It shows only where a part lies behind the text.
            let mut style = TextStyle::plain(Color::hex(if is_light { 0x30353d } else { 0xd5dae2 }));
            style.plate = Some(update.background.with_alpha(update.background.a * 0.9));
            let text = format!("Grid {}", format_length(spacing, scene.unit()));
            painter.text(&text, corner.pixel(lens, [6.0, 6.0]), corner.share(), &style);
        }
        let lines = sheet.map(|sheet| self.lines(&sheet, color)).transpose()?;
        self.segments = [lines.unwrap_or_default(), painter.finish()?];
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

impl Sheet {
    fn new(lens: &Lens, up_axis: UpAxis, bounds: &Bounds) -> Option<Self> {
        let camera = lens.camera();
        let [min, max] = lens.picture();
        let forward = camera.rotation() * DVec3::NEG_Z;
        let is_parallel = camera.projection() == Projection::Orthographic;
        let is_along_axis = is_parallel && forward.abs().max_element() > 1.0 - 1e-9;
        let normal = if is_along_axis { forward } else { up_axis.up() }.abs().max_position();
        // The middle of the picture where that is near, and what lies under the target toward the horizon.
        let target = camera.target();
        let facing = forward[normal].abs();
        let onward = -target[normal] / forward[normal];
        let farthest =
            if is_parallel { f64::MAX } else { camera.distance() * 0.5 + target[normal].abs() * 3.0 };
        let mut center = target + forward * if onward.is_finite() { onward.min(farthest) } else { 0.0 };
        if !is_parallel && lens.depth_of(center) <= 0.0 {
            center = target;
        }
        center[normal] = 0.0;
        let pixel = lens.pixel_size(center.distance(camera.eye()));
        let facing = if is_parallel { facing } else { lens.sight(center)[normal].abs() };
        let deeper = pixel * 3.0 / facing.max(0.15);
        let radius = pixel * min.distance(max) * 0.8;
        let strength = (facing as f32 * 10.0).min(1.0);
        let sinking = match is_parallel {
            // From far off it comes to just beyond the model, or it would use up the precision of depth.
            true if !bounds.is_empty() => {
                let depth = center.dot(forward);
                let room = radius * 2.0;
                let nearby =
                    depth.min(bounds.extent_along(forward) + room).max(-bounds.extent_along(-forward) - room);
                let nearby = if is_along_axis { nearby.max(bounds.extent_along(forward)) } else { nearby };
                DAffine3::from_translation(forward * (deeper + nearby - depth))
            }
            true => DAffine3::from_translation(forward * deeper),
            false => {
                let growth = deeper / center.distance(camera.eye());
                DAffine3 { matrix3: DMat3::IDENTITY * (1.0 + growth), translation: -camera.eye() * growth }
            }
        };
        let is_resolved = pixel > center.abs().max_element() * 1e-13 && (1e-60..1e60).contains(&radius);
        let axes = [(normal + 1) % 3, (normal + 2) % 3];
        (is_resolved && strength > 0.02).then_some(Self { axes, center, radius, pixel, sinking, strength })
    }
}

/// Lines one apart.
fn disc(radius: f64) -> Result<Arc<Mesh>, GeometryError> {
    let chords = (1 - radius as i32..radius as i32).map(f64::from).flat_map(|aside| {
        let half = (radius * radius - aside * aside).sqrt();
        let start = DVec2::new(aside, -half);
        let end = DVec2::new(aside, half);
        [(start, end), (start.perp(), end.perp())]
    });
    faded(chords, radius)
}

fn faded(lines: impl IntoIterator<Item = (DVec2, DVec2)>, radius: f64) -> Result<Arc<Mesh>, GeometryError> {
    let steps =
        || (0..STEPS).flat_map(|step| [step, step + 1]).map(|step| f64::from(step) / f64::from(STEPS));
    let ends: Vec<_> = lines
        .into_iter()
        .flat_map(|(start, end)| steps().map(move |share| start.lerp(end, share).extend(0.0)))
        .collect();
    let colors = ends.iter().map(|end| Color::WHITE.with_alpha(fading(end.length() / radius))).collect();
    MeshBuilder::from_f64(Topology::Lines, &ends).colors(colors).build()
}

fn fading(off_center: f64) -> f32 {
    (1.0 - off_center * off_center).max(0.0).powi(2) as f32
}
