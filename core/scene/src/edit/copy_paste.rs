//! Copy, paste and insert between scenes.

use std::collections::BTreeSet;

use pleach_geometry::glam::DAffine3;
use rustc_hash::FxHashMap;

use super::Edit;
use super::pose::relative_to;
use super::renumbering::{Renumbering, map_refs};
use super::scope::Scope;
use crate::attribute::{Attribute, NOTICES, Ref};
use crate::error::SceneError;
use crate::file::{bytes_of, bytes_of_material};
use crate::graph::Change;
use crate::instance::{Holder, Instance, Instances, LinkPath};
use crate::model::{AnnotationId, Link, LinkId, MaterialId, NodeId};
use crate::scene::Scene;

impl Scene {
    /// Copies the instances and all below them to a new scene, with their world transforms and their effective
    /// materials.
    ///
    /// The new scene is the clipboard for [`Edit::paste`], and can be saved or drawn like any other. The author,
    /// copyright and licence attributes of the instances' ancestors are set on the new top-level links. The
    /// ancestors' annotations come along if all that they are attached to does.
    pub fn copy(&self, instances: impl Instances) -> Result<Self, SceneError> {
        let mut items = self.outermost_items(instances, Scope::ThisInstance)?;
        if items.contains(&self.root_instance) {
            items = self.child_instances(&self.root_instance)?.collect();
        }
        // Ids stay the same, so references to objects that were not copied dangle, and are valid again if pasted back.
        let mut copy = Self::new().with_unit(self.unit()).with_up_axis(self.up_axis());
        copy.ids = self.ids;
        copy.source = Some(self.root_instance.clone());

        let nodes = items.iter().map(|item| self.node_of(item)).collect::<Result<Vec<_>, _>>()?;
        let mut additions = self.graph.contents_below(nodes);
        let mut top_links = FxHashMap::default();
        for item in &items {
            let top = LinkId(copy.ids.next());
            additions.extend(self.top_level_additions(item, top)?);
            top_links.insert(LinkPath::from(item), top);
        }
        let is_copied = |path: &LinkPath| (1..=path.len()).any(|end| top_links.contains_key(&path[..end]));
        let above =
            BTreeSet::from_iter(items.iter().flat_map(|item| item.ancestors().skip(1)).map(Instance::node));
        for id in above.into_iter().flat_map(|owner| self.annotations_of(owner)) {
            if self.annotation(id).is_ok_and(|own| own.is_on_instances() && own.paths().all(is_copied)) {
                let key = AnnotationId { owner: NodeId::ROOT, number: copy.ids.next().get() }.key().into();
                let after =
                    self.graph.side_tables.shared_attribute(&Holder::Node(id.owner), &id.key()).cloned();
                additions.push(Change::AttributeChanged {
                    holder: Holder::Node(NodeId::ROOT),
                    key,
                    before: None,
                    after,
                });
            }
        }
        let mut map_ref = |to: &Ref| {
            to.map_path(|path| {
                let inside = |end| Some(LinkPath::joined(&[&[*top_links.get(&path[..end])?], &path[end..]]));
                (1..=path.len()).find_map(inside).unwrap_or(path.clone())
            })
        };
        let materials = materials_in(&additions);
        let additions = self.graph.materials_with_attributes(materials.clone()).into_iter().chain(additions);
        copy.edit(|edit| {
            edit.apply_additions(additions.map(|addition| map_refs(addition, &mut map_ref)))?;
            // Overrides from several levels have been merged, which can leave the weaker ones' materials unused.
            edit.remove_unused_materials(materials.into_iter().collect())
        })?;
        Ok(copy)
    }

    /// The materials that the root and all below it use.
    pub(crate) fn placed_materials(&self) -> BTreeSet<MaterialId> {
        materials_in(&self.graph.contents_below([self.graph.root]))
    }

