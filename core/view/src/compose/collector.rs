//! Turns the runs in sight into draws.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh, Topology, affine};
use pleach_scene::batching::{Culler, Run};
use pleach_scene::materials::material_or_default;
use pleach_scene::{Scene, SceneError};

use super::Composition;
use super::appearance::{Mark, Marks};
use super::draw_lists::{Draws, draw_of};
use super::materials::Palette;
use super::screen::IN_PLACE;
use crate::appearance::{StandIn, StandIns};
use crate::augmentation::{Aspect, Echo};
use crate::camera::{Depths, Optics};
use crate::display::Inking;
use crate::lod::{Fineness, Tally, visit_shown};

/// Collects from the view's scene.
pub(super) struct Collector<'a> {
    optics: &'a Optics<'a>,
    scene: &'a Scene,
    fineness: &'a Fineness,
    marks: Marks,
    palette: Palette<'a>,
    stand_ins: Vec<Standing<'a>>,
    /// Echoes have a budget of their own, since a highlight may draw the whole scene again.
    echoing: Culler,
    pub(super) tally: Tally,
}

/// A stand-in whose instance is shown.
struct Standing<'a> {
    stand_in: &'a StandIn,
    /// Its own, or that of its body.
    material: &'a Arc<Material>,
    mark: Mark,
    to_view: DAffine3,
}

impl<'a> Collector<'a> {
    pub(super) fn new(
        view: &Composition<'a>,
        optics: &'a Optics<'a>,
        scene: &'a Scene,
        fineness: &'a Fineness,
    ) -> Result<Self, SceneError> {
        let appearance = view.lens.appearance();
        let layers = appearance.layers(scene);
        let colors = appearance.colors(scene)?;
        let marks = Marks::new(scene, || fineness.visitor(optics), layers, colors.clone())?;
        let shown = |(stand_in, lift): (&'a StandIn, f64)| {
            let look = scene.look(&stand_in.instance).ok().filter(|look| look.visible)?;
            let body = scene.node(stand_in.instance.node()).ok()?.bodies().get(stand_in.body);
            let borrowed =
                material_or_default(scene, look.material.or(body.and_then(|body| body.material())));
            let material = stand_in.material.as_ref().unwrap_or(borrowed);
            let mark = marks.of(&stand_in.instance)?;
            Some(Standing {
                stand_in,
                material,
                mark,
                to_view: optics.lift(lift) * optics.world_to_view * stand_in.transform,
            })
        };
        Ok(Self {
            optics,
            scene,
            fineness,
            stand_ins: view.lens.stand_ins.iter().flat_map(StandIns::lifted).filter_map(shown).collect(),
            marks,
            palette: Palette::new(view.display, view.background, colors),
            echoing: fineness.visitor(optics),
            tally: Tally { error: fineness.error, ..Tally::default() },
        })
    }

    pub(super) fn scene(&mut self) -> Result<Draws, SceneError> {
        let mut draws = Draws::NONE;
        let layers = self.marks.layers.clone();
        let mut visitor = self.fineness.visitor(self.optics);
        let scene = self.scene;
        let visit = |run: Run<'_>| self.add_run(&run, &mut draws);
        visit_shown(&mut visitor, scene, layers.as_deref(), visit)?;
        self.tally.work += visitor.cost().work;

        for standing @ &Standing { stand_in, material, mark, to_view } in &self.stand_ins {
            let mut draw = standing.draw(&stand_in.mesh, material);
            let depths = Depths::of(&stand_in.mesh.bounds().aabb(), &to_view);
            draws.seen = draws.seen.union(depths);
            match stand_in.material {
                Some(_) if !mark.is_ghost => {}
                None if stand_in.mesh.topology() == Topology::Lines => {
                    draw.material = self.palette.edge_ink(mark, 4)
                }
                _ if self.palette.paint(&mut draw, mark) => {}
                _ => continue,
            }
            draws.add_own(draw, depths);
        }
        Ok(draws)
    }

