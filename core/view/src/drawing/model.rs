//! Draws the parts that a view shows, with the caps of its sections.

use std::ops::ControlFlow;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::threads;
use pleach_scene::{Instance, SceneError};

use super::curves::{Curve, curves_of, hatch_of, lines_of};
use super::merge::Merger;
use super::page::{Item, Pen};
use super::visibility::{Sight, Support, Visibility};
use crate::error::ViewError;

const MAX_PARTS: usize = 50_000;
/// The curves of so many parts are held at a time.
const PARTS_AT_ONCE: usize = 256;

pub(super) fn draw(sight: &Sight<'_>, has_hidden_lines: bool) -> Result<Vec<Item>, ViewError> {
    let Sight { scene, lens, to_page, .. } = *sight;
    let filter = lens.instance_filter(scene);
    let is_drawn =
        |instance: &Instance| filter.as_ref().is_none_or(|filter| filter.shows_unghosted(instance));
    let mut parts = Vec::<(Instance, DAffine3)>::new();
    scene.parts_within(lens.clip_planes(), |part| {
        parts.extend(
            Some((part.instance(), part.world_transform())).filter(|(instance, _)| is_drawn(instance)),
        );
        if parts.len() > MAX_PARTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if parts.len() > MAX_PARTS {
        return Err(SceneError::OverBudget { what: "a drawing of more than 50,000 parts" }.into());
    }

    let mut merger = Merger::default();
    let mut add = |curves: Vec<(Option<&Instance>, Curve)>| {
        let split = |(part, curve): &(Option<&Instance>, Curve)| {
            let is_hatch = curve.pen == Pen::Hatch;
            let support =
                part.map(|instance| Support { instance, faces: curve.faces, reach: curve.reach, is_hatch });
            sight.split(&curve.points, support, part.is_some() && !is_hatch)
        };
        let pieces = threads::try_map(&curves, split)?;
        for ((_, curve), pieces) in curves.iter().zip(pieces) {
            for (visibility, points) in pieces {
                match visibility {
                    Visibility::Visible => merger.add(curve.pen, points, curve.ellipse),
                    Visibility::Hidden if has_hidden_lines && curve.pen == Pen::Visible => {
                        merger.add(Pen::Hidden, points, curve.ellipse)
                    }
                    _ => {}
                }
            }
        }
        Ok::<_, ViewError>(())
    };
    for some in parts.chunks(PARTS_AT_ONCE) {
        let of_part = |(part, world): &(Instance, DAffine3)| {
            let mut curves = Vec::new();
            for (body, _) in scene.node(part.node())?.visible_bodies() {
                curves.extend(curves_of(&*scene.load_mesh(part.node(), body)?, &(to_page * *world)));
            }
            Ok(curves)
        };
        let curves = threads::try_map::<_, _, SceneError>(some, of_part)?;
        add(some
            .iter()
            .zip(curves)
            .flat_map(|((part, _), own)| own.into_iter().map(move |curve| (Some(part), curve)))
            .collect())?;
    }
    let stand_ins = lens.stand_ins.iter().flat_map(|list| list.as_slice());
    let curves =
        stand_ins.filter(|own| lens.shows(scene, &own.instance) && is_drawn(&own.instance)).flat_map(|own| {
            let to_page = to_page * own.transform;
            let hatching =
                own.hatch.map(|hatch| hatch_of(&own.mesh, hatch, &to_page, sight.area())).unwrap_or_default();
            let outline = lines_of(&own.mesh, &to_page, Pen::Visible).into_iter().map(|curve| (None, curve));
            outline.chain(hatching.into_iter().map(|curve| (Some(&own.instance), curve)))
        });
    add(curves.collect())?;
    Ok(merger.finish())
}
