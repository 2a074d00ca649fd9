//! Transactions and their edits.

use std::mem::MaybeUninit;
use std::sync::Arc;

use pleach::interop::{Error, ErrorCode, Result, SharedTransaction};
use pleach::{Body, Duplicate, Edit, Instance, Mate, Material, MaterialId, SceneError, Scope, Target};

use super::attributes::PleachTarget;
use crate::handles::{Handled, PleachDocument, PleachEdit, PleachMesh, get, take};
use crate::status::{PleachStatus, call};
use crate::values::choices::{PleachScope, PleachSpace, chosen};
use crate::values::ids::{self, PleachElement, PleachInstance, PleachInstances, PleachLink, PleachNode};
use crate::values::numbers::{self, PleachMaterial, PleachMatrix};
use crate::values::pointers::{PleachText, array, give, result};

/// One solid or sheet of a part.
#[repr(C)]
pub struct PleachBody {
    pub mesh: *const PleachMesh,
    /// It may be null.
    pub material: *const PleachMaterial,
}

fn with(edit: *const PleachEdit, body: impl FnOnce(&SharedTransaction) -> Result<()>) -> PleachStatus {
    call(|| body(&get(edit)?.0))
}

/// An edit of instances with a scope. The instances that it returns go to `made`, unless that is null.
fn change(
    edit: *const PleachEdit,
    instances: &PleachInstances,
    scope: MaybeUninit<PleachScope>,
    made: Option<&mut MaybeUninit<PleachInstances>>,
    change: impl FnOnce(&mut Edit<'_>, Vec<Instance>, Scope) -> Result<Vec<Instance>>,
) -> PleachStatus {
    with(edit, |own| {
        let (instances, scope) = (instances.get(own.document())?, chosen(scope)?);
        let all = own.edit(|edit| change(edit, instances, scope))?;
        give(made, || PleachInstances::given(own.document(), &all))
    })
}

fn nothing(outcome: Result<(), SceneError>) -> Result<Vec<Instance>> {
    Ok(outcome.map(|()| Vec::new())?)
}

fn material_id(edit: &mut Edit<'_>, material: Option<Material>) -> Result<Option<MaterialId>> {
    Ok(material.map(|own| edit.find_or_add_material(own)).transpose()?)
}

/// Opens a transaction, whose edits show at once and become one undo step of this name. A document has one at a time. An edit that
/// fails changes nothing, and the transaction stays open.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_begin(
    document: *mut PleachDocument,
    name: PleachText,
    edit: Option<&mut MaybeUninit<*mut PleachEdit>>,
) -> PleachStatus {
    call(|| result(edit)?(PleachEdit(get(document)?.shared.begin(name.get("the name")?)?).into_handle()))
}

/// Makes the edits one undo step. This ends the handle, also if it fails.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_commit(edit: *mut PleachEdit) -> PleachStatus {
    call(|| take(edit)?.0.commit())
}

/// Undoes the edits, and ends the handle, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_roll_back(edit: *mut PleachEdit) -> PleachStatus {
    call(|| if edit.is_null() { Ok(()) } else { take(edit)?.0.roll_back() })
}

/// Makes an empty group. Like every new node, it appears once it is placed.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_add_group(
    edit: *mut PleachEdit,
    name: PleachText,
    group: Option<&mut MaybeUninit<PleachNode>>,
) -> PleachStatus {
    with(edit, |own| result(group)?(own.edit(|edit| Ok(edit.add_group(name.get("the name")?)?.to_u64()))?))
}

/// Makes a part of `count` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_edit_add_part(
    edit: *mut PleachEdit,
    name: PleachText,
    bodies: *const PleachBody,
    count: usize,
    part: Option<&mut MaybeUninit<PleachNode>>,
) -> PleachStatus {
    with(edit, |own| {
        // SAFETY: the caller has `count` bodies.
        let bodies = unsafe { array(bodies, count, "the list of bodies") }?;
        result(part)?(own.edit(|edit| {
            let mut all = Vec::new();
            for body in bodies {
                // SAFETY: a material that is not null lasts for the call.
                let material = unsafe { body.material.as_ref() }.map(PleachMaterial::get).transpose()?;
                all.push(Body::new(Arc::clone(&get(body.mesh)?.0), material_id(edit, material)?));
            }
            Ok(edit.add_part(name.get("the name")?, all)?.to_u64())
        })?)
    })
}

