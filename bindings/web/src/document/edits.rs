//! The edits of a transaction.

use pleach::glam::{DAffine3, DVec3};
use pleach::interop::{Error, Result, SharedTransaction, dimension_of, note_on, saved_view_named};
use pleach::{
    Annotation, Body, Color, Document, Duplicate, Edit, Element, Instance, Mate, Material, MeshBuilder,
    NodeId, Scene, SceneError, Scope, Space, Target, Topology, Unit, UpAxis,
};
use serde::Deserialize;

use crate::wire::{Item, Json, Name, Vector, Wire, annotation_key, annotation_of, json, transform_of};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Change {
    Translate(Vec<Item>, Vector, Options),
    Rotate(Vec<Item>, Vector, f64, Options),
    Transform(Vec<Item>, [f64; 16], Options),
    SetPose(Vec<Item>, [f64; 16], Options),
    Mate(Item, Item, Options),
    Delete(Vec<Item>, Options),
    Duplicate(Vec<Item>, Options),
    Group(Vec<Item>, String, Options),
    Ungroup(Vec<Item>, Options),
    Reparent(Vec<Item>, Item, Options),
    MakeUnique(Vec<Item>),
    AddPart(String, Mesh, Options),
    AddGroup(String, Options),
    /// Of the document whose bytes come with the call.
    Insert(Options),
    Rename(Item, String, Options),
    SetVisible(Vec<Item>, bool, Options),
    SetColor(Vec<Item>, Option<String>, Options),
    SetAttribute(Option<Vec<Item>>, String, Json, Options),
    RemoveAttribute(Option<Vec<Item>>, String, Options),
    SetUnit(Option<Name<Unit>>),
    SetUp(Name<UpAxis>),
    AddDimension(Vec<Item>),
    AddNote(String, Item, Option<Vector>),
    RemoveAnnotation(String),
    RemoveSavedView(String),
}

/// The options of all edits. The package's types say which edit takes which.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    scope: Option<Name<Scope>>,
    space: Option<Name<Space>>,
    center: Option<Vector>,
    offset: Option<f64>,
    flip: Option<bool>,
    copy: Option<bool>,
    parent: Option<Item>,
    transform: Option<[f64; 16]>,
    color: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Mesh {
    positions: Vec<f64>,
    triangles: Vec<u32>,
    normals: Option<Vec<f64>>,
    face_ids: Option<Vec<u64>>,
}

/// Instances are looked up before an edit and named after it, since the edit borrows the document.
struct Editor<'a> {
    transaction: &'a SharedTransaction,
    wire: Wire<'a>,
}

impl Options {
    fn scope(&self) -> Scope {
        self.scope.map_or(Scope::ThisInstance, |own| own.0)
    }

    fn space(&self) -> Space {
        self.space.map_or(Space::World, |own| own.0)
    }
}

