//! A custom renderer: a software rasteriser with flat shading and a depth buffer. It leaves out lines, textures,
//! transparency and clipping.

use pleach::frame::{DepthPolicy, Draw, Pass};
use pleach::glam::{DAffine3, DVec2, DVec3, Mat4, UVec2};
use pleach::{
    Color, DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, StandardView, Topology, View,
};

struct Rasteriser {
    info: RendererInfo,
    size: UVec2,
    /// The colour and the depth of each pixel. Depth is 1 at the near plane and 0 at the far plane.
    pixels: Vec<([u8; 4], f64)>,
}

impl Renderer for Rasteriser {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.size = frame.size;
        self.pixels = vec![(frame.background.to_srgb8(), 0.0); frame.size.element_product() as usize];
        let mut stats = DrawStats::default();
        for pass in frame.passes.iter().filter(|pass| pass.depth == DepthPolicy::Test) {
            for draw in pass.draws.iter().filter(|draw| draw.mesh.topology() == Topology::Triangles) {
                for &[x, y, z] in &draw.block.rows()[draw.slots.start as usize..draw.slots.end as usize] {
                    let slot = Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
                    self.draw_mesh(pass, draw, draw.to_view * DAffine3::from_mat4(slot.as_dmat4()));
                    stats.triangles += draw.mesh.triangle_count() as u64;
                }
            }
        }
        Ok(stats)
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        let bytes = self.pixels.iter().flat_map(|&(color, _)| color).collect();
        Image::new(self.size, bytes).filter(|_| !self.pixels.is_empty()).ok_or(RenderError::NothingDrawn)
    }
}

impl Rasteriser {
    fn draw_mesh(&mut self, pass: &Pass, draw: &Draw, to_view: DAffine3) {
        let origin = pass.viewport.origin.as_dvec2();
        let size = pass.viewport.size.as_dvec2();
        for triangle in draw.mesh.indices().as_chunks::<3>().0 {
            let in_view = triangle
                .map(|index| to_view.transform_point3(draw.mesh.offsets()[index as usize].as_dvec3()));
            let facing =
                (in_view[1] - in_view[0]).cross(in_view[2] - in_view[0]).normalize_or_zero().z.abs() as f32;
            let color =
                Color::BLACK.mixed(draw.material.color, 0.2 + 0.8 * facing).with_alpha(1.0).to_srgb8();
            let clip = in_view.map(|corner| pass.projection.project_point3(corner));
            let [a, b, c] = clip.map(|corner| origin + (DVec2::new(corner.x, -corner.y) + 1.0) / 2.0 * size);

            let from = a.min(b).min(c).as_uvec2();
            let to = a.max(b).max(c).ceil().as_uvec2().min(self.size);
            for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
                let at = UVec2::new(x, y).as_dvec2() + 0.5;
                let barycentric =
                    DVec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (to - from).perp_dot(at - from)));
                let barycentric = barycentric / barycentric.element_sum();
                let depth = barycentric.dot(clip.map(|corner| corner.z).into());
                let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
                if barycentric.cmpge(DVec3::ZERO).all() && depth > pixel.1 {
                    *pixel = (color, depth);
                }
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let car = pleach::sample::car();
    let mut view = View::new([800, 500]);
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;

    let info = RendererInfo::new("Flat triangles", "the CPU").with_software(true);
    let mut renderer = Rasteriser { info, size: UVec2::ZERO, pixels: Vec::new() };
    let path = std::env::temp_dir().join("custom_renderer.png");
    renderer.render(&view.frame(&car)?)?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}
