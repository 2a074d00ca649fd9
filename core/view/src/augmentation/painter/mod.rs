//! Builds 2D overlays out of lines, shapes and text.

mod batches;

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

use pleach_geometry::glam::{DAffine3, DMat2, DVec2, DVec3, Vec2, Vec3};
use pleach_geometry::{AlphaMode, Color, Material, Mesh, MeshBuilder, Texture, Topology, primitives};

use super::mark::Mark;
use super::segment::{Placement, Segment};
use super::text::{Fonts, TextStyle};
use super::update::{Output, Update};
use crate::camera::Lens;
use crate::error::ViewError;

/// The largest font size in texels, whatever the device pixel ratio.
const MAX_TEXELS_PER_EM: f64 = 512.0;

/// These meshes are placed by transforms, so a painter that only moves them uploads nothing.
static UNIT_LINE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    MeshBuilder::new(Topology::Lines, vec![Vec3::ZERO, Vec3::X]).build().expect("two ends are a line")
});
static UNIT_SQUARE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let mesh = MeshBuilder::new(Topology::Triangles, corners.map(|corner| corner.extend(0.0)).into());
    mesh.uvs(corners.into()).indices(fan(4)).build().expect("four corners are a square")
});
static UNIT_DISC: LazyLock<[Arc<Mesh>; 2]> = LazyLock::new(|| {
    let rim: Vec<_> =
        (0..48).map(|step| DVec2::from_angle(f64::from(step) / 48.0 * TAU).extend(0.0)).collect();
    let mesh = |topology, indices| MeshBuilder::from_f64(topology, &rim).indices(indices).build();
    let ring = (0..48).flat_map(|step| [step, (step + 1) % 48]).collect();
    [mesh(Topology::Triangles, fan(48)), mesh(Topology::Lines, ring)]
        .map(|mesh| mesh.expect("it has elements"))
});

/// A 2D overlay builder: makes a segment on the screen out of lines, shapes and text. Each item lies over the earlier
/// ones, and all sizes are in pixels.
///
/// In a [drawing](crate::View::drawing) all is black on white: lines are thin, large discs are white, and what is translucent
/// is left out.
///
/// Keep the old segment until the new one is finished: text that both have is then not rendered again.
#[derive(Debug)]
#[must_use = "it shows nothing until it is finished"]
pub struct Painter<'a> {
    lens: &'a Lens,
    fonts: &'a Fonts,
    name: String,
    keeps_marks: bool,
    /// The segment so far, or the first error.
    segment: Result<Segment, ViewError>,
}

impl<'a> Painter<'a> {
    /// An empty painter, for the lens and the fonts of an update.
    pub fn new(update: &Update<'a>) -> Self {
        let segment = Ok(Segment::new(Placement::Screen));
        Self {
            lens: update.lens,
            fonts: update.fonts,
            name: String::new(),
            keeps_marks: update.output == Output::Drawing,
            segment,
        }
    }

