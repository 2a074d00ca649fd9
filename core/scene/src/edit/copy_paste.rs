//! Copying between scenes.

use std::collections::BTreeSet;

use pleach_geometry::glam::DAffine3;
use rustc_hash::FxHashMap;

use super::Edit;
use super::pose::seen_from;
use super::renumbering::{Renumbering, with_refs};
use super::scope::Scope;
use crate::attribute::{Attribute, NOTICES, Ref};
use crate::error::SceneError;
use crate::file::{bytes_of, bytes_of_material};
use crate::graph::Change;
use crate::instance::{Holder, Instance, Instances, LinkPath};
use crate::model::{Link, LinkId, MaterialId, NodeId};
use crate::scene::Scene;

impl Scene {
    /// A new scene that holds the instances and all below them, where they are in the world and in the materials
    /// that they show. It is the clipboard for [`Edit::paste`], and it can be saved or drawn like any other. The
    /// author, copyright and licence of what lies above them go to their new links.
    pub fn copy(&self, instances: impl Instances) -> Result<Self, SceneError> {
        let mut items = self.items(instances, Scope::ThisInstance)?;
        if items.contains(&self.root_instance) {
            items = self.child_instances(&self.root_instance)?.collect();
        }
        // Ids stay the same, so references to what is left behind dangle, and are whole again if pasted back.
        let mut copy = Self::new().with_unit(self.unit()).with_up_axis(self.up_axis());
        copy.ids = self.ids;
        copy.source = Some(self.root_instance.clone());

        let nodes = items.iter().map(|item| self.node_of(item)).collect::<Result<Vec<_>, _>>()?;
        let mut additions = self.graph.contents_below(nodes);
        let mut tops = FxHashMap::default();
        for item in &items {
            let top = LinkId(copy.ids.next());
            additions.extend(self.placed_in_root(item, top)?);
            tops.insert(LinkPath::from(item), top);
        }
        let mut refer = |to: &Ref| {
            to.rerouted(|path| {
                let inside = |end| Some(LinkPath::joined(&[&[*tops.get(&path[..end])?], &path[end..]]));
                (1..=path.len()).find_map(inside).unwrap_or(path.clone())
            })
        };
        let materials = materials_in(&additions);
        let additions = self.graph.materials_with_attributes(materials.clone()).into_iter().chain(additions);
        copy.edit(|edit| {
            edit.absorb(additions.map(|addition| with_refs(addition, &mut refer)))?;
            // Overrides from several levels have become one, in which only the strongest is left.
            edit.remove_unused_materials(materials.into_iter().collect())
        })?;
        Ok(copy)
    }

    /// The materials that the root and all below it name.
    pub(crate) fn placed_materials(&self) -> BTreeSet<MaterialId> {
        materials_in(&self.graph.contents_below([self.graph.root]))
    }

    /// What would make the instance a child of the root under a new link, with all that it has from further up.
    fn placed_in_root(&self, instance: &Instance, id: LinkId) -> Result<Vec<Change>, SceneError> {
        let (parent, old) = instance.placement()?;
        let way = instance.links();
        let mut link = Link {
            parent: self.root(),
            transform: self.world_transform(instance)?,
            ..self.link(old)?.clone()
        };
        if self.graph.look_through(old)?.material.is_none() {
            link.look.material = self.look(parent)?.material;
        }
        let mut additions = vec![Change::LinkAdded { id, link, next: None }];
        additions.extend(self.graph.attribute_additions(&Holder::Link(old), Holder::Link(id)));
        for start in (0..way.len()).map(|start| &way[start..]) {
            for path in self.graph.side_tables.annotated_starting_with(start) {
                let moved = LinkPath::joined(&[&[id], &path[start.len()..]]);
                additions.extend(self.graph.annotation_additions(path, &moved));
            }
        }
        // The nearest of each comes first, and wins.
        let above = parent
            .ancestors()
            .flat_map(|each| each.link().map(Holder::Link).into_iter().chain([Holder::Node(each.node())]));
        for holder in above.chain([Holder::Document]) {
            for key in NOTICES.map(Attribute::key) {
                additions.extend(self.graph.side_tables.shared_attribute(&holder, key).map(|notice| {
                    let after = Some(notice.clone());
                    Change::AttributeChanged {
                        holder: Holder::Link(id),
                        key: key.into(),
                        before: None,
                        after,
                    }
                }));
            }
        }
        Ok(additions)
    }
}

