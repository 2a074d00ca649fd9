use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Block, Frustum, Mesh, affine};

use super::Coverage;
use super::flatten::{Batch, Flat};
use super::layout::Group;
use crate::budget::Budget;
use crate::graph::{Graph, LinkEntry, NodeKey};
use crate::{MaterialId, Scene, SceneError};

/// Slots of a block that show one mesh in one material.
#[derive(Debug)]
pub struct Run<'a> {
    /// The mesh.
    pub mesh: &'a Arc<Mesh>,
    /// The material that wins, or `None` for the default.
    pub material: Option<MaterialId>,
    /// The block, whose transforms take the mesh's offsets into the run's space.
    pub block: &'a Arc<Block>,
    /// The slots.
    pub slots: Range<u32>,
    /// From the run's space to the world.
    pub world: DAffine3,
    /// A box around the placed meshes, in the run's space.
    pub aabb: Aabb,
    /// Whether the block's transforms and `world` together mirror.
    pub mirrored: bool,
}

/// Finds the runs that a frustum may see. Everything that one visitor finds comes out of one budget.
#[derive(Debug)]
pub struct Visitor {
    frustum: Frustum,
    budget: Budget,
}

/// One instance of a group that is drawn from its own blocks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Host {
    pub(super) node: NodeKey,
    world: DAffine3,
    assigned: Option<MaterialId>,
}

impl Host {
    pub(super) fn root(graph: &Graph) -> Self {
        Self { node: graph.root, world: DAffine3::IDENTITY, assigned: None }
    }

    pub(super) fn nested(&self, link: &LinkEntry) -> Self {
        let (world, assigned) = (self.world * link.link.transform, link.link.material.or(self.assigned));
        Self { node: link.child, world, assigned }
    }
}

impl Visitor {
    /// A visitor for a frustum in the world.
    pub fn new(frustum: Frustum) -> Self {
        Self { frustum, budget: Budget::new("one frame") }
    }

    /// Visits the runs of all that is visible in the scene.
    pub fn visit_scene<'a>(
        &mut self,
        scene: &'a Scene,
        mut visit: impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        scene.bounds(scene.root())?;
        self.visit_hosts(&scene.graph, vec![Host::root(&scene.graph)], &mut visit)
    }

    /// Visits the runs of all that is visible in the covered instances. They lie in the scene's own blocks.
    pub fn visit_coverage<'a>(
        &mut self,
        scene: &'a Scene,
        coverage: &Coverage,
        mut visit: impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        let resolved = coverage.resolve(scene);
        for part in &resolved.parts {
            let Some(group) = Group::of(&scene.graph, part.host.node) else { continue };
            let frustum = self.frustum.inside(&part.host.world);
            if !frustum.may_see(group.aabb(part.chunk)) {
                continue;
            }
            self.budget.spend(group.slots(part.chunk), Budget::INSTANCE)?;
            let flat = group.flat(part.chunk);
            for (batch, slots) in part.runs(flat) {
                let batch = &flat.batches[*batch];
                if frustum.may_see(&batch.aabb) {
                    visit(self.run(&part.host, flat, batch, slots.clone())?);
                }
            }
        }
        self.visit_hosts(&scene.graph, resolved.wholes.clone(), &mut visit)
    }

    fn visit_hosts<'a>(
        &mut self,
        graph: &'a Graph,
        mut pending: Vec<Host>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        while let Some(host) = pending.pop() {
            let Some(group) = Group::of(graph, host.node) else { continue };
            self.budget.spend(group.chunk_count(), Budget::INSTANCE)?;
            let frustum = self.frustum.inside(&host.world);
            for chunk in (0..group.chunk_count()).filter(|&chunk| frustum.may_see(group.aabb(chunk))) {
                self.budget.spend(group.slots(chunk), Budget::INSTANCE)?;
                let flat = group.flat(chunk);
                for batch in flat.batches.iter().filter(|batch| frustum.may_see(&batch.aabb)) {
                    visit(self.run(&host, flat, batch, batch.slots.clone())?);
                }
                pending.extend(flat.nested.iter().map(|&link| host.nested(&graph.links[link])));
            }
        }
        Ok(())
    }

    fn run<'a>(
        &mut self,
        host: &Host,
        flat: &'a Flat,
        batch: &'a Batch,
        slots: Range<u32>,
    ) -> Result<Run<'a>, SceneError> {
        self.budget.spend(1, Budget::ALLOCATION)?;
        self.budget.spend(slots.len(), batch.mesh.element_count() as u64)?;
        let origin = batch.origin;
        Ok(Run {
            mesh: &batch.mesh,
            material: batch.key.assigned.or(host.assigned).or(batch.key.own),
            block: &flat.block,
            slots,
            world: DAffine3 { translation: host.world.transform_point3(origin), ..host.world },
            aabb: Aabb { min: batch.aabb.min - origin, max: batch.aabb.max - origin },
            mirrored: batch.key.mirrored != affine::mirrors(&host.world.matrix3),
        })
    }
}
