use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Aabb, Block, Frustum, Mesh, affine, is_patch};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::cloud::Cloud;
use super::coarsening::{LodParams, Shown, Sight};
use super::exceptions::{Exceptions, Paint, SlotPaints};
use super::flatten::{Batch, Flat};
use super::layout::Group;
use super::{DrawCost, InstanceRanges};
use crate::budget::Budget;
use crate::graph::{Descent, Graph, LinkEntry, NodeKey};
use crate::{MaterialId, Scene, SceneError};

/// Slots of a block that show one mesh in one material.
#[derive(Debug)]
pub struct Run<'a> {
    /// The mesh.
    pub mesh: &'a Arc<Mesh>,
    /// What is drawn for it, which in the exact picture is itself.
    pub shown: Shown<'a>,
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
    /// How many parts each slot counts as. Only the first body of a part counts.
    pub parts_per_slot: u64,
    /// A hash of the way to the group that draws the block, which tells the uses of one block apart.
    pub path_hash: u64,
    /// Whether the block's transforms and `world` together mirror.
    pub mirrored: bool,
}

/// Finds the runs that a frustum may see. Everything that one visitor finds comes out of one budget.
#[derive(Debug)]
pub struct Culler {
    frustum: Frustum,
    coarsening: Option<LodParams>,
    load: DrawCost,
    most: DrawCost,
    /// For looking at overrides.
    budget: Budget,
}

/// One instance of a group that is drawn from its own blocks.
#[derive(Debug, Clone)]
pub(super) struct Host {
    pub(super) node: NodeKey,
    world: DAffine3,
    pub(super) way: u64,
    pub(super) descent: Descent,
}

/// One block, as one host draws it.
struct Placed<'a, 'b> {
    host: &'b Host,
    sight: &'b Sight,
    flat: &'a Flat,
    paints: SlotPaints,
    mirrors: bool,
}

impl<'a> Run<'a> {
    /// The one mesh that is shown, or for patches the one that they make.
    pub fn whole(&self) -> &'a Arc<Mesh> {
        if is_patch(self.shown[0]) { self.mesh } else { self.shown[0] }
    }

    /// Whether the mesh is drawn as it is.
    pub fn is_exact(&self) -> bool {
        matches!(self.shown[..], [only] if Arc::ptr_eq(only, self.mesh)) && !self.is_impostors()
    }

    /// Whether points stand for it.
    pub fn is_impostors(&self) -> bool {
        self.shown[0].speck_sides().is_some()
    }
}

impl Host {
    pub(super) fn root(graph: &Graph) -> Self {
        Self { node: graph.root, world: DAffine3::IDENTITY, way: 0, descent: Descent::root(graph) }
    }

    /// `None` if an override hides it.
    pub(super) fn nested(&self, graph: &Graph, link: &LinkEntry) -> Option<Self> {
        let world = self.world * link.link.transform;
        let descent = self.descent.through(graph, link);
        let way = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.way, link.id));
        descent.look.visible.then_some(Self { node: link.child, world, way, descent })
    }
}

impl Culler {
    /// A visitor for a frustum in the world. Without a coarsening, it finds the exact picture.
    pub fn new(frustum: Frustum, coarsening: Option<LodParams>, most: DrawCost) -> Self {
        Self { frustum, coarsening, load: DrawCost::default(), most, budget: Budget::new("one frame") }
    }