/// Places a node in a group, or in the root if `group` is 0. Placing a node again shares it. `link` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_place(
    edit: *mut PleachEdit,
    group: PleachNode,
    node: PleachNode,
    transform: Option<&PleachMatrix>,
    link: Option<&mut MaybeUninit<PleachLink>>,
) -> PleachStatus {
    with(edit, |own| {
        let id = own.edit(|edit| {
            Ok(edit.add_child(
                ids::node(group).unwrap_or(edit.root()),
                ids::node(node)?,
                numbers::transform(transform)?,
            )?)
        })?;
        give(link, || Ok(id.to_u64()))
    })
}

/// Sets the transform of a link, in all its instances.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_transform(
    edit: *mut PleachEdit,
    link: PleachLink,
    transform: Option<&PleachMatrix>,
) -> PleachStatus {
    with(edit, |own| {
        own.edit(|edit| Ok(edit.set_transform(ids::link(link)?, numbers::transform(transform)?)?))
    })
}

/// Applies a transform to instances, on top of where they are.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_transform(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    by: Option<&PleachMatrix>,
    space: MaybeUninit<PleachSpace>,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    change(edit, &instances, scope, None, |edit, all, scope| {
        nothing(edit.transform(all, numbers::transform(by)?, chosen(space)?, scope))
    })
}

/// Puts instances at a pose, wherever they are.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_pose(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    pose: Option<&PleachMatrix>,
    space: MaybeUninit<PleachSpace>,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    change(edit, &instances, scope, None, |edit, all, scope| {
        nothing(edit.set_pose(all, numbers::transform(pose)?, chosen(space)?, scope))
    })
}

/// Moves the part of one face, edge or vertex onto another: face to face, or on one axis or centre.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_mate(
    edit: *mut PleachEdit,
    moving: PleachElement,
    fixed: PleachElement,
    offset: f64,
    is_flipped: bool,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(edit, |own| {
        let mate = Mate::new(moving.subshape(own.document())?, fixed.subshape(own.document())?)
            .with_offset(offset)
            .with_flip(is_flipped);
        own.edit(|edit| Ok(edit.mate(&mate, chosen(scope)?).map(drop)?))
    })
}

/// Deletes instances, and each node that loses its last use.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_delete(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    change(edit, &instances, scope, None, |edit, all, scope| nothing(edit.delete(all, scope)))
}

/// Adds another use of each instance's node in the same place, or with `is_copy` a copy of the node. `made` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_duplicate(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    is_copy: bool,
    scope: MaybeUninit<PleachScope>,
    made: Option<&mut MaybeUninit<PleachInstances>>,
) -> PleachStatus {
    let kind = if is_copy { Duplicate::Copy } else { Duplicate::NewUse };
    change(edit, &instances, scope, made, |edit, all, scope| Ok(edit.duplicate(all, kind, scope)?))
}

/// Puts instances into a new group. Nothing moves. `group` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_group(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    name: PleachText,
    scope: MaybeUninit<PleachScope>,
    group: Option<&mut MaybeUninit<PleachInstance>>,
) -> PleachStatus {
    with(edit, |own| {
        let all = instances.get(own.document())?;
        let made = own.edit(|edit| Ok(edit.group(all, name.get("the name")?, chosen(scope)?)?))?;
        give(group, || own.document().id_of(&made))
    })
}

/// Replaces groups by their children. Nothing moves.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_ungroup(
    edit: *mut PleachEdit,
    groups: PleachInstances,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    change(edit, &groups, scope, None, |edit, all, scope| Ok(edit.ungroup(all, scope)?))
}

/// Puts instances into another group. Nothing moves.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_reparent(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    parent: PleachInstance,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(edit, |own| {
        let (all, parent) = (instances.get(own.document())?, own.document().instance(parent)?);
        own.edit(|edit| Ok(edit.reparent(all, &parent, chosen(scope)?).map(drop)?))
    })
}

