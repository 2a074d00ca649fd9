//! The tree of instances, and the selection.

use std::mem::MaybeUninit;

use pleach::Content;
use pleach::interop::{Error, Result};

use super::query;
use crate::handles::{PleachDocument, get, give_list};
use crate::status::{PleachStatus, call};
use crate::values::choices::{PleachSubshapeKind, chosen};
use crate::values::ids::{self, PleachElement, PleachInstance, PleachInstances, PleachLink, PleachNode};
use crate::values::numbers::{PleachMatrix, PleachVec3};
use crate::values::pointers::{PleachText, array};

/// What a node is.
#[repr(C)]
pub enum PleachNodeKind {
    Group,
    Part,
    Camera,
    Light,
}

/// An instance's place in the graph.
#[repr(C)]
pub struct PleachInstanceInfo {
    /// It is 0 for the root.
    pub parent: PleachInstance,
    /// An edit of this instance alone may give it another node and another link.
    pub node: PleachNode,
    /// It is 0 for the root.
    pub link: PleachLink,
    pub kind: PleachNodeKind,
    pub has_children: bool,
    /// Whether neither it nor an ancestor is hidden in the document.
    pub is_visible: bool,
    pub is_selected: bool,
}

/// A box along the axes of the world. An empty one has a `min` above its `max`.
#[repr(C)]
pub struct PleachBox {
    pub min: PleachVec3,
    pub max: PleachVec3,
}

/// A list of elements. pleach_free() frees the `items` of one that a function has returned.
#[repr(C)]
pub struct PleachElements {
    items: *const PleachElement,
    count: usize,
}

/// The instance at a path, such as "/Front axle/Left wheel/Bolt[2]". The root has the path "/".
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_find(
    document: *const PleachDocument,
    path: PleachText,
    instance: Option<&mut MaybeUninit<PleachInstance>>,
) -> PleachStatus {
    query(document, instance, |shared, scene| shared.id_of(&scene.find(path.get("the path")?)?))
}

/// All instances of a node.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_node_instances(
    document: *const PleachDocument,
    node: PleachNode,
    instances: Option<&mut MaybeUninit<PleachInstances>>,
) -> PleachStatus {
    query(document, instances, |shared, scene| {
        PleachInstances::given(shared, &scene.instances_of(ids::node(node)?)?)
    })
}

/// The instances that a link places: one for each instance of its group.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_link_instances(
    document: *const PleachDocument,
    link: PleachLink,
    instances: Option<&mut MaybeUninit<PleachInstances>>,
) -> PleachStatus {
    query(document, instances, |shared, scene| {
        PleachInstances::given(shared, &scene.instances_through(ids::link(link)?)?)
    })
}

/// The faces, the edges or the vertices of a part.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_subshapes(
    document: *const PleachDocument,
    part: PleachInstance,
    kind: MaybeUninit<PleachSubshapeKind>,
    subshapes: Option<&mut MaybeUninit<PleachElements>>,
) -> PleachStatus {
    query(document, subshapes, |shared, scene| {
        let kind =
            chosen(kind)?.ok_or_else(|| Error::invalid("the kind must be faces, edges or vertices"))?;
        let all = scene.subshapes_of(shared.instance(part)?.node(), kind)?;
        let all = Vec::from_iter(all.into_iter().map(|own| PleachElement::new(part, Some(own))));
        Ok(PleachElements { count: all.len(), items: give_list(all) })
    })
}

/// The name of a node.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_node_name(
    document: *const PleachDocument,
    node: PleachNode,
    name: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    query(document, name, |_, scene| Ok(PleachText::given(scene.node(ids::node(node)?)?.name())))
}

