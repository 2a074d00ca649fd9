//! A fork of a scene that follows it, and in which some instances are hidden or displaced.

use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Stamp, affine};
use rustc_hash::FxHashMap;

use crate::graph::Change;
use crate::instance::Instance;
use crate::model::{Link, LinkKey, Subset};
use crate::scene::{Changes, Listener, Revision, Scene};

/// How a view's picture of the instances differs from the scene.
#[derive(Debug, Clone, Copy)]
pub struct Adjustments<'a> {
    /// Differs whenever the rest does.
    pub stamp: Stamp,
    /// The layers and roles that show.
    pub subset: Subset,
    /// The instances that do not show.
    pub hidden: &'a [Instance],
    /// Transforms in the assembled world. Those of one instance apply in turn, and then those of its ancestors.
    pub displacements: [&'a [(Instance, DAffine3)]; 2],
}

/// Keeps a scene as a view shows it. Every query works on that scene, with the handles of the original.
///
/// The first update copies the graph's entries, and so does the first after a change of structure. Any other takes time in
/// proportion to the adjusted instances. Meshes are shared, and so are the caches of groups in which nothing differs.
#[derive(Debug, Default)]
pub struct ShownScene {
    scene: Arc<Scene>,
    listener: Listener,
    /// The state of the original and of the adjustments.
    key: Option<(Revision, Stamp)>,
    subset: Option<Subset>,
    links: Vec<OwnLink>,
    /// `None` for an instance that is gone.
    index_of: FxHashMap<Instance, Option<usize>>,
    index_of_key: FxHashMap<LinkKey, usize>,
}

/// The link of an adjusted instance.
#[derive(Debug)]
struct OwnLink {
    instance: Instance,
    key: LinkKey,
    /// From the original scene. `None` once that has changed.
    assembled: Option<Assembled>,
    displacement: DAffine3,
    is_hidden: bool,
    has_moved: bool,
}

#[derive(Debug)]
struct Assembled {
    transform: DAffine3,
    is_visible: bool,
    /// The parent's world transform and its inverse, unless it flattens to a line.
    parent: Option<[DAffine3; 2]>,
}

impl ShownScene {
    /// Whether the scene is one that [`update`](Self::update) has returned.
    pub fn is_shown(scene: &Scene) -> bool {
        scene.fork.is_some()
    }

    /// The original, with the adjustments. Its listeners hear of both kinds of change.
    pub fn update(&mut self, original: &Scene, adjustments: Adjustments<'_>) -> Arc<Scene> {
        let key = Some((original.revision(), adjustments.stamp));
        if self.key != key {
            let changes = self.listener.read(original);
            if self.follow(original, &changes).is_none() {
                let listener = std::mem::take(&mut self.listener);
                *self = Self { scene: Arc::new(original.forked()), listener, ..Self::default() };
            }
            // A change of the selection alone must not cost a pass over the adjustments.
            if self.key.is_none_or(|(_, stamp)| stamp != adjustments.stamp) || changes.affect_geometry() {
                self.adjust(original, adjustments);
            }
            self.key = key;
        }
        Arc::clone(&self.scene)
    }

    /// `None` if the scene must be forked anew.
    fn follow(&mut self, original: &Scene, changes: &Changes) -> Option<()> {
        use Change::*;
        let is_alike =
            |scene: &Scene| (scene.unit(), scene.up_axis()) == (original.unit(), original.up_axis());
        let scene =
            Arc::get_mut(&mut self.scene).filter(|scene| is_alike(scene) && !changes.needs_resync())?;
        for change in changes.iter() {
            match change {
                NodeAdded { .. }
                | NodeRemoved { .. }
                | LinkAdded { .. }
                | LinkRemoved { .. }
                | LinkReordered { .. }
                | Redirected { .. } => return None,
                SelectionChanged { .. } => continue,
                _ => scene.graph.follow(change).ok()?,
            }
            if let LinkChanged { id, after, .. } = change
                && self.subset.is_some_and(|subset| !subset.contains(after))
            {
                for key in Vec::from_iter(scene.graph.link_keys_with_twins(*id)) {
                    scene.graph.links[key].link.look.visible = false;
                }
            }
            scene.revision = Stamp::fresh();
        }
        if changes.affect_geometry() {
            self.links.iter_mut().for_each(|link| link.assembled = None);
        }
        scene.selection = original.selection.clone();
        scene.selection_revision = original.selection_revision;
        changes.batches().iter().for_each(|batch| scene.listeners.notify(batch));
        Some(())
    }

