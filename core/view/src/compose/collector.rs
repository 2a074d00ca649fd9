//! Turns the runs in sight into draws.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{AlphaMode, Linework, Material, Mesh, Topology, affine};
use pleach_scene::blocks::{Run, Visitor};
use pleach_scene::explore::material_or_default;
use pleach_scene::{Scene, SceneError};

use super::marks::{Mark, Marks};
use super::palette::Palette;
use super::screen::IN_PLACE;
use super::{Composition, Depths, Optics};
use crate::reference::Aspect;
use crate::{Reference, StandIn, StandIns};

/// A translucent texture or vertex colour hides what is behind it wherever it is this opaque.
const SOLID: f32 = 0.998;

/// The draws of one scene or segment, by when they are drawn.
#[derive(Clone)]
pub(super) struct Draws {
    pub(super) opaque: Vec<Draw>,
    /// Soft lines, which translucent surfaces veil.
    pub(super) lines: Vec<Draw>,
    /// Each with the depth of its middle.
    pub(super) translucent: Vec<(f64, Draw)>,
    /// What goes over those: their own edges, and tints and lines that must stay clear.
    pub(super) coats: Vec<Draw>,
    pub(super) seen: Depths,
}

/// How much of the view's scene a frame draws.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) parts: u64,
    pub(crate) triangles: u64,
}

/// Collects from the view's scene.
pub(super) struct Collector<'a> {
    optics: &'a Optics<'a>,
    scene: &'a Scene,
    marks: Marks,
    palette: Palette<'a>,
    stand_ins: Vec<Standing<'a>>,
    /// References have a budget of their own, since a highlight may draw the whole scene again.
    referring: Visitor,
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
    ) -> Result<Self, SceneError> {
        let appearance = view.lens.appearance();
        let (layers, colors) = (appearance.layers(scene), appearance.colors(scene)?);
        let marks = Marks::new(scene, optics.frustum(), layers, colors.clone())?;
        let shown = |(stand_in, lift): (&'a StandIn, f64)| {
            let look = scene.look(&stand_in.instance).ok().filter(|look| look.visible)?;
            let body = scene.node(stand_in.instance.node()).ok()?.bodies().get(stand_in.body);
            let borrowed =
                material_or_default(scene, look.material.or(body.and_then(|body| body.material())));
            let (material, mark) =
                (stand_in.material.as_ref().unwrap_or(borrowed), marks.of(&stand_in.instance)?);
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
            stand_ins: view.lens.stand_ins.iter().flat_map(StandIns::lifted).filter_map(shown).collect(),
            marks,
            palette: Palette::new(view.display, view.background, colors),
            referring: Visitor::new(optics.frustum()),
            tally: Tally::default(),
        })
    }

    pub(super) fn scene(&mut self) -> Result<Draws, SceneError> {
        let (mut draws, layers) = (Draws::NONE, self.marks.layers.clone());
        let mut visitor = Visitor::new(self.optics.frustum());
        let Self { optics, scene, marks, palette, tally, .. } = self;
        let visit = |run: Run<'_>| {
            let whole = draw_of(optics, &run, run.mesh, material_or_default(scene, run.material));
            let depths = Depths::of(&run.aabb, &whole.to_view);
            let pixels = optics.pixels_across(run.size, &run.aabb, &whole.to_view, depths);
            draws.seen = draws.seen.union(depths);
            marks.split(&run, |slots, mark| {
                tally.parts += if run.is_first_body { slots.len() as u64 } else { 0 };
                tally.triangles += slots.len() as u64 * run.mesh.triangle_count() as u64;
                let mut draw = whole.clone();
                draw.slots = slots;
                draws.add_part(palette, draw, mark, depths, pixels);
            });
        };
        match layers.as_ref().and_then(|layers| layers.isolated.as_ref()) {
            Some(isolated) => visitor.visit_coverage(scene, &isolated.coverage, visit)?,
            None => visitor.visit_scene(scene, visit)?,
        }

        for standing @ &Standing { stand_in, material, mark, to_view } in &self.stand_ins {
            let (mut draw, depths) = (
                standing.draw(&stand_in.mesh, material),
                Depths::of(&stand_in.mesh.bounds().aabb(), &to_view),
            );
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

    pub(super) fn references(
        &mut self,
        references: &[Reference],
        draws: &mut Draws,
    ) -> Result<(), SceneError> {
        let Self { optics, scene, marks, stand_ins, referring, .. } = self;
        let mut add = |mut draw: Draw| {
            draw.vertex_colors = false;
            draw.occludes = draw.mesh.topology() == Topology::Triangles && !draw.is_translucent();
            if draw.occludes { draws.opaque.push(draw) } else { draws.coats.push(draw) }
        };
        for reference in references {
            for (coverage, aspect) in &reference.portions {
                let left = marks.layers.as_ref().and_then(|layers| layers.left_of(coverage));
                referring.visit_coverage(scene, left.as_deref().unwrap_or(coverage), |run| {
                    for (mesh, material) in reference.shown(aspect, run.mesh) {
                        let draw = draw_of(optics, &run, mesh, material);
                        draws.seen = draws.seen.union(Depths::of(&run.aabb, &draw.to_view));
                        add(draw);
                    }
                })?;
                let stand_ins = stand_ins.iter().filter(|_| !matches!(aspect, Aspect::Excerpt { .. }));
                for standing in stand_ins.filter(|each| coverage.covers(&each.stand_in.instance)) {
                    let shown = reference.shown(aspect, &standing.stand_in.mesh);
                    shown.for_each(|(mesh, material)| add(standing.draw(mesh, material)));
                }
            }
        }
        Ok(())
    }
}