/// Tells an instance's place in the graph.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_info(
    document: *const PleachDocument,
    instance: PleachInstance,
    info: Option<&mut MaybeUninit<PleachInstanceInfo>>,
) -> PleachStatus {
    query(document, info, |shared, scene| {
        let own = shared.instance(instance)?;
        Ok(PleachInstanceInfo {
            parent: own.parent().map_or(Ok(0), |parent| shared.id_of(parent))?,
            node: own.node().to_u64(),
            link: own.link().map_or(0, pleach::LinkId::to_u64),
            kind: match scene.node(own.node())?.content() {
                Content::Part(_) => PleachNodeKind::Part,
                Content::Camera(_) => PleachNodeKind::Camera,
                Content::Light(_) => PleachNodeKind::Light,
                _ => PleachNodeKind::Group,
            },
            has_children: scene.children(own.node())?.next().is_some(),
            is_visible: scene.look(&own)?.visible,
            is_selected: scene.selection().contains(&own),
        })
    })
}

/// The instances directly inside one.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_children(
    document: *const PleachDocument,
    instance: PleachInstance,
    children: Option<&mut MaybeUninit<PleachInstances>>,
) -> PleachStatus {
    query(document, children, |shared, scene| {
        PleachInstances::given(shared, &Vec::from_iter(scene.child_instances(&shared.instance(instance)?)?))
    })
}

/// The instances of parts in one, in the order of the tree. Hidden parts count, and construction geometry does not.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_parts(
    document: *const PleachDocument,
    instance: PleachInstance,
    parts: Option<&mut MaybeUninit<PleachInstances>>,
) -> PleachStatus {
    query(document, parts, |shared, scene| {
        PleachInstances::given(shared, &scene.parts_in(&shared.instance(instance)?)?)
    })
}

/// The name of an instance's link or, if that has none, of its node.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_name(
    document: *const PleachDocument,
    instance: PleachInstance,
    name: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    query(document, name, |shared, scene| {
        Ok(PleachText::given(scene.instance_name(&shared.instance(instance)?)?))
    })
}

/// The path that pleach_document_find() takes.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_path(
    document: *const PleachDocument,
    instance: PleachInstance,
    path: Option<&mut MaybeUninit<PleachText>>,
) -> PleachStatus {
    query(document, path, |shared, scene| Ok(PleachText::given(&scene.path(&shared.instance(instance)?)?)))
}

/// The matrix that places an instance in the world.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_world_transform(
    document: *const PleachDocument,
    instance: PleachInstance,
    transform: Option<&mut MaybeUninit<PleachMatrix>>,
) -> PleachStatus {
    query(document, transform, |shared, scene| Ok(scene.world_transform(&shared.instance(instance)?)?.into()))
}

/// The box around an instance, without what is hidden in it.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_bounds(
    document: *const PleachDocument,
    instance: PleachInstance,
    bounds: Option<&mut MaybeUninit<PleachBox>>,
) -> PleachStatus {
    query(document, bounds, |shared, scene| {
        let aabb = scene.tight_bounds(&shared.instance(instance)?)?;
        Ok(PleachBox { min: aabb.min.into(), max: aabb.max.into() })
    })
}

/// The selection, in order. A part of which faces, edges or vertices are selected has an element for each.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_selection(
    document: *const PleachDocument,
    selection: Option<&mut MaybeUninit<PleachElements>>,
) -> PleachStatus {
    query(document, selection, |shared, scene| {
        let mut all = Vec::new();
        for item in scene.selection() {
            let (id, before) = (shared.id_of(item)?, all.len());
            all.extend(scene.selection().subshapes(item).map(|own| PleachElement::new(id, Some(own))));
            all.extend((all.len() == before).then(|| PleachElement::new(id, None)));
        }
        Ok(PleachElements { count: all.len(), items: give_list(all) })
    })
}

/// Replaces the selection. This adds no undo step.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_select(
    document: *mut PleachDocument,
    selection: PleachElements,
) -> PleachStatus {
    call(|| {
        let shared = &get(document)?.shared;
        // SAFETY: the caller's list has `count` items.
        let all = unsafe { array(selection.items, selection.count, "the list of elements") }?;
        shared.set_selection(&all.iter().map(|own| own.get(shared)).collect::<Result<Vec<_>>>()?)
    })
}
