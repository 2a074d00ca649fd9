//! Turns the runs that survive culling into draws.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh, Topology, affine};
use pleach_scene::batching::{Culler, Run};
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use super::Composition;
use super::appearance::{InstanceStyle, StyleRanges};
use super::draw_lists::{DrawLists, draw_of};
use super::materials::MaterialOverrides;
use super::screen::IDENTITY_BLOCK;
use crate::appearance::{FineMesh, FineMeshes, StandIn, StandIns};
use crate::augmentation::{Echo, EchoKind};
use crate::camera::{DepthRange, ViewProjection};
use crate::display::EdgeLines;
use crate::lod::{CoarseMeshes, FrameStats, LodLevel, cull_shown};

/// Collects the draws of the view's scene, its proxy geometry and its highlights.
pub(super) struct Collector<'a> {
    projection: &'a ViewProjection<'a>,
    scene: &'a Scene,
    lod: &'a LodLevel,
    styles: StyleRanges,
    materials: MaterialOverrides<'a>,
    stand_ins: Vec<ShownStandIn<'a>>,
    /// Echoes have a budget of their own, since a highlight may draw the whole scene again.
    echo_culler: Culler,
    fine_meshes: &'a FineMeshes,
    pub(super) too_coarse: CoarseMeshes,
    pub(super) stats: FrameStats,
}

/// A stand-in whose instance is shown.
struct ShownStandIn<'a> {
    stand_in: &'a StandIn,
    /// The stand-in's own material, or that of its body.
    material: &'a Arc<Material>,
    style: InstanceStyle,
    to_view: DAffine3,
}

impl<'a> Collector<'a> {
    pub(super) fn new(
        view: &Composition<'a>,
        projection: &'a ViewProjection<'a>,
        scene: &'a Scene,
        lod: &'a LodLevel,
    ) -> Result<Self, SceneError> {
        let appearance = view.lens.appearance();
        let filter = appearance.instance_filter(scene);
        let colors = appearance.colors(scene)?;
        let styles = StyleRanges::new(scene, || lod.culler(projection), filter, colors.clone())?;
        let shown = |(stand_in, bias): (&'a StandIn, f64)| {
            let look = scene.look(&stand_in.instance).ok().filter(|look| look.visible)?;
            let body = scene.node(stand_in.instance.node()).ok()?.bodies().get(stand_in.body);
            let body_material =
                material_or_default(scene, look.material.or(body.and_then(|body| body.material())));
            let material = stand_in.material.as_ref().unwrap_or(body_material);
            let style = styles.of(&stand_in.instance)?;
            Some(ShownStandIn {
                stand_in,
                material,
                style,
                to_view: projection.depth_bias(bias) * projection.world_to_view * stand_in.transform,
            })
        };
        Ok(Self {
            projection,
            scene,
            lod,
            stand_ins: view
                .lens
                .stand_ins
                .iter()
                .flat_map(StandIns::with_depth_bias)
                .filter_map(shown)
                .collect(),
            styles,
            materials: MaterialOverrides::new(view.display, view.background, colors),
            echo_culler: lod.culler(projection),
            fine_meshes: &view.lens.fine_meshes,
            too_coarse: CoarseMeshes::default(),
            stats: FrameStats { error: lod.error, ..FrameStats::default() },
        })
    }

    pub(super) fn scene(&mut self) -> Result<DrawLists, SceneError> {
        let mut draws = DrawLists::EMPTY;
        let filter = self.styles.filter.clone();
        let mut culler = self.lod.culler(self.projection);
        let Self { projection, scene, lod, fine_meshes, .. } = *self;
        let mut too_coarse = CoarseMeshes::default();
        cull_shown(&mut culler, scene, filter.as_deref(), |run| {
            fine_meshes.split(&run, projection, lod.error, &mut too_coarse, |run, fine| {
                self.stats.work +=
                    fine.map_or(0, |_| (run.surface.triangle_count() * run.slots.len()) as u64);
                self.add_run(run, &mut draws);
            });
        })?;
        self.too_coarse = too_coarse;
        self.stats.work += culler.cost().work;

        for shown @ &ShownStandIn { stand_in, material, style, to_view } in &self.stand_ins {
            let mut draw = shown.draw(&stand_in.mesh, material);
            let depths = DepthRange::of(&stand_in.mesh.bounds().aabb(), &to_view);
            draws.depth_range = draws.depth_range.union(depths);
            match stand_in.material {
                Some(_) if !style.is_ghost => {}
                None if stand_in.mesh.topology() == Topology::Lines => {
                    draw.material = self.materials.edge_material(style, 4)
                }
                _ if self.materials.apply(&mut draw, style) => {}
                _ => continue,
            }
            draws.add_overlay(draw, depths);
        }
        Ok(draws)
    }