    /// All that it has found so far.
    pub fn cost(&self) -> DrawCost {
        self.load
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
    pub fn visit_instances<'a>(
        &mut self,
        scene: &'a Scene,
        coverage: &InstanceRanges,
        mut visit: impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        let resolved = coverage.resolve(scene);
        let mut of_host = FxHashMap::default();
        for part in &resolved.parts {
            let host = &resolved.hosts[part.host];
            let Some(group) = Group::of(&scene.graph, host.node) else { continue };
            let sight = self.sight(host);
            if !sight.frustum.may_see(&group.extent(part.chunk).aabb) {
                continue;
            }
            let exceptions = match of_host.entry(part.host) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Exceptions::of(&scene.graph, host, group, &mut self.budget)?)
                }
            };
            if part.is_whole(group)
                && self.visit_cloud((host, &sight), (group, part.chunk), exceptions, &mut visit)?
            {
                continue;
            }
            let placed = Placed::new((host, &sight), (group, part.chunk), exceptions);
            for (batch, slots) in part.runs(placed.flat) {
                self.visit_slots(&placed, &placed.flat.batches[*batch], slots.clone(), &mut visit)?;
            }
        }
        let wholes = resolved.wholes.iter().map(|&host| resolved.hosts[host].clone());
        self.visit_hosts(&scene.graph, wholes.collect(), &mut visit)
    }

    fn sight(&self, host: &Host) -> Sight {
        Sight { frustum: self.frustum, coarseness: self.coarsening.as_ref().map(LodParams::coarseness) }
            .inside(&host.world)
    }

    fn visit_hosts<'a>(
        &mut self,
        graph: &'a Graph,
        mut pending: Vec<Host>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        while let Some(host) = pending.pop() {
            let Some(group) = Group::of(graph, host.node) else { continue };
            // Hosts that draw nothing cost time too.
            self.budget.spend(group.chunk_count() + 8, Budget::INSTANCE)?;
            let exceptions = Exceptions::of(graph, &host, group, &mut self.budget)?;
            let sight = self.sight(&host);
            let seen =
                (0..group.chunk_count()).filter(|&chunk| sight.frustum.may_see(&group.extent(chunk).aabb));
            let mut chunks = SmallVec::<[usize; 8]>::from_iter(seen);
            let siblings = pending.len();
            // The exact picture keeps one order, or which of two coincident faces shows would depend on the camera.
            if let Some((screen_error, _)) = &sight.coarseness {
                let depth = |&chunk: &usize| screen_error.depth_of(group.extent(chunk).aabb.center());
                chunks.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            }
            for chunk in chunks {
                if self.visit_cloud((&host, &sight), (group, chunk), &exceptions, visit)? {
                    continue;
                }
                let placed = Placed::new((&host, &sight), (group, chunk), &exceptions);
                for batch in &placed.flat.batches {
                    self.visit_slots(&placed, batch, batch.slots.clone(), visit)?;
                }
                pending.extend(
                    placed.flat.nested.iter().filter_map(|&link| host.nested(graph, &graph.links[link])),
                );
            }
            if let Some(LodParams { screen_error, .. }) = &self.coarsening {
                let depth = |host: &Host| {
                    screen_error.depth_of(
                        host.world.transform_point3(graph.derived(host.node).bounds.sphere().center),
                    )
                };
                pending[siblings..].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
            }
        }
        Ok(())
    }

    /// Says whether a cloud has stood for the chunk.
    fn visit_cloud<'a>(
        &mut self,
        (host, sight): (&Host, &Sight),
        (group, chunk): (Group<'a>, usize),
        exceptions: &Exceptions,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<bool, SceneError> {
        let Some(((screen_error, _), coarsening)) = sight.coarseness.as_ref().zip(self.coarsening.as_ref())
        else {
            return Ok(false);
        };
        let extent = group.extent(chunk);
        let aabb = extent.aabb;
        let error = screen_error.within(&extent.aabb);
        // A cloud knows nothing of overrides. Only within one speck are they given up, or they could keep a huge graph open.
        let is_overridden =
            exceptions.affect(chunk) && !(extent.has_nested && aabb.size().max_element() <= error);
        let is_plain = !is_overridden && !coarsening.opened.contains(&(host.way, chunk));
        let Some(Cloud { block, meshes, parts }) = is_plain.then(|| group.cloud(chunk, error)).flatten()
        else {
            return Ok(false);
        };
        for (index, ([assigned, own], mesh)) in meshes.iter().enumerate() {
            self.load.add(DrawCost::of(mesh, 1), self.most)?;
            visit(Run {
                mesh,
                shown: smallvec![mesh],
                material: assigned.or(host.descent.look.material).or(*own),
                block,
                slots: 0..1,
                world: DAffine3 { translation: host.world.transform_point3(aabb.center()), ..host.world },
                aabb: Aabb { min: aabb.size() * -0.5, max: aabb.size() * 0.5 },
                size: 0.0,
                parts_per_slot: if index == 0 { *parts } else { 0 },
                path_hash: host.way,
                mirrored: affine::mirrors(&host.world.matrix3),
            });
        }
        Ok(true)
    }

    #[inline]
    fn visit_slots<'a>(
        &mut self,
        Placed { host, sight, flat, paints, mirrors }: &Placed<'a, '_>,
        batch: &'a Batch,
        slots: Range<u32>,
        visit: &mut impl FnMut(Run<'a>),
    ) -> Result<(), SceneError> {
        self.budget.spend(1, Budget::INSTANCE)?;
        if !sight.frustum.may_see(&batch.aabb) {
            return Ok(());
        }
        for (mut rest, paint) in paints.split(slots) {
            let material = match paint {
                Some(Paint::Hidden) => continue,
                Some(Paint::Material(material)) => Some(material),
                None => batch.key.assigned.or(host.descent.look.material).or(batch.key.own),
            };
            while !rest.is_empty() {
                let (shown, end) = sight.choose(batch, &flat.block, &rest);
                let slots = std::mem::replace(&mut rest.start, end)..end;
                let origin = batch.origin;
                self.budget.spend(1, Budget::INSTANCE)?;
                shown
                    .iter()
                    .try_for_each(|mesh| self.load.add(DrawCost::of(mesh, slots.len()), self.most))?;
                if shown.is_empty() {
                    continue;
                }
                visit(Run {
                    mesh: &batch.mesh,
                    shown,
                    material,
                    block: &flat.block,
                    slots,
                    world: DAffine3 { translation: host.world.transform_point3(origin), ..host.world },
                    aabb: Aabb { min: batch.aabb.min - origin, max: batch.aabb.max - origin },
                    size: batch.size,
                    parts_per_slot: batch.key.is_first_body.into(),
                    path_hash: host.way,
                    mirrored: batch.key.mirrored != *mirrors,
                });
            }
        }
        Ok(())
    }
}

impl<'a, 'b> Placed<'a, 'b> {
    fn new(
        (host, sight): (&'b Host, &'b Sight),
        (group, chunk): (Group<'a>, usize),
        exceptions: &Exceptions,
    ) -> Self {
        let flat = group.flat(chunk);
        Self {
            host,
            sight,
            flat,
            paints: exceptions.in_block(chunk, flat),
            mirrors: affine::mirrors(&host.world.matrix3),
        }
    }
}
