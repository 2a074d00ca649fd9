//! 2D overlays: segments on the screen. They are drawn body by body, since they must keep the order of their links.

use std::sync::{Arc, LazyLock};

use pleach_frame::{DepthPolicy, Draw, Frame, Pass, Rect};
use pleach_geometry::glam::dcamera::rh::proj::directx;
use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Block, Color, Material, Mesh, MeshBuilder, Topology};
use pleach_scene::materials::material_or_default;
use pleach_scene::{Body, Instance, SceneError, Subset};

use crate::augmentation::Segment;
use crate::camera::Viewport;
use crate::error::{ViewError, require_scale_factor};

const MAX_INSTANCES: u64 = 1 << 16;

pub(super) static IDENTITY_BLOCK: LazyLock<Arc<Block>> = LazyLock::new(|| Block::new([DAffine3::IDENTITY]));
/// One triangle that covers the square from 0 to 1.
static FULL_SCREEN_TRIANGLE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let corners = [[-1.0, -1.0], [4.0, -1.0], [-1.0, 4.0]].map(|[x, y]| DVec3::new(x, y, 0.0));
    MeshBuilder::from_f64(Topology::Triangles, &corners).build().expect("three corners are a triangle")
});

/// One visible body of a segment on the screen.
pub(crate) struct ScreenBody<'a> {
    pub(crate) instance: Instance,
    pub(crate) index: usize,
    pub(crate) body: &'a Body,
    pub(crate) material: &'a Material,
    pub(crate) to_screen: DAffine3,
    pub(crate) is_pickable: bool,
    /// The top left and bottom right corners of its clip rectangle.
    pub(crate) clip: [DVec2; 2],
}

impl Segment {
    /// Draws the segment over a whole frame, as [`Placement::Screen`](crate::Placement::Screen) would over one view's.
    /// This is for an overlay that belongs to no view, such as an application's panels around a
    /// [`ViewStack`](crate::ViewStack).
    pub fn draw_over(&self, frame: &mut Frame, scale_factor: f64) -> Result<(), ViewError> {
        require_scale_factor(scale_factor, "a scale factor")?;
        frame.passes.extend(screen_passes(self, &Viewport { scale_factor, ..Viewport::new(frame.size) })?);
        Ok(())
    }
}

/// The visible bodies of a segment, in the order in which they are drawn.
pub(crate) fn screen_bodies(
    Segment { scene, clips, .. }: &Segment,
) -> Result<Vec<ScreenBody<'_>>, SceneError> {
    if scene.counts_in(scene.root(), Subset::ALL)?.instances > MAX_INSTANCES {
        return Err(SceneError::OverBudget { what: "a segment on the screen" });
    }
    let mut cursor = scene.walk(scene.root_instance())?;
    let mut bodies = Vec::new();
    while cursor.advance() {
        let instance = cursor.instance();
        let look = scene.look(&instance)?;
        if !look.visible {
            cursor.skip_children();
            continue;
        }
        let around = instance.ancestors().filter_map(|above| clips.get(&above.link()?));
        let clip =
            around.fold([DVec2::MIN, DVec2::MAX], |[from, to], own| [from.max(own[0]), to.min(own[1])]);
        bodies.extend(cursor.node().visible_bodies().map(|(index, body)| ScreenBody {
            instance: instance.clone(),
            index,
            body,
            material: material_or_default(scene, look.material.or(body.material())),
            to_screen: cursor.world_transform(),
            is_pickable: look.pickable,
            clip,
        }));
    }
    Ok(bodies)
}

/// One pass for each sequence of bodies with the same clip rectangle.
pub(crate) fn screen_passes(segment: &Segment, viewport: &Viewport) -> Result<Vec<Pass>, SceneError> {
    let bodies = screen_bodies(segment)?;
    let picture = viewport.picture();
    let passes = bodies.chunk_by(|a, b| a.clip == b.clip).filter_map(|run| {
        let within = |corner: DVec2| {
            (corner * viewport.frame_scale())
                .round()
                .as_uvec2()
                .clamp(picture.origin, picture.origin + picture.size)
        };
        let [origin, end] = run[0].clip.map(within);
        let mut pass = screen_pass(Rect::of_size(viewport.frame_size()), viewport.logical_size());
        pass.scissor = Rect { origin, size: end.saturating_sub(origin) };
        pass.pixel_ratio = viewport.pixel_ratio() as f32;
        pass.draws.extend(run.iter().filter_map(|ScreenBody { body, material, to_screen, .. }| {
            Some(screen_draw(body.mesh()?, Material::clone(material), *to_screen))
        }));
        origin.cmplt(end).all().then_some(pass)
    });
    Ok(passes.collect())
}

/// A pass that blends a colour over an area.
pub(crate) fn backdrop(area: Rect, color: Color) -> Pass {
    let mut pass = screen_pass(area, DVec2::ONE);
    let draw = screen_draw(&FULL_SCREEN_TRIANGLE, Material::new(color.with_alpha(1.0)), DAffine3::IDENTITY);
    pass.opacity = color.a.clamp(0.0, 1.0);
    pass.draws = vec![draw].into();
    pass
}

fn screen_pass(viewport: Rect, size: DVec2) -> Pass {
    let mut pass = Pass::new(viewport, directx::orthographic(0.0, size.x, size.y, 0.0, 1e3, -1e3));
    pass.depth = DepthPolicy::Off;
    pass
}

fn screen_draw(mesh: &Arc<Mesh>, mut material: Material, to_screen: DAffine3) -> Draw {
    material.unlit = true;
    material.two_sided = true;
    let flatten = DAffine3::from_scale(DVec3::new(1.0, 1.0, 0.0));
    let to_view = flatten * to_screen * DAffine3::from_translation(mesh.origin());
    let mut draw = Draw::new(mesh.clone(), Arc::new(material), IDENTITY_BLOCK.clone(), to_view);
    draw.occludes = mesh.topology() != Topology::Lines;
    draw
}