    fn add_run(&mut self, run: &Run<'_>, draws: &mut DrawLists) {
        let Self { projection, scene, lod, styles, materials, stats, .. } = self;
        let to_view = projection.world_to_view * run.world;
        let material = material_or_default(scene, run.material);
        let depths = DepthRange::of(&run.aabb, &to_view);
        draws.depth_range = draws.depth_range.union(depths);
        let edges = EdgeLines::of(run, projection, materials.mode(), lod.error);
        stats.work += edges.work(run);
        styles.split(run, |slots, style| {
            stats.parts = stats.parts.saturating_add(run.parts_per_slot * slots.len() as u64);
            stats.triangles +=
                run.shown.iter().map(|mesh| (slots.len() * mesh.triangle_count()) as u64).sum::<u64>();
            let mut draw = draw_of(projection, run, run.whole(), material);
            draw.slots = slots;
            let is_surface_drawn = materials.apply(&mut draw, style);
            for mesh in edges.meshes() {
                let mut lines = draw.clone();
                let line_material = materials.edge_material(style, edges.opacity_quarters);
                lines.mesh = mesh.clone();
                lines.material = line_material;
                lines.vertex_colors = false;
                lines.occludes = false;
                lines.to_view = surface_bias(projection, run, lod.error) * lines.to_view;
                if is_surface_drawn && draw.is_translucent() {
                    draws.after_translucent.push(lines)
                } else {
                    draws.lines.push(lines)
                }
            }
            if is_surface_drawn {
                for draw in lod_draws(run, draw) {
                    draws.add(draw, depths);
                }
            }
        });
    }

    pub(super) fn echoes(&mut self, echoes: &[Echo], draws: &mut DrawLists) -> Result<(), SceneError> {
        let Self { projection, scene, lod, styles, stand_ins, echo_culler, fine_meshes, too_coarse, .. } =
            self;
        let mut add = |mut draw: Draw| {
            draw.vertex_colors = false;
            draw.occludes = draw.mesh.topology() == Topology::Triangles && !draw.is_translucent();
            if draw.occludes { draws.opaque.push(draw) } else { draws.after_translucent.push(draw) }
        };
        for echo in echoes {
            echo.material.validate()?;
            if let Some(edges) = &echo.edges {
                edges.validate()?;
            }
            for (ranges, kind) in &echo.batches {
                let isolated = styles.filter.as_ref().and_then(|filter| filter.isolated_part_of(ranges));
                let mut add_run = |run: &Run<'_>, fine: Option<&FineMesh>| {
                    let refined = fine.and_then(|fine| kind.refined(fine));
                    let source = if run.is_impostors() { run.shown[0] } else { run.mesh };
                    for (mesh, material) in echo.shown(refined.as_ref().unwrap_or(kind), source) {
                        let mut draw = draw_of(projection, run, mesh, material);
                        draws.depth_range = draws.depth_range.union(DepthRange::of(&run.aabb, &draw.to_view));
                        if Arc::ptr_eq(mesh, run.mesh) {
                            for draw in lod_draws(run, draw) {
                                add(draw);
                            }
                        } else if run.has_edges || run.is_impostors() {
                            draw.to_view = surface_bias(projection, run, lod.error) * draw.to_view;
                            add(draw);
                        }
                    }
                };
                echo_culler.visit_instances(scene, isolated.as_deref().unwrap_or(ranges), |run| {
                    fine_meshes.split(&run, projection, lod.error, too_coarse, &mut add_run);
                })?;
                if matches!(kind, EchoKind::Submesh { .. }) {
                    continue;
                }
                for shown in stand_ins.iter().filter(|each| ranges.covers(&each.stand_in.instance)) {
                    for (mesh, material) in echo.shown(kind, &shown.stand_in.mesh) {
                        add(shown.draw(mesh, material));
                    }
                }
            }
        }
        Ok(())
    }
}

/// One copy of the draw for each mesh that the run shows at its level of detail.
fn lod_draws<'a>(run: &'a Run<'_>, draw: Draw) -> impl Iterator<Item = Draw> + 'a {
    std::iter::repeat_n(draw, run.shown.len()).zip(&run.shown).map(|(mut draw, &mesh)| {
        if !Arc::ptr_eq(&draw.mesh, mesh) {
            draw.mesh = mesh.clone();
        }
        draw
    })
}

/// A depth bias that keeps lines and faces of the exact mesh from sinking into the LOD mesh.
fn surface_bias(projection: &ViewProjection<'_>, run: &Run<'_>, error: f64) -> DAffine3 {
    // The other face groups of a body may be simplified even if the first is not.
    if error == 0.0 || (run.is_exact() && Arc::ptr_eq(run.surface, run.mesh)) {
        DAffine3::IDENTITY
    } else {
        projection.depth_bias(error)
    }
}

impl ShownStandIn<'_> {
    fn draw(&self, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
        let to_view = self.to_view * DAffine3::from_translation(mesh.origin());
        let mut draw = Draw::new(mesh.clone(), material.clone(), IDENTITY_BLOCK.clone(), to_view);
        draw.mirrored = affine::mirrors(&to_view.matrix3);
        draw.clipped = false;
        draw
    }
}
