//! Turns a scene and some segments into the passes of a frame.

mod optics;
mod screen;

use std::sync::Arc;

use pleach_frame::{DepthPolicy, Draw, Lighting, Pass};
use pleach_geometry::{Material, Mesh};
use pleach_scene::blocks::{Run, Visitor};
use pleach_scene::explore::material_or_default;
use pleach_scene::{Scene, SceneError};

use crate::{Lens, Placement, Segment};

pub(crate) use optics::{Depths, Optics};
pub(crate) use screen::{ScreenBody, backdrop, screen_bodies};

/// Becomes one pass, once the depth of all of them is known.
struct Layer {
    depth: DepthPolicy,
    opacity: f32,
    draws: Vec<Draw>,
}

/// The draws of one scene or segment.
#[derive(Default)]
struct Draws {
    opaque: Vec<Draw>,
    /// Each with the depth of its middle.
    translucent: Vec<(f64, Draw)>,
}

/// Turns the runs in sight into draws, and notes how deep they lie.
struct Collector<'a> {
    optics: &'a Optics<'a>,
    visitor: Visitor,
    seen: Depths,
}

pub(crate) fn compose<'a>(
    lens: &Lens,
    lighting: &Lighting,
    scene: &Scene,
    segments: impl Iterator<Item = &'a Segment>,
) -> Result<Vec<Pass>, SceneError> {
    let optics = &Optics::new(lens, Depths::shown(lens, scene));
    let mut collector = Collector { optics, visitor: Visitor::new(optics.frustum()), seen: Depths::NONE };
    let Draws { opaque, mut translucent } = collector.scene(scene)?;
    let (mut layers, mut cues, mut on_top) =
        (vec![Layer::new(DepthPolicy::Test, opaque)], Vec::new(), Vec::new());
    // Segments have a budget of their own, since a highlight may draw the whole scene again.
    collector.visitor = Visitor::new(optics.frustum());
    let mut on_screen = Vec::new();
    for segment in segments {
        match segment.placement {
            Placement::World => {
                let mut draws = collector.segment(segment, scene)?;
                if segment.hidden_opacity > 0.0 {
                    let all = draws.opaque.iter().chain(draws.translucent.iter().map(|(_, draw)| draw));
                    let cue = Layer::new(DepthPolicy::WhereHidden, all.cloned().collect());
                    cues.push(Layer { opacity: segment.hidden_opacity.min(1.0), ..cue });
                }
                layers.push(Layer::new(DepthPolicy::Test, draws.opaque));
                translucent.append(&mut draws.translucent);
            }
            Placement::Screen => on_screen.push(screen::pass(&segment.scene, &lens.pane())?),
            Placement::OnTop => {
                let mut draws = collector.segment(segment, scene)?;
                draws.opaque.extend(back_to_front(draws.translucent));
                on_top.push(Layer::new(DepthPolicy::ClearFirst, draws.opaque));
            }
        }
    }
    layers.push(Layer::new(DepthPolicy::Test, back_to_front(translucent).collect()));
    layers.extend(cues.into_iter().chain(on_top));
    let pass = |Layer { depth, opacity, draws }| {
        let mut pass = optics.pass(lens.pane().picture(), collector.seen);
        (pass.lighting, pass.depth, pass.opacity, pass.draws) = (lighting.clone(), depth, opacity, draws);
        pass
    };
    Ok(layers.into_iter().map(pass).chain(on_screen).filter(|pass| !pass.draws.is_empty()).collect())
}

fn back_to_front(mut draws: Vec<(f64, Draw)>) -> impl Iterator<Item = Draw> {
    draws.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    draws.into_iter().map(|(_, draw)| draw)
}

impl Layer {
    fn new(depth: DepthPolicy, draws: Vec<Draw>) -> Self {
        Self { depth, opacity: 1.0, draws }
    }
}

impl Collector<'_> {
    fn scene(&mut self, scene: &Scene) -> Result<Draws, SceneError> {
        let mut draws = Draws::default();
        self.visitor.visit_scene(scene, |run| {
            let material = material_or_default(scene, run.material);
            self.seen = self.seen.union(draws.add(draw_of(self.optics, &run, run.mesh, material), &run));
        })?;
        Ok(draws)
    }

    fn segment(&mut self, segment: &Segment, referred: &Scene) -> Result<Draws, SceneError> {
        let mut draws = self.scene(&segment.scene)?;
        let own = draws.opaque.iter_mut().chain(draws.translucent.iter_mut().map(|(_, draw)| draw));
        own.for_each(|draw| draw.clipped = false);
        for reference in &segment.references {
            self.visitor.visit_coverage(referred, &reference.coverage, |run| {
                if let Some(mesh) = if reference.is_wireframe { run.mesh.wireframe() } else { Some(run.mesh) }
                {
                    let mut draw = draw_of(self.optics, &run, mesh, &reference.material);
                    draw.vertex_colors = false;
                    draws.add(draw, &run);
                }
            })?;
        }
        Ok(draws)
    }
}

fn draw_of(optics: &Optics<'_>, run: &Run<'_>, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
    let mut draw =
        Draw::new(mesh.clone(), material.clone(), run.block.clone(), optics.world_to_view * run.world);
    (draw.slots, draw.mirrored) = (run.slots.clone(), run.mirrored);
    draw
}

impl Draws {
    fn add(&mut self, draw: Draw, run: &Run<'_>) -> Depths {
        let depths = Depths::of(&run.aabb, &draw.to_view);
        if draw.is_translucent() {
            self.translucent.push((depths.middle(), draw));
        } else {
            self.opaque.push(draw);
        }
        depths
    }
}
