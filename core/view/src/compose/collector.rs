//! Turns the runs of the view's scene into draws, with their edges and their proxy geometry.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh, Topology, affine};
use pleach_scene::batching::{Culler, Occlusion, VisibleChunk};
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use super::appearance::{InstanceStyle, SlotStyles, Styles};
use super::bundles::{ChunkDraws, Purpose};
use super::draw_lists::{DrawLists, Stage, draw_of, stage_body, stage_overlay};
use super::materials::MaterialOverrides;
use super::placer::{ChunkPlacer, PlacedRun};
use super::screen::IDENTITY_BLOCK;
use crate::appearance::{StandIn, StandIns};
use crate::camera::{DepthRange, ViewProjection};
use crate::display::EdgeLines;
use crate::lod::{FrameStats, LodLevel};

/// Collects the draws of the view's scene, its proxy geometry and its highlights, at one level of detail.
pub(super) struct Collector<'a> {
    pub(super) scene: &'a Scene,
    pub(super) lod: &'a LodLevel,
    pub(super) styles: &'a Styles,
    pub(super) stand_ins: &'a [ShownStandIn<'a>],
    pub(super) occlusion: Option<Occlusion<'a>>,
    pub(super) materials: MaterialOverrides<'a>,
    pub(super) placer: ChunkPlacer<'a>,
    /// Echoes have a limit of their own, since a highlight may draw the whole scene again.
    pub(super) echo_culler: Culler<'a>,
    pub(super) stats: FrameStats,
}

/// A stand-in whose instance is shown.
pub(super) struct ShownStandIn<'a> {
    pub(super) stand_in: &'a StandIn,
    /// The stand-in's own material, or that of its body.
    material: &'a Arc<Material>,
    hatched: Option<&'a Arc<Mesh>>,
    style: InstanceStyle,
    to_view: DAffine3,
}

impl Collector<'_> {
    pub(super) fn scene(&mut self) -> Result<DrawLists, SceneError> {
        let mut draws = DrawLists::new();
        let Self { scene, lod, styles, occlusion, materials, placer, stats, .. } = self;
        let fetcher = placer.fetcher;
        let mut culler = lod.bundling_culler(placer.projection, fetcher).with_occlusion(*occlusion);
        let visit = |chunk: &VisibleChunk<'_, '_>| {
            let slot_styles = styles.in_chunk(chunk);
            let before = chunk.cost().work;
            let counts = placer.place(
                chunk,
                Purpose::Scene(slot_styles.key()),
                &mut [&mut draws],
                |placed, draws| {
                    let edges = EdgeLines::of(placed.run, placed.scale, materials.mode(), lod.error, fetcher);
                    draw_run(scene, materials, &slot_styles, &placed, &edges, draws);
                },
            )?;
            stats.parts = stats.parts.saturating_add(counts.parts);
            stats.triangles += counts.triangles;
            lod.spend(stats, chunk.cost().work - before + counts.extra_work)
        };
        match styles.filter.as_ref().and_then(|filter| filter.isolated.as_ref()) {
            Some(isolated) => culler.visit_instances(scene, &isolated.ranges, visit)?,
            None => culler.visit_scene(scene, visit)?,
        }
        Ok(draws)
    }

    pub(super) fn add_stand_ins(&mut self, draws: &mut DrawLists) {
        for shown @ &ShownStandIn { stand_in, material, hatched, style, to_view } in self.stand_ins {
            let mut draw = shown.draw(&stand_in.mesh, material);
            draws.depth_range =
                draws.depth_range.union(DepthRange::of(&stand_in.mesh.bounds().aabb(), &to_view));
            match stand_in.material {
                Some(_) if !style.is_ghost => {}
                None if stand_in.mesh.topology() == Topology::Lines => {
                    draw.material = self.materials.edge_material(style, 64)
                }
                _ if self.materials.apply(&mut draw, style) => {}
                _ => continue,
            }
            if let Some((mesh, hatch)) =
                hatched.zip(stand_in.hatch).filter(|_| draw.material.texture.is_none() && !style.is_ghost)
            {
                draw.mesh = mesh.clone();
                draw.material = self.materials.hatched(&draw.material, hatch);
            }
            stage_overlay(draw, |stage, draw| draws.of(stage).push(draw));
        }
    }
}

fn draw_run(
    scene: &Scene,
    materials: &mut MaterialOverrides<'_>,
    styles: &SlotStyles<'_>,
    &PlacedRun { run, needs_bias, .. }: &PlacedRun<'_>,
    edges: &EdgeLines,
    ChunkDraws { draws, counts, .. }: &mut ChunkDraws,
) {
    counts.extra_work += edges.work(run);
    for (slots, style) in styles.split(run.slots.clone()) {
        counts.parts = counts.parts.saturating_add(run.parts_per_slot * slots.len() as u64);
        counts.triangles +=
            run.shown.iter().map(|mesh| (slots.len() * mesh.triangle_count()) as u64).sum::<u64>();
        let mut draw = draw_of(
            run,
            edges.source.as_ref().unwrap_or(&run.shown[0]),
            material_or_default(scene, run.material),
        );
        draw.slots = slots;
        let is_surface_drawn = materials.apply(&mut draw, style);
        let stage =
            if is_surface_drawn && draw.is_translucent() { Stage::AfterTranslucent } else { Stage::Lines };
        for (mesh, opacity) in edges.meshes() {
            let mut lines = draw_of(run, mesh, &materials.edge_material(style, opacity));
            lines.slots = draw.slots.clone();
            lines.vertex_colors = false;
            lines.occludes = false;
            lines.fades = !materials.mode().is_line_drawing();
            draws.push(((stage, needs_bias), lines));
        }
        if is_surface_drawn {
            for (mut draw, mesh) in std::iter::repeat_n(draw, run.shown.len()).zip(&run.shown) {
                if !Arc::ptr_eq(&draw.mesh, mesh) {
                    draw.mesh = mesh.clone();
                }
                stage_body(draw, |stage, draw| draws.push(((stage, false), draw)));
            }
        }
    }
}

impl<'a> ShownStandIn<'a> {
    pub(super) fn all(
        lists: &'a [StandIns],
        scene: &'a Scene,
        styles: &Styles,
        projection: &ViewProjection<'_>,
    ) -> Vec<Self> {
        let shown = |((stand_in, bias), hatched): ((&'a StandIn, f64), &'a Option<Arc<Mesh>>)| {
            let look = scene.look(&stand_in.instance).ok().filter(|look| look.visible)?;
            let body = scene.node(stand_in.instance.node()).ok()?.bodies().get(stand_in.body);
            let body_material =
                material_or_default(scene, look.material.or(body.and_then(|body| body.material())));
            Some(Self {
                stand_in,
                material: stand_in.material.as_ref().unwrap_or(body_material),
                hatched: hatched.as_ref(),
                style: styles.of(&stand_in.instance)?,
                to_view: projection.depth_bias(bias) * projection.world_to_view * stand_in.transform,
            })
        };
        lists
            .iter()
            .flat_map(|list| list.with_depth_bias().zip(list.hatched_meshes()))
            .filter_map(shown)
            .collect()
    }

    pub(super) fn draw(&self, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
        let to_view = self.to_view * DAffine3::from_translation(mesh.origin());
        let mut draw = Draw::new(mesh.clone(), material.clone(), IDENTITY_BLOCK.clone(), to_view);
        draw.mirrored = affine::mirrors(&to_view.matrix3);
        draw.clipped = false;
        draw
    }
}