impl Draws {
    const NONE: Self = Self {
        opaque: Vec::new(),
        lines: Vec::new(),
        translucent: Vec::new(),
        coats: Vec::new(),
        seen: Depths::NONE,
    };

    /// A segment's own nodes.
    pub(super) fn of_segment(optics: &Optics<'_>, scene: &Scene) -> Result<Self, SceneError> {
        let mut draws = Self::NONE;
        Visitor::new(optics.frustum()).visit_scene(scene, |run| {
            let mut draw = draw_of(optics, &run, run.mesh, material_or_default(scene, run.material));
            let depths = Depths::of(&run.aabb, &draw.to_view);
            (draw.clipped, draws.seen) = (false, draws.seen.union(depths));
            draws.add_own(draw, depths);
        })?;
        Ok(draws)
    }

    /// For one pass, with the translucent ones from back to front.
    pub(super) fn in_order(mut self) -> Vec<Draw> {
        self.translucent.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let translucent = self.translucent.into_iter().map(|(_, draw)| draw);
        self.opaque.into_iter().chain(self.lines).chain(translucent).chain(self.coats).collect()
    }

    /// Something of an augmentation's.
    fn add_own(&mut self, mut draw: Draw, depths: Depths) {
        draw.occludes = draw.mesh.topology() != Topology::Lines;
        if draw.occludes { self.add(draw, depths) } else { self.lines.push(draw) }
    }

    /// Some uses of one body, the largest of which is so many pixels across.
    fn add_part(
        &mut self,
        palette: &mut Palette<'_>,
        mut draw: Draw,
        mark: Mark,
        depths: Depths,
        pixels: f64,
    ) {
        let is_painted = palette.paint(&mut draw, mark);
        for linework in [Linework::Edges, Linework::Contours] {
            if let Some(ink) = palette.ink(linework, mark, pixels)
                && let Some(mesh) = linework.of(&draw.mesh)
            {
                let mut lines = draw.clone();
                (lines.mesh, lines.material, lines.vertex_colors, lines.occludes) =
                    (mesh.clone(), ink, false, false);
                if is_painted && draw.is_translucent() {
                    self.coats.push(lines)
                } else {
                    self.lines.push(lines)
                }
            }
        }
        if is_painted {
            self.add(draw, depths);
        }
    }

    fn add(&mut self, draw: Draw, depths: Depths) {
        if !draw.is_translucent() {
            return self.opaque.push(draw);
        }
        // Weighted blending would let what is behind show through the solid places of a decal.
        if draw.material.color.a >= 1.0 {
            let (mut solid, mut material) = (draw.clone(), Material::clone(&draw.material));
            material.alpha_mode = AlphaMode::Cutoff(SOLID);
            solid.material = Arc::new(material);
            self.opaque.push(solid);
        }
        self.translucent.push((depths.middle(), draw));
    }
}

fn draw_of(optics: &Optics<'_>, run: &Run<'_>, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
    let mut draw =
        Draw::new(mesh.clone(), material.clone(), run.block.clone(), optics.world_to_view * run.world);
    (draw.slots, draw.mirrored) = (run.slots.clone(), run.mirrored);
    draw
}

impl Standing<'_> {
    fn draw(&self, mesh: &Arc<Mesh>, material: &Arc<Material>) -> Draw {
        let to_view = self.to_view * DAffine3::from_translation(mesh.origin());
        let mut draw = Draw::new(mesh.clone(), material.clone(), IN_PLACE.clone(), to_view);
        (draw.mirrored, draw.clipped) = (affine::mirrors(&to_view.matrix3), false);
        draw
    }
}