    fn adjust(
        &mut self,
        original: &Scene,
        Adjustments { subset, hidden, displacements, .. }: Adjustments<'_>,
    ) {
        for link in &mut self.links {
            (link.displacement, link.is_hidden) = (DAffine3::IDENTITY, false);
        }
        // The root has no link, so its children take what it gets, after their own.
        let root = original.root_instance();
        let children = || original.child_instances(root).into_iter().flatten();
        let hidden_by_root = Vec::from_iter(hidden.contains(root).then(children).into_iter().flatten());
        let of_root = displacements.into_iter().flatten().filter(|(own, _)| own == root);
        let displaced_by_root =
            Vec::from_iter(of_root.flat_map(|&(_, by)| children().map(move |own| (own, by))));

        let mut newly_moving = Vec::new();
        for instance in hidden.iter().chain(&hidden_by_root) {
            if let Some(link) = self.own_link(instance) {
                link.is_hidden = true;
            }
        }
        let displacements = displacements.into_iter().flatten().chain(&displaced_by_root);
        for (instance, displacement) in displacements.filter(|(_, own)| own.is_finite()) {
            if let Some(link) = self.own_link(instance) {
                link.displacement = *displacement * link.displacement;
                newly_moving.extend((!std::mem::replace(&mut link.has_moved, true)).then_some(link.key));
            }
        }

        let Some(scene) = Arc::get_mut(&mut self.scene) else { return };
        scene.graph.note_moving(newly_moving);
        let mut changes = scene.listeners.is_listening().then(Vec::new);
        let mut set = |scene: &mut Scene, key: LinkKey, transform: DAffine3, is_visible: bool| {
            let own = &scene.graph.links[key];
            if (own.link.transform, own.link.look.visible) != (transform, is_visible) {
                let (id, mut after) = (own.id, Link { transform, ..own.link.clone() });
                after.look.visible = is_visible;
                let before = scene.graph.replace_link(key, after);
                if let Some(changes) = &mut changes {
                    changes.push(Change::LinkChanged {
                        id,
                        before: before.into(),
                        after: scene.graph.links[key].link.clone().into(),
                    });
                }
            }
        };
        if self.subset.replace(subset).unwrap_or(Subset::ALL) != subset {
            for key in
                Vec::from_iter(scene.graph.links.keys().filter(|key| !self.index_of_key.contains_key(key)))
            {
                let Ok(link) = original.link(scene.graph.links[key].id) else { continue };
                set(scene, key, link.transform, link.look.visible && subset.contains(link));
            }
        }
        for own in &mut self.links {
            own.assembled = own.assembled.take().or_else(|| Assembled::of(original, &own.instance));
            let Some(assembled) = &own.assembled else { continue };
            let is_visible =
                assembled.is_visible && !own.is_hidden && subset.contains(&scene.graph.links[own.key].link);
            set(scene, own.key, assembled.displaced(&own.displacement), is_visible);
        }
        scene.graph.forget_ranks();
        scene.revision = Stamp::fresh();
        scene.listeners.notify(&Arc::new(changes.unwrap_or_default()));
    }

    fn own_link(&mut self, instance: &Instance) -> Option<&mut OwnLink> {
        let index = match self.index_of.get(instance) {
            Some(&known) => known,
            None => {
                let index = self.add_link(instance);
                self.index_of.insert(instance.clone(), index);
                index
            }
        };
        Some(&mut self.links[index?])
    }

    fn add_link(&mut self, handle: &Instance) -> Option<usize> {
        let scene = Arc::get_mut(&mut self.scene)?;
        let instance = scene.follow(handle).ok()?;
        let key = scene.graph.own_link(&instance).ok()?;
        // An old handle and a new one may name the same instance.
        Some(*self.index_of_key.entry(key).or_insert_with(|| {
            self.links.push(OwnLink {
                instance,
                key,
                assembled: None,
                displacement: DAffine3::IDENTITY,
                is_hidden: false,
                has_moved: false,
            });
            self.links.len() - 1
        }))
    }
}

impl Assembled {
    fn of(scene: &Scene, instance: &Instance) -> Option<Self> {
        let (parent, link) = instance.parent_and_link().ok()?;
        let (link, world) = (scene.link(link).ok()?, scene.world_transform(parent).ok());
        let parent = world.and_then(|world| Some([world, affine::invertible(&world)?.inverse()]));
        Some(Self { transform: link.transform, is_visible: link.look.visible, parent })
    }

    fn displaced(&self, by: &DAffine3) -> DAffine3 {
        match &self.parent {
            None => self.transform,
            // Far from the origin, the long way would lose digits.
            Some([_, inverse]) if by.matrix3 == DAffine3::IDENTITY.matrix3 => DAffine3 {
                translation: self.transform.translation + inverse.matrix3 * by.translation,
                ..self.transform
            },
            Some([world, inverse]) => *inverse * *by * *world * self.transform,
        }
    }
}