    /// Names the parts that are added from now on. A text's part is named by the text.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.name = name.into();
    }

    /// Adds a polyline.
    pub fn line(&mut self, pixels: impl IntoIterator<Item = DVec2>, color: Color, width: f32) {
        let ends: Vec<_> = pixels.into_iter().map(|pixel| pixel.extend(0.0)).collect();
        self.mark(color, || [Mark::Line(ends.iter().map(|end| end.truncate()).collect())]);
        match ends[..] {
            [] | [_] => {}
            [start, end] => {
                let along = (end - start).truncate();
                let placement = transform_2d(DMat2::from_cols(along, along.perp()), start.truncate());
                self.add(Ok(UNIT_LINE.clone()), line_material(color, width), placement);
            }
            _ => {
                let indices = (1..ends.len() as u32).flat_map(|end| [end - 1, end]).collect();
                let mesh = MeshBuilder::from_f64(Topology::Lines, &ends).indices(indices).build();
                self.add(mesh.map_err(Into::into), line_material(color, width), DAffine3::IDENTITY);
            }
        }
    }

    /// Adds a dashed polyline. Its dashes are about six times as long as it is wide.
    pub fn dashed_line(&mut self, pixels: impl IntoIterator<Item = DVec2>, color: Color, width: f32) {
        let corners = Vec::from_iter(pixels);
        if corners.len() > 1 {
            let sides = corners.array_windows().map(|side: &[DVec2; 2]| side.map(|end| end.extend(0.0)));
            let mesh = primitives::dashed_lines(sides, 6.0 * f64::from(width.max(1.0)));
            self.add(mesh.map_err(Into::into), line_material(color, width), DAffine3::IDENTITY);
            self.mark(color, || [Mark::DashedLine(corners)]);
        }
    }

    /// Adds a closed polyline.
    pub fn outline(&mut self, corners: &[DVec2], color: Color, width: f32) {
        self.line(corners.iter().chain(corners.first()).copied(), color, width);
    }

    /// Fills a polygon as a triangle fan from its first corner. Any convex polygon will do.
    pub fn fill(&mut self, corners: &[DVec2], color: Color) {
        if corners.len() > 2 {
            self.mark(color, || [Mark::Polygon(corners.into())]);
            let corners: Vec<_> = corners.iter().map(|corner| corner.extend(0.0)).collect();
            let mesh =
                MeshBuilder::from_f64(Topology::Triangles, &corners).indices(fan(corners.len() as u32));
            self.add(mesh.build().map_err(Into::into), Material::new(color), DAffine3::IDENTITY);
        }
    }

    /// Fills a circle.
    pub fn disc(&mut self, center: DVec2, radius: f64, color: Color) {
        let is_opaque = color.a >= 1.0;
        let inner = if is_opaque { radius - 0.5 } else { radius };
        self.add(
            Ok(UNIT_DISC[0].clone()),
            Material::new(color),
            transform_2d(DMat2::IDENTITY * inner, center),
        );
        if is_opaque {
            self.add_circle(center, inner, color, 1.0);
        }
        self.mark(color, || [Mark::Disc(center, radius)]);
    }

    /// Adds the outline of a circle.
    pub fn circle(&mut self, center: DVec2, radius: f64, color: Color, width: f32) {
        self.mark(color, || [Mark::Circle(center, radius)]);
        self.add_circle(center, radius, color, width);
    }

    fn add_circle(&mut self, center: DVec2, radius: f64, color: Color, width: f32) {
        self.add(
            Ok(UNIT_DISC[1].clone()),
            line_material(color, width),
            transform_2d(DMat2::IDENTITY * radius, center),
        );
    }

    /// Adds text, aligned to the frame's pixels so that it is sharp. `align` says which point of the text lies at
    /// `pixel`, from (0, 0) for its top left to (1, 1). Returns the text's top left and bottom right corners.
    ///
    /// The text is shaped by the rules of its scripts, and broken only at line breaks. After 160 characters in a line,
    /// or 40 lines, it ends in an ellipsis.
    pub fn text(
        &mut self,
        text: &str,
        pixel: DVec2,
        align: impl Into<DVec2>,
        style: &TextStyle,
    ) -> [DVec2; 2] {
        let align = align.into();
        self.text_with(text, style, |size| pixel - size * align)
    }

    /// Adds text whose top left corner depends on its size, as when it must stay in the picture.
    pub fn text_with(
        &mut self,
        text: &str,
        style: &TextStyle,
        place: impl FnOnce(DVec2) -> DVec2,
    ) -> [DVec2; 2] {
        self.add_text(text, style, DMat2::IDENTITY, place)
    }

    /// Adds text that is rotated, scaled or sheared about its centre, as on the face of a solid. The text is rasterised
    /// again for each slant, so it stays sharp.
    pub fn slanted_text(&mut self, text: &str, center: DVec2, slant: DMat2, style: &TextStyle) {
        let slant = if slant.abs_diff_eq(DMat2::IDENTITY, 1e-6) { DMat2::IDENTITY } else { slant };
        self.add_text(text, style, slant, |size| center - size * 0.5);
    }

    /// The segment, unless a number was not finite or out of its range.
    pub fn finish(self) -> Result<Segment, ViewError> {
        self.segment
    }

    fn add_text(
        &mut self,
        text: &str,
        style: &TextStyle,
        slant: DMat2,
        place: impl FnOnce(DVec2) -> DVec2,
    ) -> [DVec2; 2] {
        let Some((texture, size)) = self.render(text, style, slant) else { return [place(DVec2::ZERO); 2] };
        let start = self.align_to_pixels(place(size));
        let name = std::mem::replace(&mut self.name, text.into());
        self.add(
            Ok(UNIT_SQUARE.clone()),
            text_material(texture),
            transform_2d(DMat2::from_diagonal(size), start),
        );
        self.name = name;
        self.mark_text(text, [start, start + size], style);
        [start, start + size]
    }

    /// A text's texture, and its size in pixels.
    fn render(&mut self, text: &str, style: &TextStyle, slant: DMat2) -> Option<(Arc<Texture>, DVec2)> {
        let ratio = self.lens.pixel_ratio();
        let density = ratio.min(MAX_TEXELS_PER_EM / f64::from(style.size));
        let texture = self
            .fonts
            .render(text, style, density, slant.as_mat2())
            .map_err(|error| self.fail(error))
            .ok()?;
        let size = texture.image().size.as_dvec2() / self.lens.viewport().frame_scale() * (ratio / density);
        Some((texture, size))
    }

    fn align_to_pixels(&self, corner: DVec2) -> DVec2 {
        let frame_scale = self.lens.viewport().frame_scale();
        (corner * frame_scale).round() / frame_scale
    }

    fn mark_text(&mut self, text: &str, corners: [DVec2; 2], style: &TextStyle) {
        let mark = || {
            [Mark::Text { text: text.into(), corners, size: style.size, has_plate: style.plate.is_some() }]
        };
        self.mark(Color::BLACK, mark);
    }

    fn mark<M: IntoIterator<Item = Mark>>(&mut self, color: Color, marks: impl FnOnce() -> M) {
        if let Some(segment) = self.segment.as_mut().ok().filter(|_| self.keeps_marks && color.a >= 1.0) {
            segment.marks.extend(marks());
        }
    }

    fn add(&mut self, mesh: Result<Arc<Mesh>, ViewError>, material: Material, placement: DAffine3) {
        if let Ok(segment) = &mut self.segment
            && let Err(error) = mesh.and_then(|mesh| Ok(segment.add(&self.name, mesh, material, placement)?))
        {
            self.fail(error);
        }
    }

    fn fail(&mut self, error: ViewError) {
        if self.segment.is_ok() {
            self.segment = Err(error);
        }
    }
}

fn text_material(texture: Arc<Texture>) -> Material {
    let mut material = Material::new(Color::WHITE);
    material.texture = Some(texture);
    material.alpha_mode = AlphaMode::Blend;
    material
}

fn line_material(color: Color, width: f32) -> Material {
    let mut material = Material::new(color);
    material.line_width = width;
    material
}

fn transform_2d(axes: DMat2, origin: DVec2) -> DAffine3 {
    DAffine3::from_cols(axes.x_axis.extend(0.0), axes.y_axis.extend(0.0), DVec3::Z, origin.extend(0.0))
}

fn fan(corners: u32) -> Vec<u32> {
    (2..corners).flat_map(|corner| [0, corner - 1, corner]).collect()
}
