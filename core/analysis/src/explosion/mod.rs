//! Finds the steps of an exploded view. Each group is planned once, for all its uses.

mod blocking;
mod piece;
mod plan;

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_scene::{ExplodeMove, ExplodeStep, Explosion, Instance, NodeId, Scene, SceneError, Subset};
use rustc_hash::FxHashMap;

use piece::Piece;
use plan::Plan;

const MAX_INSTANCES: u64 = 1 << 20;
/// Rays are cast for the children of groups up to this size, and for so many children in all.
const MAX_PROBED_IN_GROUP: usize = 400;
const MAX_PROBED: usize = 2000;

struct Planner<'a> {
    scene: &'a Scene,
    pieces: FxHashMap<NodeId, Option<Arc<Piece>>>,
    plans: FxHashMap<NodeId, Plan>,
    probed: usize,
}

/// The steps that take the instance apart, for an exploded view. Hidden parts, construction geometry and annotations
/// stay where they are.
///
/// Subassemblies part before their parts. In each, the largest piece stays, and the others leave from the outside in, each
/// on its least blocked way. A round part leaves along its axis. At the end, the boxes of no two parts overlap.
///
/// A group of more than 400 children is only spread from its middle, and so is any after the first 2,000 children in all.
/// Their boxes may overlap. More than about a million instances are refused.
#[doc(alias = "exploded view")]
pub fn explode(scene: &Scene, assembly: &Instance) -> Result<Explosion, SceneError> {
    if scene.counts(assembly.node())?.instances > MAX_INSTANCES {
        return Err(SceneError::OverBudget { what: "an explosion" });
    }
    let mut planner = Planner { scene, pieces: FxHashMap::default(), plans: FxHashMap::default(), probed: 0 };
    // Children come before their parents.
    let mut pending = vec![(assembly.clone(), false)];
    while let Some((instance, is_ready)) = pending.pop() {
        if is_ready {
            let piece = planner.plan(&instance)?;
            planner.pieces.insert(instance.node(), piece.map(Arc::new));
        } else if !planner.pieces.contains_key(&instance.node()) {
            let children = planner.children(&instance)?;
            pending.push((instance, true));
            pending.extend(children.into_iter().map(|child| (child, false)));
        }
    }
    planner.steps(assembly)
}

impl Planner<'_> {
    fn children(&self, group: &Instance) -> Result<Vec<Instance>, SceneError> {
        let is_shown = |child: &Instance| {
            let link = child.link().and_then(|link| self.scene.link(link).ok());
            link.is_some_and(|link| link.look().visible && Subset::MODEL.contains(link))
        };
        Ok(self.scene.child_instances(group)?.filter(is_shown).collect())
    }

    fn plan(&mut self, instance: &Instance) -> Result<Option<Piece>, SceneError> {
        let scene = self.scene;
        if scene.bounds(instance.node())?.is_empty() {
            return Ok(None);
        } else if scene.node(instance.node())?.is_part() {
            return Piece::of_part(scene, instance.node(), self.probed < MAX_PROBED).map(Some);
        }
        let (mut children, mut pieces) = (Vec::new(), Vec::new());
        for child in self.children(instance)? {
            if let Some((link, piece)) = child.link().zip(self.pieces[&child.node()].as_ref()) {
                pieces.push((Arc::clone(piece), scene.link(link)?.transform()));
                children.push(child);
            }
        }
        let is_probed = children.len() <= MAX_PROBED_IN_GROUP && self.probed < MAX_PROBED;
        let pieces =
            Vec::from_iter(pieces.iter().map(|(piece, transform)| piece.transformed(transform, is_probed)));
        let plan = if is_probed && children.len() > 1 {
            self.probed += children.len();
            Plan::of_ways_out(&pieces, &blocking::ways_out(scene, instance, &children, &pieces)?)
        } else {
            Plan::radial(&pieces)
        };
        let piece = Piece::of_group(&pieces, &plan.offsets);
        self.plans.insert(instance.node(), plan);
        Ok(piece)
    }

    fn steps(&self, assembly: &Instance) -> Result<Explosion, SceneError> {
        // By the number of groups above that part, and then by the wave.
        let mut steps = BTreeMap::<(usize, usize), ExplodeStep>::new();
        let mut pending = vec![(assembly.clone(), 0)];
        while let Some((group, level)) = pending.pop() {
            let Some(plan) = self.plans.get(&group.node()) else { continue };
            let mut children = self.children(&group)?;
            children.retain(|child| self.pieces[&child.node()].is_some());
            let world = self.scene.world_transform(&group)?;
            for own in &plan.moves {
                let step = steps.entry((level, own.wave)).or_default();
                let moved = step
                    .moves
                    .push_mut(ExplodeMove::new(children[own.piece].clone(), world.matrix3 * own.translation));
                moved.riders.extend(own.riders.iter().map(|&rider| children[rider].clone()));
            }
            pending.extend(
                children.into_iter().rev().map(|child| (child, level + usize::from(!plan.moves.is_empty()))),
            );
        }
        Ok(Explosion::new(steps.into_values()))
    }
}