impl Change {
    pub(crate) fn apply(self, transaction: &SharedTransaction, bytes: &[u8]) -> Result<Json> {
        let wire = Wire(transaction.document());
        let editor = Editor { transaction, wire };
        match self {
            Self::Translate(items, by, how) => {
                editor.transform(&items, DAffine3::from_translation(by.into()), &how)
            }
            Self::Rotate(items, axis, degrees, how) => {
                let axis =
                    DVec3::from(axis).try_normalize().ok_or_else(|| Error::invalid("the axis is zero"))?;
                let to = DAffine3::from_translation(how.center.unwrap_or_default().into());
                let turn = DAffine3::from_axis_angle(axis, degrees.to_radians());
                editor.transform(&items, to * turn * to.inverse(), &how)
            }
            Self::Transform(items, by, how) => editor.transform(&items, transform_of(&by)?, &how),
            Self::SetPose(items, pose, how) => {
                let pose = transform_of(&pose)?;
                editor.change(&items, |edit, all| edit.set_pose(all, pose, how.space(), how.scope()))
            }
            Self::Mate(moving, fixed, how) => {
                let subshape = |item| {
                    let Element { instance, subshape } = wire.element(item)?;
                    let missing = || Error::invalid("a mate joins faces, edges or vertices, not instances");
                    Ok::<_, Error>((instance, subshape.ok_or_else(missing)?))
                };
                let mate = Mate::new(subshape(&moving)?, subshape(&fixed)?);
                let mate = mate.with_offset(how.offset.unwrap_or(0.0)).with_flip(how.flip == Some(true));
                editor.make(|edit| Ok(edit.mate(&mate, how.scope())?))
            }
            Self::Delete(items, how) => editor.change(&items, |edit, all| edit.delete(all, how.scope())),
            Self::Duplicate(items, how) => {
                let kind = if how.copy == Some(true) { Duplicate::Copy } else { Duplicate::NewUse };
                let all = wire.instances(&items)?;
                wire.write_instances(&transaction.edit(|edit| Ok(edit.duplicate(all, kind, how.scope())?))?)
            }
            Self::Group(items, name, how) => {
                let all = wire.instances(&items)?;
                editor.make(|edit| Ok(edit.group(all, name, how.scope())?))
            }
            Self::Ungroup(items, how) => {
                let all = wire.instances(&items)?;
                wire.write_instances(&transaction.edit(|edit| Ok(edit.ungroup(all, how.scope())?))?)
            }
            Self::Reparent(items, parent, how) => {
                let parent = wire.instance(&parent)?;
                editor.change(&items, |edit, all| edit.reparent(all, &parent, how.scope()).map(drop))
            }
            Self::MakeUnique(items) => editor.change(&items, |edit, all| edit.make_unique(all).map(drop)),
            Self::AddPart(name, mesh, how) => {
                let (mesh, material) = (mesh.builder()?.build()?, material_of(how.color.as_deref())?);
                editor.place(&how, |edit| {
                    let material = material.map(|own| edit.find_or_add_material(own)).transpose()?;
                    edit.add_part(name, [Body::new(mesh, material)])
                })
            }
            Self::AddGroup(name, how) => editor.place(&how, |edit| edit.add_group(name)),
            Self::Insert(how) => {
                let (source, parent) = (Document::read(bytes)?, editor.parent(&how)?);
                editor.make(|edit| Ok(edit.insert(source.scene(), &parent, how.scope())?))
            }
            Self::Rename(item, name, how) => {
                editor.change(&[item], |edit, all| edit.rename(&all[0], name, how.scope()))
            }
            Self::SetVisible(items, is_visible, how) => {
                editor.change_targets(Some(items), &how, |edit, all| edit.set_visible(all, is_visible))
            }
            Self::SetColor(items, color, how) => {
                let material = material_of(color.as_deref())?;
                editor.change_targets(Some(items), &how, |edit, all| {
                    let material = material.map(|own| edit.find_or_add_material(own)).transpose()?;
                    edit.assign_material(all, material)
                })
            }
            Self::SetAttribute(items, key, value, how) => {
                let value = wire.value(value)?;
                editor.change_targets(items, &how, |edit, all| {
                    all.into_iter().try_for_each(|own| edit.set_attribute(own, &key, value.clone()))
                })
            }
            Self::RemoveAttribute(items, key, how) => editor.change_targets(items, &how, |edit, all| {
                all.into_iter().try_for_each(|own| edit.remove_attribute(own, &key))
            }),
            Self::SetUnit(unit) => editor.change(&[], |edit, _| edit.set_unit(unit.map(|own| own.0))),
            Self::SetUp(up) => editor.change(&[], |edit, _| edit.set_up_axis(up.0)),
            Self::AddDimension(items) => {
                let elements = wire.elements(&items)?;
                editor.annotate(|scene| dimension_of(scene, &elements))
            }
            Self::AddNote(text, on, at) => {
                let on = wire.element(&on)?;
                editor.annotate(|scene| note_on(scene, &text, &on, at.map(DVec3::from)))
            }
            Self::RemoveAnnotation(key) => {
                let id = annotation_of(&key)?;
                editor.change(&[], |edit, _| edit.remove_annotation(id))
            }
            Self::RemoveSavedView(name) => {
                transaction.edit(|edit| Ok(edit.remove_saved_view(saved_view_named(edit, &name)?)?))?;
                Ok(Json::Null)
            }
        }
    }
}

