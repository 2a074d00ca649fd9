use std::sync::{Arc, LazyLock};

use pleach_frame::{DepthPolicy, Draw};
use pleach_geometry::glam::DMat4;
use pleach_geometry::{Material, Mesh};
use pleach_scene::blocks::{Run, Visitor};
use pleach_scene::{Scene, SceneError};

use crate::lens::{Depths, Lens};
use crate::{Placement, Segment};

static DEFAULT_MATERIAL: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);

/// What a scene and some segments draw, in order, and the projection that takes it all in.
pub(crate) struct Composition {
    pub(crate) projection: DMat4,
    pub(crate) layers: Vec<Layer>,
}

/// Becomes one pass.
pub(crate) struct Layer {
    pub(crate) depth: DepthPolicy,
    pub(crate) opacity: f32,
    pub(crate) draws: Vec<Draw>,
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
    lens: &'a Lens,
    visitor: Visitor,
    seen: Depths,
}

pub(crate) fn compose<'a>(
    lens: &Lens,
    scene: &Scene,
    segments: impl Iterator<Item = &'a Segment>,
) -> Result<Composition, SceneError> {
    let mut collector = Collector { lens, visitor: Visitor::new(lens.frustum()), seen: Depths::NONE };
    let Draws { opaque, mut translucent } = collector.scene(scene)?;
    let (mut layers, mut cues, mut on_top) =
        (vec![Layer::new(DepthPolicy::Test, opaque)], Vec::new(), Vec::new());
    // Segments have a budget of their own, since a highlight may draw the whole scene again.
    collector.visitor = Visitor::new(lens.frustum());
    for segment in segments {
        let mut draws = collector.segment(segment, scene)?;
        match segment.placement {
            Placement::World => {
                if segment.hidden_opacity > 0.0 {
                    let all = draws.opaque.iter().chain(draws.translucent.iter().map(|(_, draw)| draw));
                    let cue = Layer::new(DepthPolicy::WhereHidden, all.cloned().collect());
                    cues.push(Layer { opacity: segment.hidden_opacity.min(1.0), ..cue });
                }
                layers.push(Layer::new(DepthPolicy::Test, draws.opaque));
                translucent.append(&mut draws.translucent);
            }
            Placement::OnTop => {
                draws.opaque.extend(back_to_front(draws.translucent));
                on_top.push(Layer::new(DepthPolicy::ClearFirst, draws.opaque));
            }
        }
    }
    layers.push(Layer::new(DepthPolicy::Test, back_to_front(translucent).collect()));
    layers.extend(cues.into_iter().chain(on_top));
    layers.retain(|layer| !layer.draws.is_empty());
    Ok(Composition { projection: lens.projection(collector.seen), layers })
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
            let material = run.material.and_then(|id| scene.material(id).ok()).unwrap_or(&DEFAULT_MATERIAL);
            self.seen = self.seen.union(draws.add(draw_of(self.lens, &run, run.mesh, material), &run));
        })?;
        Ok(draws)
    }

    fn segment(&mut self, segment: &Segment, referred: &Scene) -> Result<Draws, SceneError> {
        let mut draws = self.scene(&segment.scene)?;
        for reference in &segment.references {
            self.visitor.visit_coverage(referred, &reference.coverage, |run| {
                if let Some(mesh) = if reference.is_wireframe { run.mesh.wireframe() } else { Some(run.mesh) }
                {
                    let mut draw = draw_of(self.lens, &run, mesh, &reference.material);
                    draw.vertex_colors = false;
                    draws.add(draw, &run);
                }
            })?;
        }
        Ok(draws)
    }
}

fn draw_of(lens: &Lens, run: &Run<'_>, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
    let mut draw =
        Draw::new(mesh.clone(), material.clone(), run.block.clone(), lens.world_to_view * run.world);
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
