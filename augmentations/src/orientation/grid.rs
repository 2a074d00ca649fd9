use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Bounds, Color, GeometryError, Material, Mesh, MeshBuilder, Projection, Topology};
use pleach_scene::{Unit, UpAxis, format_length};
use pleach_view::{
    Augmentation, AugmentationError, Corner, Lens, Painter, Placement, Segment, TextStyle, Update, Watch,
};

use crate::common::style::{AXIS_NAMES, axis_colors};

/// Lines have faded out completely at this spacing, in pixels.
const MIN_SPACING_PIXELS: f64 = 7.0;
/// The limit on lines to each side of the centre.
const MAX_LINES: f64 = 400.0;
/// Each line fades toward its ends in this many steps.
const FADE_STEPS: u32 = 12;

/// A ground grid through the origin. Its spacing is a power of ten that follows the zoom, and a caption in a corner
/// gives it. The grid is drawn behind all parts, so it never runs across one. In an orthographic view along an axis, it
/// faces the camera.
#[derive(Debug)]
#[non_exhaustive]
pub struct Grid {
    /// The colour of the strongest lines. With `None`, it is white or black, to suit the background.
    pub color: Option<Color>,
    /// The colours of the x, y and z axes, where they lie in the grid.
    pub axis_colors: [Color; 3],
    /// The corner of the caption that gives the spacing, or `None` for no caption.
    pub caption: Option<Corner>,
    /// Whether the grid is drawn.
    pub is_visible: bool,
    spacing: Option<f64>,
    /// For each of the three visible spacings: the radius of its disc in lines, and the mesh of those lines.
    discs: [Option<(f64, Arc<Mesh>)>; 3],
    axis: Option<Arc<Mesh>>,
    watch: Watch<RedrawKey>,
    segments: [Segment; 2],
}

type RedrawKey = (Lens, [Color; 2], [Color; 3], Option<Corner>, UpAxis, Option<Unit>, Bounds);

/// The disc that the grid covers.
struct GridPlane {
    /// The indices of the two axes that lie in the plane.
    axes: [usize; 2],
    center: DVec3,
    radius: f64,
    /// The size of a pixel at the centre, in world units.
    pixel: f64,
    /// Moves a distant grid toward the model along the line of sight, or it would use up the precision of depth.
    depth_offset: DAffine3,
    /// The grid fades out as it is seen edge-on.
    edge_on_fade: f32,
}

impl Grid {
    /// The spacing that the caption gave in the last frame.
    pub fn spacing(&self) -> Option<f64> {
        self.spacing
    }

    fn lines(&mut self, plane: &GridPlane, color: Color) -> Result<Segment, AugmentationError> {
        let mut segment = Segment::new(Placement::Behind);
        let [across, along] = plane.axes.map(|axis| DVec3::AXES[axis]);
        let mut add =
            |name: &str, mesh: &Arc<Mesh>, color: Color, opacity: f32, [x, y]: [DVec3; 2], origin: DVec3| {
                let mut material =
                    Material::unlit(color.with_alpha((color.a * opacity * plane.edge_on_fade).min(0.99)));
                material.line_width = 1.0;
                let matrix3 = DMat3::from_cols(x, y, x.cross(y) / x.length());
                segment.add(
                    name,
                    mesh.clone(),
                    material,
                    plane.depth_offset * DAffine3 { matrix3, translation: origin },
                )
            };
        let decade = (plane.pixel * MIN_SPACING_PIXELS).log10();
        let level_blend = (decade.ceil() - decade) as f32;
        // As the view zooms, each spacing takes over the opacity of the next.
        for (level, opacity) in
            [level_blend * level_blend * 0.5, 0.5, (1.0 - level_blend) * 0.5].into_iter().enumerate()
        {
            let spacing = 10_f64.powf(decade.ceil() + level as f64);
            // The radius is quantised, so that orbiting builds no new mesh.
            let radius = ((plane.radius / spacing).log2() * 2.0).ceil().max(2.0) / 2.0;
            let radius = radius.exp2().ceil().min(MAX_LINES);
            let (_, disc) = match &mut self.discs[level] {
                Some(cached) if cached.0 == radius => cached,
                stale => stale.insert((radius, disc(radius)?)),
            };
            let origin = (plane.center / spacing).round() * spacing;
            add("Lines", disc, color, opacity, [across * spacing, along * spacing], origin)?;
        }
        let axis = match &mut self.axis {
            Some(cached) => cached,
            none => none.insert(faded_lines([(DVec2::NEG_X, DVec2::X)], 1.0)?),
        };
        for (index, [x, y]) in plane.axes.into_iter().zip([[across, along], [along, across]]) {
            let half_length = plane.radius * 1.2;
            let off_center = plane.center.dot(y).abs() / (plane.radius * 1.2);
            if off_center < 1.0 {
                let color = self.axis_colors[index];
                let opacity = 0.8 * opacity_at(off_center);
                add(
                    AXIS_NAMES[index],
                    axis,
                    color,
                    opacity,
                    [x * half_length, y * half_length],
                    x * plane.center.dot(x),
                )?;
            }
        }
        Ok(segment)
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            color: None,
            axis_colors: axis_colors(),
            caption: Some(Corner::BottomRight),
            is_visible: true,
            spacing: None,
            discs: Default::default(),
            axis: None,
            watch: Watch::default(),
            segments: Default::default(),
        }
    }
}