/// # Other scenes
///
/// These add copies, with their materials, overrides and attributes. A material that this scene has already is not
/// added again. The copies are turned to this scene's up axis and, if both scenes have a unit, scaled to this one's.
/// That is done by the transforms of their links, and leaves meshes alone.
impl Edit<'_> {
    /// Adds another scene, such as an imported file or another document's, as one new group at the origin of
    /// `group`. The attributes of its document go to the new group, and its saved views and unplaced nodes are left
    /// out. Returns the new instance.
    pub fn insert(&mut self, other: &Scene, group: &Instance, scope: Scope) -> Result<Instance, SceneError> {
        self.check_group(group)?;
        self.whole(|edit| {
            let group = edit.scoped(group, scope)?;
            let link = LinkId(edit.new_id());
            let mut additions = other.graph.contents_below([other.graph.root]);
            additions.extend(other.graph.attribute_additions(&Holder::Document, Holder::Node(NodeId::ROOT)));
            let way = LinkPath::joined(&[&group.links(), &[link]]);
            let top = edit.graft(other, additions, None, &way)?.node(NodeId::ROOT);
            let placement = Link::new(group.node(), top, edit.conversion_from(other));
            edit.apply(Change::LinkAdded { id: link, link: placement, next: None })?;
            edit.child(&group, link)
        })
    }

    /// Adds the children of another scene's root, such as a [`copy`](Scene::copy), to `group`. They keep their
    /// places in the world. Returns the new instances.
    ///
    /// They share no node with their originals. For that, [`duplicate`](Self::duplicate) and
    /// [`reparent`](Self::reparent) within a document.
    pub fn paste(
        &mut self,
        other: &Scene,
        group: &Instance,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        self.check_group(group)?;
        self.whole(|edit| {
            let group = edit.scoped(group, scope)?;
            let frame = edit.world_transform(&group)?;
            let conversion = edit.conversion_from(other);
            let mut additions = other.graph.contents_below([other.graph.root]);
            additions.retain(|addition| {
                !matches!(
                    addition,
                    Change::NodeAdded { id: NodeId::ROOT, .. }
                        | Change::AttributeChanged { holder: Holder::Node(NodeId::ROOT), .. }
                )
            });
            for addition in &mut additions {
                if let Change::LinkAdded { link: link @ Link { parent: NodeId::ROOT, .. }, .. } = addition {
                    link.transform = seen_from(&frame, &(conversion * link.transform), group.node())?;
                }
            }
            let copies = edit.graft(other, additions, Some(group.node()), &LinkPath::from(&group))?;
            other.children(NodeId::ROOT)?.map(|(link, _)| edit.child(&group, copies.link(link))).collect()
        })
    }

    fn conversion_from(&self, other: &Scene) -> DAffine3 {
        let scale = other.unit().zip(self.unit()).map_or(1.0, |(from, to)| from.length_in(to));
        DAffine3::from_mat3(other.up_axis().rotation_to(self.up_axis()) * scale)
    }

    /// Adds contents of the other scene, whose root is `root` here if given, and lies at the end of `way`.
    fn graft(
        &mut self,
        other: &Scene,
        additions: Vec<Change>,
        root: Option<NodeId>,
        way: &[LinkId],
    ) -> Result<Renumbering, SceneError> {
        let mut missing = materials_in(&additions);
        let present = self.equal_materials(other, &missing);
        missing.retain(|id| !present.has(id.0));
        let additions: Vec<_> =
            other.graph.materials_with_attributes(missing).into_iter().chain(additions).collect();
        let mut copies = self.renumber(&additions);
        copies.0.extend(present.0.into_iter().chain(root.map(|root| (NodeId::ROOT.0, root.0))));

        // An id that nothing will ever have makes a reference dangle instead of meaning something else.
        let is_home = other.source.as_ref() == Some(&self.root_instance);
        let nothing = self.new_id();
        let mut refer = |to: &Ref| match to {
            Ref::Node(NodeId::ROOT) if is_home => to.clone(),
            Ref::Node(id) if other.node(*id).is_ok() && copies.has(id.0) => Ref::Node(copies.node(*id)),
            Ref::Node(_) if !is_home => Ref::Node(NodeId(nothing)),
            _ => to.rerouted(|path| match other.instance(&**path) {
                Ok(_) if !(is_home && path.is_empty()) => LinkPath::joined(&[way, &copies.path(path)]),
                _ if is_home => self.graph.forwarding.follow(path),
                _ => [LinkId(nothing)].into_iter().collect(),
            }),
        };
        let additions: Vec<_> =
            additions.into_iter().map(|addition| copies.addition(addition, &mut refer)).collect();
        self.absorb(additions)?;
        Ok(copies)
    }

    /// For those of the other scene's materials that have an equal here, attributes included, its id.
    fn equal_materials(&self, other: &Scene, ids: &BTreeSet<MaterialId>) -> Renumbering {
        let describe = |scene: &Scene, id: MaterialId| -> Vec<u8> {
            let attributes = scene.graph.attribute_additions(&Holder::Material(id), Holder::Document);
            attributes
                .iter()
                .flat_map(bytes_of)
                .chain(bytes_of_material(&scene.graph.materials[&id].material))
                .collect()
        };
        let mut equals = FxHashMap::<_, BTreeSet<_>>::default();
        self.materials().for_each(|(id, _)| _ = equals.entry(describe(self, id)).or_default().insert(id));
        let equal_of = |theirs: &MaterialId| {
            let equals = equals.get(&describe(other, *theirs))?;
            Some((theirs.0, equals.get(theirs).or(equals.first())?.0))
        };
        Renumbering(ids.iter().filter_map(equal_of).collect())
    }
}

fn materials_in(additions: &[Change]) -> BTreeSet<MaterialId> {
    let mut ids = BTreeSet::new();
    for addition in additions {
        match addition {
            Change::NodeAdded { node, .. } => ids.extend(node.materials()),
            Change::LinkAdded { link, .. } => ids.extend(link.look.material),
            Change::OverrideChanged { after, .. } => ids.extend(after.material),
            _ => {}
        }
    }
    ids
}