    /// The changes that would make the instance a child of the root under a new link, with the transform, material,
    /// overrides and notices that it has from its ancestors.
    fn top_level_additions(&self, instance: &Instance, id: LinkId) -> Result<Vec<Change>, SceneError> {
        let (parent, old) = instance.parent_and_link()?;
        let links = instance.links();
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
        for start in (0..links.len()).map(|start| &links[start..]) {
            for path in self.graph.side_tables.paths_starting_with(start) {
                let moved = LinkPath::joined(&[&[id], &path[start.len()..]]);
                additions.extend(self.graph.instance_data_additions(path, &moved));
            }
        }
        // For each notice, the nearest ancestor's value comes first, and wins.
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
/// These methods add copies, with their materials, overrides and attributes. A material that this scene already has is
/// not added again. The copies are rotated to this scene's up axis and, if both scenes have a unit, scaled to this
/// scene's unit. The transforms of their links do that conversion, and meshes are not changed.
impl Edit<'_> {
    /// Adds another scene, such as an imported file or another document's, as one new group at the origin of `group`.
    /// The other scene's document attributes go to the new group, and its saved views and unplaced nodes are left out.
    /// Returns the new instance.
    pub fn insert(&mut self, other: &Scene, group: &Instance, scope: Scope) -> Result<Instance, SceneError> {
        self.check_group(group)?;
        self.atomically(|edit| {
            let group = edit.scoped_instance(group, scope)?;
            let link = LinkId(edit.new_id());
            let mut additions = other.graph.contents_below([other.graph.root]);
            additions.extend(other.graph.attribute_additions(&Holder::Document, Holder::Node(NodeId::ROOT)));
            let root_path = LinkPath::joined(&[&group.links(), &[link]]);
            let top = edit.add_copies(other, additions, None, &root_path)?.node(NodeId::ROOT);
            let placement = Link::new(group.node(), top, edit.conversion_from(other));
            edit.apply(Change::LinkAdded { id: link, link: placement, next: None })?;
            edit.child(&group, link)
        })
    }

    /// Adds the children of another scene's root, such as a [`copy`](Scene::copy), to `group`. They keep their world
    /// transforms. Returns the new instances.
    ///
    /// The copies share no node with their originals. To share nodes, use [`duplicate`](Self::duplicate) and
    /// [`reparent`](Self::reparent) within one document.
    pub fn paste(
        &mut self,
        other: &Scene,
        group: &Instance,
        scope: Scope,
    ) -> Result<Vec<Instance>, SceneError> {
        self.check_group(group)?;
        self.atomically(|edit| {
            let group = edit.scoped_instance(group, scope)?;
            let group_world = edit.world_transform(&group)?;
            let conversion = edit.conversion_from(other);
            let mut additions = other.graph.contents_below([other.graph.root]);
            let is_portable = |key: &str| {
                let annotation =
                    AnnotationId::of_attribute(NodeId::ROOT, key).and_then(|id| other.annotation(id).ok());
                annotation.is_some_and(|own| own.is_on_instances())
            };
            additions.retain(|addition| match addition {
                Change::NodeAdded { id: NodeId::ROOT, .. } => false,
                Change::AttributeChanged { holder: Holder::Node(NodeId::ROOT), key, .. } => is_portable(key),
                _ => true,
            });
            for addition in &mut additions {
                match addition {
                    Change::LinkAdded { link: link @ Link { parent: NodeId::ROOT, .. }, .. } => {
                        link.transform =
                            relative_to(&group_world, &(conversion * link.transform), group.node())?;
                    }
                    Change::AttributeChanged { holder: Holder::Node(NodeId::ROOT), key, .. } => {
                        *key = edit.new_annotation_id(group.node())?.key().into();
                    }
                    _ => {}
                }
            }
            let copies = edit.add_copies(other, additions, Some(group.node()), &LinkPath::from(&group))?;
            other.children(NodeId::ROOT)?.map(|(link, _)| edit.child(&group, copies.link(link))).collect()
        })
    }

    fn conversion_from(&self, other: &Scene) -> DAffine3 {
        let scale = other.unit().zip(self.unit()).map_or(1.0, |(from, to)| from.length_in(to));
        DAffine3::from_mat3(other.up_axis().rotation_to(self.up_axis()) * scale)
    }

    /// Adds contents of the other scene under new ids. That scene's root lies at the end of `root_path`, and maps to
    /// `root` if that is given.
    fn add_copies(
        &mut self,
        other: &Scene,
        additions: Vec<Change>,
        root: Option<NodeId>,
        root_path: &[LinkId],
    ) -> Result<Renumbering, SceneError> {
        let mut missing = materials_in(&additions);
        let present = self.equal_materials(other, &missing);
        missing.retain(|id| !present.has(id.0));
        let additions: Vec<_> =
            other.graph.materials_with_attributes(missing).into_iter().chain(additions).collect();
        let mut copies = self.renumber(&additions);
        copies.0.extend(present.0.into_iter().chain(root.map(|root| (NodeId::ROOT.0, root.0))));

        // A reference that cannot be resolved gets an unused id, so that it dangles instead of pointing at something
        // else.
        let is_source_scene = other.source.as_ref() == Some(&self.root_instance);
        let unused_id = self.new_id();
        let mut map_ref = |to: &Ref| match to {
            Ref::Node(NodeId::ROOT) if is_source_scene => to.clone(),
            Ref::Node(id) if other.node(*id).is_ok() && copies.has(id.0) => Ref::Node(copies.node(*id)),
            Ref::Node(_) if !is_source_scene => Ref::Node(NodeId(unused_id)),
            _ => to.map_path(|path| match other.instance(&**path) {
                Ok(_) if !(is_source_scene && path.is_empty()) => {
                    LinkPath::joined(&[root_path, &copies.path(path)])
                }
                _ if is_source_scene => self.graph.redirects.follow(path),
                _ => [LinkId(unused_id)].into_iter().collect(),
            }),
        };
        let additions: Vec<_> =
            additions.into_iter().map(|addition| copies.addition(addition, &mut map_ref)).collect();
        self.apply_additions(additions)?;
        Ok(copies)
    }

    /// Maps each of the other scene's materials to an equal material of this scene, if there is one. Attributes must be
    /// equal too.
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
        for (id, _) in self.materials() {
            equals.entry(describe(self, id)).or_default().insert(id);
        }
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
