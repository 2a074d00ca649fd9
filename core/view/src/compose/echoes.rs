//! Draws instances of the scene again, for highlights.

use pleach_frame::{Draw, Outline};
use pleach_geometry::{Fetcher, Topology};
use pleach_scene::SceneError;
use pleach_scene::batching::{Occlusion, Reach};
use smallvec::SmallVec;

use super::bundles::{ChunkDraws, Purpose};
use super::collector::Collector;
use super::draw_lists::{DrawLists, Stage, draw_of};
use super::occlusion::reach_of_line;
use super::placer::PlacedRun;
use crate::augmentation::{Echo, EchoKind};
use crate::display::{is_too_thin_for_lines, work_of_lines};

impl Collector<'_> {
    /// Adds the echoes to `all`, and those that the scene may not hide to `unoccluded`. Returns the outlines, each with its
    /// echo.
    pub(super) fn add_echoes<'e>(
        &mut self,
        echoes: &'e [Echo],
        mut all: Option<&mut DrawLists>,
        mut unoccluded: Option<&mut DrawLists>,
    ) -> Result<Vec<(Outline, &'e Echo)>, SceneError> {
        let Self { scene, lod, styles, stand_ins, occlusion, placer, echo_culler, stats, .. } = self;
        let fetcher = placer.fetcher;
        let mut outlines = Vec::new();
        for echo in echoes {
            let materials = [Some(&echo.material), echo.edges.as_ref()];
            materials.iter().flatten().try_for_each(|material| material.validate())?;
            let numbers = materials.map(|material| Some(placer.cache.number_of(material?)));
            let widest = materials
                .iter()
                .flatten()
                .map(|each| each.line_width.max(each.point_size))
                .fold(0.0, f32::max);
            let reach = Reach { pixels: reach_of_line(widest), has_strokes: true };
            for (ranges, kind) in &echo.batches {
                let isolated = styles.filter.as_ref().and_then(|filter| filter.isolated_part_of(ranges));
                echo_culler.visit_instances(scene, isolated.as_deref().unwrap_or(ranges), |chunk| {
                    let is_hidden = unoccluded.is_some()
                        && occlusion.is_some_and(|Occlusion { buffer, .. }| {
                            buffer.hides(&chunk.aabb(), &(buffer.world_to_view() * *chunk.world()), reach)
                        });
                    let lists = [all.as_deref_mut(), unoccluded.as_deref_mut().filter(|_| !is_hidden)];
                    let mut lists = SmallVec::<[_; 2]>::from_iter(lists.into_iter().flatten());
                    if lists.is_empty() {
                        return Ok(());
                    }
                    let before = chunk.cost().work;
                    let counts = placer.place(
                        chunk,
                        Purpose::Echo(kind.key(), numbers, echo.tint_in_outline.is_some()),
                        &mut lists,
                        |placed, draws| {
                            echo_run(echo, kind, &placed, lod.error, fetcher, draws);
                        },
                    )?;
                    lod.spend(stats, (chunk.cost().work - before + counts.extra_work) * lists.len() as u64)
                })?;
                if matches!(kind, EchoKind::Submesh { .. }) {
                    continue;
                }
                for shown in stand_ins.iter().filter(|each| ranges.covers(&each.stand_in.instance)) {
                    let mesh = &shown.stand_in.mesh;
                    let itself = echo.repainting(kind, mesh.topology()).map(|material| (mesh, material));
                    for (mesh, material) in itself.into_iter().chain(echo.derived(kind, mesh, fetcher)) {
                        let (stage, draw) = staged(echo, shown.draw(mesh, material));
                        for list in [all.as_deref_mut(), unoccluded.as_deref_mut()].into_iter().flatten() {
                            list.of(stage).push(draw.clone());
                        }
                    }
                }
            }
            let lists = [all.as_deref_mut(), unoccluded.as_deref_mut()];
            let [all, unoccluded] = lists.map(|list| Some(std::mem::take(list?.of(Stage::Outlined))));
            if let Some((tint, draws)) =
                echo.tint_in_outline.zip(all.or(unoccluded).filter(|draws| !draws.is_empty()))
            {
                let outline =
                    Outline::new(draws, echo.material.color.with_alpha(tint), echo.material.line_width);
                outlines.push((outline, echo));
            }
        }
        Ok(outlines)
    }
}

fn echo_run(
    echo: &Echo,
    kind: &EchoKind,
    &PlacedRun { run, fine, scale, needs_bias }: &PlacedRun<'_>,
    error: f64,
    fetcher: &Fetcher,
    ChunkDraws { draws, counts, .. }: &mut ChunkDraws,
) {
    let mut add = |draw: Draw, is_biased: bool| {
        let (stage, draw) = staged(echo, draw);
        draws.push(((stage, is_biased), draw));
    };
    if let Some(material) = echo.repainting(kind, run.shown[0].topology()) {
        run.shown.iter().for_each(|mesh| add(draw_of(run, mesh, material), needs_bias && run.is_impostors()));
    }
    // A tint is enough for a part that is hardly wider than the frame's error.
    let is_tinted = matches!(kind, EchoKind::Whole);
    if !echo.derives(kind)
        || !run.has_edges
        || run.is_impostors()
        || (is_tinted && is_too_thin_for_lines(run, scale, error))
    {
        return;
    }
    let Some(source) = fetcher.mesh(&run.mesh) else { return };
    let refined = fine.and_then(|fine| kind.refined(fine));
    for (mesh, material) in echo.derived(refined.as_ref().unwrap_or(kind), &source, fetcher) {
        counts.extra_work += work_of_lines(mesh, run);
        let mut draw = draw_of(run, mesh, material);
        draw.block = run.body_block.clone();
        add(draw, needs_bias);
    }
}

fn staged(echo: &Echo, mut draw: Draw) -> (Stage, Draw) {
    draw.vertex_colors = false;
    let is_surface = draw.mesh.topology() == Topology::Triangles || draw.mesh.speck_sides().is_some();
    if is_surface && echo.tint_in_outline.is_some() {
        return (Stage::Outlined, draw);
    }
    draw.occludes = draw.mesh.topology() == Topology::Triangles && !draw.is_translucent();
    (if draw.occludes { Stage::Unshaded } else { Stage::AfterTranslucent }, draw)
}
