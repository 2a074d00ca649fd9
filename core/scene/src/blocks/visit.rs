use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Block, Frustum, Mesh, affine};
use rustc_hash::FxHashMap;

use super::Coverage;
use super::exceptions::{Exceptions, Paint, SlotPaints};
use super::flatten::{Batch, Flat};
use super::layout::Group;
use crate::budget::Budget;
use crate::graph::{Descent, Graph, LinkEntry, NodeKey};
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
    /// How far across the largest of them is, in that space.
    pub size: f64,
    /// Whether each is the first body of its part, so that parts can be counted.
    pub is_first_body: bool,
    /// A hash of the way to the group that draws the block, which tells the uses of one block apart.
    pub host: u64,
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
#[derive(Debug, Clone)]
pub(super) struct Host {
    pub(super) node: NodeKey,
    world: DAffine3,
    way: u64,
    pub(super) descent: Descent,
}

/// One block, as one host draws it.
struct Placed<'a, 'b> {
    host: &'b Host,
    flat: &'a Flat,
    paints: SlotPaints,
}

impl Host {
    pub(super) fn root(graph: &Graph) -> Self {
        Self { node: graph.root, world: DAffine3::IDENTITY, way: 0, descent: Descent::root(graph) }
    }

    /// `None` if an override hides it.
    pub(super) fn nested(&self, graph: &Graph, link: &LinkEntry) -> Option<Self> {
        let (world, descent) = (self.world * link.link.transform, self.descent.through(graph, link));
        let way = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.way, link.id));
        descent.look.visible.then_some(Self { node: link.child, world, way, descent })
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
        let (resolved, mut of_host) = (coverage.resolve(scene), FxHashMap::default());
        for part in &resolved.parts {
            let host = &resolved.hosts[part.host];
            let Some(group) = Group::of(&scene.graph, host.node) else { continue };
            let frustum = self.frustum.inside(&host.world);
            if !frustum.may_see(group.aabb(part.chunk)) {
                continue;
            }
            let exceptions = match of_host.entry(part.host) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Exceptions::of(&scene.graph, host, group, &mut self.budget)?)
                }
            };
            let placed = self.place(host, group, part.chunk, exceptions)?;
            for (batch, slots) in part.runs(placed.flat) {
                let batch = &placed.flat.batches[*batch];
                if frustum.may_see(&batch.aabb) {
                    self.visit_slots(&placed, batch, slots.clone(), &mut visit)?;
                }
            }
        }
        let wholes = resolved.wholes.iter().map(|&host| resolved.hosts[host].clone());
        self.visit_hosts(&scene.graph, wholes.collect(), &mut visit)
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
            let exceptions = Exceptions::of(graph, &host, group, &mut self.budget)?;
            let frustum = self.frustum.inside(&host.world);
            for chunk in (0..group.chunk_count()).filter(|&chunk| frustum.may_see(group.aabb(chunk))) {
                let placed = self.place(&host, group, chunk, &exceptions)?;
                for batch in placed.flat.batches.iter().filter(|batch| frustum.may_see(&batch.aabb)) {
                    self.visit_slots(&placed, batch, batch.slots.clone(), visit)?;
                }
                pending.extend(
                    placed.flat.nested.iter().filter_map(|&link| host.nested(graph, &graph.links[link])),
                );
            }
        }
        Ok(())
    }

    fn place<'a, 'b>(
        &mut self,
        host: &'b Host,
        group: Group<'a>,
        chunk: usize,
        exceptions: &Exceptions,
    ) -> Result<Placed<'a, 'b>, SceneError> {
        self.budget.spend(group.slots(chunk), Budget::INSTANCE)?;
        let flat = group.flat(chunk);
        Ok(Placed { host, flat, paints: exceptions.in_block(chunk, flat) })
    }

    fn visit_slots<'a>(
        &mut self,
        Placed { host, flat, paints }: &Placed<'a, '_>,
        batch: &'a Batch,
        slots: Range<u32>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        for (slots, paint) in paints.split(slots) {
            let material = match paint {
                Some(Paint::Hidden) => continue,
                Some(Paint::Material(material)) => Some(material),
                None => batch.key.assigned.or(host.descent.look.material).or(batch.key.own),
            };
            self.budget.spend(1, Budget::ALLOCATION)?;
            self.budget.spend(slots.len(), batch.mesh.element_count() as u64)?;
            let origin = batch.origin;
            visit(Run {
                mesh: &batch.mesh,
                material,
                block: &flat.block,
                slots,
                world: DAffine3 { translation: host.world.transform_point3(origin), ..host.world },
                aabb: Aabb { min: batch.aabb.min - origin, max: batch.aabb.max - origin },
                size: batch.size,
                is_first_body: batch.key.is_first_body,
                host: host.way,
                mirrored: batch.key.mirrored != affine::mirrors(&host.world.matrix3),
            });
        }
        Ok(())
    }
}