    fn add_run(&mut self, run: &Run<'_>, draws: &mut Draws) {
        let Self { optics, scene, fineness, marks, palette, tally, .. } = self;
        let to_view = optics.world_to_view * run.world;
        let material = material_or_default(scene, run.material);
        let depths = Depths::of(&run.aabb, &to_view);
        draws.seen = draws.seen.union(depths);
        let inking = Inking::of(run, optics, palette.mode(), fineness.error);
        tally.work += inking.work(run);
        marks.split(run, |slots, mark| {
            tally.parts = tally.parts.saturating_add(run.parts_per_slot * slots.len() as u64);
            tally.triangles +=
                run.shown.iter().map(|mesh| (slots.len() * mesh.triangle_count()) as u64).sum::<u64>();
            let mut draw = draw_of(optics, run, run.whole(), material);
            draw.slots = slots;
            let is_painted = palette.paint(&mut draw, mark);
            for mesh in inking.meshes() {
                let mut lines = draw.clone();
                let ink = palette.edge_ink(mark, inking.quarters);
                lines.mesh = mesh.clone();
                lines.material = ink;
                lines.vertex_colors = false;
                lines.occludes = false;
                lines.to_view = over_surface(optics, run, fineness.error) * lines.to_view;
                if is_painted && draw.is_translucent() {
                    draws.coats.push(lines)
                } else {
                    draws.lines.push(lines)
                }
            }
            if is_painted {
                shown_for(run, draw).for_each(|draw| draws.add(draw, depths));
            }
        });
    }

    pub(super) fn echoes(&mut self, echoes: &[Echo], draws: &mut Draws) -> Result<(), SceneError> {
        let Self { optics, scene, fineness, marks, stand_ins, echoing, .. } = self;
        let mut add = |mut draw: Draw| {
            draw.vertex_colors = false;
            draw.occludes = draw.mesh.topology() == Topology::Triangles && !draw.is_translucent();
            if draw.occludes { draws.opaque.push(draw) } else { draws.coats.push(draw) }
        };
        for echo in echoes {
            [&echo.material].into_iter().chain(&echo.edges).try_for_each(|each| each.validate())?;
            for (coverage, aspect) in &echo.portions {
                let left = marks.layers.as_ref().and_then(|layers| layers.left_of(coverage));
                echoing.visit_instances(scene, left.as_deref().unwrap_or(coverage), |run| {
                    for (mesh, material) in
                        echo.shown(aspect, if run.is_impostors() { run.shown[0] } else { run.mesh })
                    {
                        let mut draw = draw_of(optics, &run, mesh, material);
                        draws.seen = draws.seen.union(Depths::of(&run.aabb, &draw.to_view));
                        if Arc::ptr_eq(mesh, run.mesh) {
                            shown_for(&run, draw).for_each(&mut add);
                        } else {
                            draw.to_view = over_surface(optics, &run, fineness.error) * draw.to_view;
                            add(draw);
                        }
                    }
                })?;
                let stand_ins = stand_ins.iter().filter(|_| !matches!(aspect, Aspect::Excerpt { .. }));
                for standing in stand_ins.filter(|each| coverage.covers(&each.stand_in.instance)) {
                    let shown = echo.shown(aspect, &standing.stand_in.mesh);
                    shown.for_each(|(mesh, material)| add(standing.draw(mesh, material)));
                }
            }
        }
        Ok(())
    }
}

/// The draw, with each mesh that is shown for its run in turn.
fn shown_for<'a>(run: &'a Run<'_>, draw: Draw) -> impl Iterator<Item = Draw> + 'a {
    std::iter::repeat_n(draw, run.shown.len()).zip(&run.shown).map(|(mut draw, &mesh)| {
        if !Arc::ptr_eq(&draw.mesh, mesh) {
            draw.mesh = mesh.clone();
        }
        draw
    })
}

/// What keeps something that lies on the exact mesh from sinking into the one that is shown.
fn over_surface(optics: &Optics<'_>, run: &Run<'_>, error: f64) -> DAffine3 {
    if run.is_exact() { DAffine3::IDENTITY } else { optics.lift(error) }
}

impl Standing<'_> {
    fn draw(&self, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
        let to_view = self.to_view * DAffine3::from_translation(mesh.origin());
        let mut draw = Draw::new(mesh.clone(), material.clone(), IN_PLACE.clone(), to_view);
        draw.mirrored = affine::mirrors(&to_view.matrix3);
        draw.clipped = false;
        draw
    }
}