impl Augmentation for Grid {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let scene = update.scene;
        let is_light = update.background.is_light();
        let is_orthographic = lens.camera().projection() == Projection::Orthographic;
        let bounds = if is_orthographic { scene.bounds(scene.root())? } else { Bounds::EMPTY };
        let color = self.color.unwrap_or(if is_light {
            Color::BLACK.with_alpha(0.42)
        } else {
            Color::WHITE.with_alpha(0.16)
        });
        let key = (
            lens.clone(),
            [color, update.background],
            self.axis_colors,
            self.caption,
            scene.up_axis(),
            scene.unit(),
            bounds,
        );
        if !self.watch.has_changed(update, key) {
            return Ok(());
        }
        let plane = GridPlane::new(lens, scene.up_axis(), &bounds);
        self.spacing =
            plane.as_ref().map(|plane| 10_f64.powf((plane.pixel * MIN_SPACING_PIXELS * 2.5).log10().ceil()));
        let mut painter = Painter::new(update);
        if let Some((corner, spacing)) = self.caption.zip(self.spacing) {
            // The plate has the background's colour, so it shows only where a part lies behind the text.
            let mut style = TextStyle::plain(Color::hex(if is_light { 0x30353d } else { 0xd5dae2 }));
            style.plate = Some(update.background.with_alpha(update.background.a * 0.9));
            let text = format!("Grid {}", format_length(spacing, scene.unit()));
            painter.text(&text, corner.pixel(lens, [6.0, 6.0]), corner.share(), &style);
        }
        let lines = plane.map(|plane| self.lines(&plane, color)).transpose()?;
        self.segments = [lines.unwrap_or_default(), painter.finish()?];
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

impl GridPlane {
    /// The bounds are empty in perspective.
    fn new(lens: &Lens, up_axis: UpAxis, bounds: &Bounds) -> Option<Self> {
        let camera = lens.camera();
        let [min, max] = lens.picture();
        let forward = camera.rotation() * DVec3::NEG_Z;
        let is_orthographic = camera.projection() == Projection::Orthographic;
        let is_along_axis = is_orthographic && forward.abs().max_element() > 1.0 - 1e-9;
        let normal = if is_along_axis { forward } else { up_axis.up() }.abs().max_position();
        // The centre is where the view direction meets the plane. Toward the horizon, it stays near the camera's
        // target.
        let target = camera.target();
        let facing = forward[normal].abs();
        let distance_to_plane = -target[normal] / forward[normal];
        let farthest =
            if is_orthographic { f64::MAX } else { camera.distance() * 0.5 + target[normal].abs() * 3.0 };
        let mut center = target
            + forward * if distance_to_plane.is_finite() { distance_to_plane.min(farthest) } else { 0.0 };
        if !is_orthographic && lens.depth_of(center) <= 0.0 {
            center = target;
        }
        center[normal] = 0.0;
        let pixel = lens.pixel_size(center.distance(camera.eye()));
        let facing = if is_orthographic { facing } else { lens.sight(center)[normal].abs() };
        let radius = pixel * min.distance(max) * 0.8;
        let edge_on_fade = (facing as f32 * 10.0).min(1.0);
        let mut depth_offset = DAffine3::IDENTITY;
        if !bounds.is_empty() {
            let (depth, margin) = (center.dot(forward), radius * 2.0);
            let nearby =
                depth.min(bounds.extent_along(forward) + margin).max(-bounds.extent_along(-forward) - margin);
            depth_offset.translation = forward * (nearby - depth);
        }
        let is_resolved = pixel > center.abs().max_element() * 1e-13 && (1e-60..1e60).contains(&radius);
        let axes = [(normal + 1) % 3, (normal + 2) % 3];
        (is_resolved && edge_on_fade > 0.02).then_some(Self {
            axes,
            center,
            radius,
            pixel,
            depth_offset,
            edge_on_fade,
        })
    }
}

/// A disc of grid lines with unit spacing.
fn disc(radius: f64) -> Result<Arc<Mesh>, GeometryError> {
    let chords = (1 - radius as i32..radius as i32).map(f64::from).flat_map(|offset| {
        let half = (radius * radius - offset * offset).sqrt();
        let start = DVec2::new(offset, -half);
        let end = DVec2::new(offset, half);
        [(start, end), (start.perp(), end.perp())]
    });
    faded_lines(chords, radius)
}

fn faded_lines(
    lines: impl IntoIterator<Item = (DVec2, DVec2)>,
    radius: f64,
) -> Result<Arc<Mesh>, GeometryError> {
    let steps = || {
        (0..FADE_STEPS).flat_map(|step| [step, step + 1]).map(|step| f64::from(step) / f64::from(FADE_STEPS))
    };
    let ends: Vec<_> = lines
        .into_iter()
        .flat_map(|(start, end)| steps().map(move |fraction| start.lerp(end, fraction).extend(0.0)))
        .collect();
    let colors = ends.iter().map(|end| Color::WHITE.with_alpha(opacity_at(end.length() / radius))).collect();
    MeshBuilder::from_f64(Topology::Lines, &ends).colors(colors).build()
}

fn opacity_at(off_center: f64) -> f32 {
    (1.0 - off_center * off_center).max(0.0).powi(2) as f32
}