impl Editor<'_> {
    fn change(
        &self,
        items: &[Item],
        change: impl FnOnce(&mut Edit<'_>, Vec<Instance>) -> Result<(), SceneError>,
    ) -> Result<Json> {
        let all = self.wire.instances(items)?;
        self.transaction.edit(|edit| Ok(change(edit, all)?)).map(|()| Json::Null)
    }

    /// Without items the target is the document. For all uses it is each item's node.
    fn change_targets(
        &self,
        items: Option<Vec<Item>>,
        how: &Options,
        change: impl FnOnce(&mut Edit<'_>, Vec<Target>) -> Result<(), SceneError>,
    ) -> Result<Json> {
        let target =
            |own: Instance| if how.scope() == Scope::AllUses { own.node().into() } else { own.into() };
        let all = self.wire.optional_instances(items)?;
        let targets = all.map_or(vec![Target::Document], |all| all.into_iter().map(target).collect());
        self.change(&[], |edit, _| change(edit, targets))
    }

    fn transform(&self, items: &[Item], by: DAffine3, how: &Options) -> Result<Json> {
        self.change(items, |edit, all| edit.transform(all, by, how.space(), how.scope()))
    }

    fn make(&self, make: impl FnOnce(&mut Edit<'_>) -> Result<Instance>) -> Result<Json> {
        self.wire.write_instance(&self.transaction.edit(make)?)
    }

    fn parent(&self, how: &Options) -> Result<Instance> {
        let root = || self.wire.0.read(|document| Ok(document.scene().root_instance().clone()));
        how.parent.as_ref().map_or_else(root, |own| self.wire.instance(own))
    }

    fn place(
        &self,
        how: &Options,
        add: impl FnOnce(&mut Edit<'_>) -> Result<NodeId, SceneError>,
    ) -> Result<Json> {
        let (parent, at) = (self.parent(how)?, how.transform.as_ref().map(transform_of).transpose()?);
        self.make(|edit| {
            let (group, child) = (edit.scoped_nodes([&parent], how.scope())?[0], add(edit)?);
            let link = edit.add_child(group, child, at.unwrap_or_default())?;
            Ok(edit.instance(edit.follow(&parent)?.links().iter().chain([&link]))?)
        })
    }

    fn annotate(&self, make: impl FnOnce(&Scene) -> Result<Annotation>) -> Result<Json> {
        let id = self.transaction.edit(|edit| Ok(edit.add_annotation(edit.root(), &make(edit)?)?))?;
        Ok(json!(annotation_key(id)))
    }
}

impl Mesh {
    fn builder(self) -> Result<MeshBuilder> {
        let points = |numbers, name| Ok::<_, Error>(triples(numbers, name)?.iter().copied().map(DVec3::from));
        let mut mesh = MeshBuilder::from_f64(
            Topology::Triangles,
            &Vec::from_iter(points(&self.positions, "positions")?),
        );
        if let Some(normals) = &self.normals {
            mesh = mesh.normals(points(normals, "normals")?.map(|own| own.as_vec3()).collect());
        }
        Ok(match &self.face_ids {
            Some(ids) => mesh.triangles_with_face_ids(triples(&self.triangles, "triangles")?, ids)?,
            None => mesh.indices(self.triangles),
        })
    }
}

fn triples<'a, T>(numbers: &'a [T], name: &str) -> Result<&'a [[T; 3]]> {
    match numbers.as_chunks() {
        (triples, []) => Ok(triples),
        _ => Err(Error::invalid(format!("the length of {name} must be a multiple of 3"))),
    }
}

fn material_of(color: Option<&str>) -> Result<Option<Material>> {
    Ok(color.map(str::parse::<Color>).transpose()?.map(Material::new))
}