/// Puts instances before a sibling, or last if `before` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_reorder(
    edit: *mut PleachEdit,
    instances: PleachInstances,
    before: PleachInstance,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(edit, |own| {
        let (all, before) = (
            instances.get(own.document())?,
            (before != 0).then(|| own.document().instance(before)).transpose()?,
        );
        own.edit(|edit| Ok(edit.reorder(all, before.as_ref(), chosen(scope)?)?))
    })
}

/// Gives each instance a node of its own, so that an edit of that node changes it alone. Meshes stay shared.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_make_unique(edit: *mut PleachEdit, instances: PleachInstances) -> PleachStatus {
    change(edit, &instances, MaybeUninit::new(PleachScope::ThisInstance), None, |edit, all, _| {
        Ok(edit.make_unique(all)?)
    })
}

/// Adds all of another document as one new group in `parent`, converted to this document's unit and up axis. `made` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_insert(
    edit: *mut PleachEdit,
    source: *const PleachDocument,
    parent: PleachInstance,
    scope: MaybeUninit<PleachScope>,
    made: Option<&mut MaybeUninit<PleachInstance>>,
) -> PleachStatus {
    with(edit, |own| {
        let parent = own.document().instance(parent)?;
        let group = own.edit_from(&get(source)?.shared, |edit, scene| {
            Ok(edit.insert(scene, &parent, chosen(scope)?)?)
        })?;
        give(made, || own.document().id_of(&group))
    })
}

/// Replaces the mesh of the body with this id, as after a regeneration. Selected faces stay selected if their ids do.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_replace_mesh(
    edit: *mut PleachEdit,
    part: PleachInstance,
    body: u64,
    mesh: *const PleachMesh,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(edit, |own| {
        let (part, mesh) = (own.document().instance(part)?, Arc::clone(&get(mesh)?.0));
        own.edit(|edit| {
            let index = edit
                .node(part.node())?
                .body_index(body)
                .ok_or(SceneError::UnknownBodyId { part: part.node(), body })?;
            Ok(edit.replace_mesh(&part, index, mesh, chosen(scope)?)?)
        })
    })
}

/// Renames an instance, a node or a link. The scope matters only for an instance.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_rename(
    edit: *mut PleachEdit,
    target: PleachTarget,
    name: PleachText,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(edit, |own| {
        let (target, name) = (target.get(own.document())?, name.get("the name")?);
        own.edit(|edit| match target {
            Target::Instance(instance) => Ok(edit.rename(&instance, name, chosen(scope)?)?),
            Target::Node(id) => Ok(edit.rename_node(id, name)?),
            Target::Link(id) => Ok(edit.rename_link(id, name)?),
            _ => Err(Error::new(ErrorCode::InvalidArgument, "only a node, a link or an instance has a name")),
        })
    })
}

/// Shows or hides an instance, a node or a link.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_visible(
    edit: *mut PleachEdit,
    target: PleachTarget,
    is_visible: bool,
) -> PleachStatus {
    with(edit, |own| {
        target
            .get(own.document())
            .and_then(|target| own.edit(|edit| Ok(edit.set_visible([target], is_visible)?)))
    })
}

/// Gives a material to an instance, a node or a link. Null takes it away again.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_material(
    edit: *mut PleachEdit,
    target: PleachTarget,
    material: Option<&PleachMaterial>,
) -> PleachStatus {
    with(edit, |own| paint(own, target.get(own.document())?, material))
}

/// Gives a material to a face, in all uses of its part. Null takes it away again.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_face_material(
    edit: *mut PleachEdit,
    face: PleachElement,
    material: Option<&PleachMaterial>,
) -> PleachStatus {
    with(edit, |own| {
        let (part, face) = face.subshape(own.document())?;
        paint(own, Target::Subshape(part.node(), face), material)
    })
}

fn paint(transaction: &SharedTransaction, target: Target, material: Option<&PleachMaterial>) -> Result<()> {
    transaction.edit(|edit| {
        let id = material_id(edit, material.map(PleachMaterial::get).transpose()?)?;
        Ok(edit.assign_material([target], id)?)
    })
}
