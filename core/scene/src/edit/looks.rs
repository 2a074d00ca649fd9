use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::{Material, SubshapeKind};

use super::Edit;
use crate::error::SceneError;
use crate::graph::Change;
use crate::instance::{Holder, LinkPath, Target};
use crate::model::{Body, Look, MaterialId, Override, Subshape};

/// # Looks and materials
///
/// These edits need no scope, since a [`Target`] already chooses a node, a link or one instance, or a body or
/// a face of a node.
/// [`Scene::look`](crate::Scene::look) says how the three combine: none of them can show or make pickable what another
/// has hidden or made unpickable.
impl Edit<'_> {
    /// Shows or hides the targets and all below them.
    pub fn set_visible(
        &mut self,
        targets: impl IntoIterator<Item: Into<Target>>,
        visible: bool,
    ) -> Result<(), SceneError> {
        self.change_looks(
            targets,
            |look| look.visible = visible,
            |edit, path| edit.set_flag(path, |flags| &mut flags.visible, visible),
            |body, face| face.is_none().then(|| body.is_visible = visible),
        )
    }

    /// Shows everything, whatever body, node, link or override hides it.
    pub fn show_all(&mut self) -> Result<(), SceneError> {
        let nodes = self.nodes().filter(|(_, node)| !node.look.visible).map(|(id, _)| Target::Node(id));
        let links = self
            .graph
            .links
            .values()
            .filter(|entry| !entry.link.look.visible)
            .map(|entry| Target::Link(entry.id));
        let bodies = self.nodes().flat_map(|(id, node)| {
            node.bodies().iter().filter(|body| !body.is_visible).map(move |body| Target::Body(id, body.id))
        });
        let hidden = Vec::from_iter(nodes.chain(links).chain(bodies));
        let overrides = self.graph.side_tables.overrides.iter().filter(|(_, own)| own.visible.is_some());
        let paths = Vec::from_iter(overrides.map(|(path, _)| path.clone()));
        self.atomically(|edit| {
            edit.set_visible(hidden, true)?;
            paths
                .into_iter()
                .try_for_each(|path| edit.change_override(path, |own| Override { visible: None, ..own }))
        })
    }

    /// Sets whether the targets and all below them can be picked.
    pub fn set_pickable(
        &mut self,
        targets: impl IntoIterator<Item: Into<Target>>,
        pickable: bool,
    ) -> Result<(), SceneError> {
        self.change_looks(
            targets,
            |look| look.pickable = pickable,
            |edit, path| edit.set_flag(path, |flags| &mut flags.pickable, pickable),
            |_, _| None,
        )
    }

    /// Assigns a material to the targets and all below them, or with `None` removes that assignment.
    pub fn assign_material(
        &mut self,
        targets: impl IntoIterator<Item: Into<Target>>,
        material: impl Into<Option<MaterialId>>,
    ) -> Result<(), SceneError> {
        let material = material.into();
        self.change_looks(
            targets,
            |look| look.material = material,
            |edit, path| {
                let paths = if material.is_some() { vec![path] } else { edit.equivalent_paths(&path)? };
                paths
                    .into_iter()
                    .try_for_each(|path| edit.change_override(path, |old| Override { material, ..old }))
            },
            |body, face| {
                match face {
                    Some(face) => body.set_face_material(face, material),
                    None => body.material = material,
                }
                Some(())
            },
        )
    }

    /// Adds a material for bodies and looks to use.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, SceneError> {
        let id = MaterialId(self.new_id());
        self.apply(Change::MaterialAdded { id, material: Arc::new(material) })?;
        Ok(id)
    }

    /// The id of a material that equals this one, which is added if there is none. A scene of more than a thousand materials is
    /// not searched.
    pub fn find_or_add_material(&mut self, material: Material) -> Result<MaterialId, SceneError> {
        let searched = if self.materials().len() > 1000 { 0 } else { usize::MAX };
        let found =
            self.materials().take(searched).filter(|(_, own)| ***own == material).map(|(id, _)| id).min();
        found.map_or_else(|| self.add_material(material), Ok)
    }

    /// Replaces a material wherever it is used.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) -> Result<(), SceneError> {
        let before = Arc::clone(self.material(id)?);
        if *before == material {
            return Ok(());
        }
        self.apply(Change::MaterialChanged { id, before, after: Arc::new(material) })
    }

    pub(super) fn change_override(
        &mut self,
        path: LinkPath,
        change: impl FnOnce(Override) -> Override,
    ) -> Result<(), SceneError> {
        let before = self.graph.side_tables.override_of(&path);
        let after = change(before);
        if before == after { Ok(()) } else { self.apply(Change::OverrideChanged { path, before, after }) }
    }

    /// The path, and those of its suffixes that identify the same instances because no group in between is shared.
    pub(super) fn equivalent_paths(&self, path: &LinkPath) -> Result<Vec<LinkPath>, SceneError> {
        let mut paths = vec![path.clone()];
        for start in 1..path.len() {
            if self.uses(self.link(path[start])?.parent)?.len() > 1 {
                break;
            }
            paths.push(path[start..].into());
        }
        Ok(paths)
    }

    /// Sets one flag of an override. The flag stays unset if the overrides of groups further in already give the same
    /// value.
    fn set_flag(
        &mut self,
        path: LinkPath,
        flag: impl Fn(&mut Override) -> &mut Option<bool>,
        value: bool,
    ) -> Result<(), SceneError> {
        let otherwise = flag(&mut self.graph.side_tables.merged_override(&path[1..])).unwrap_or(true);
        self.change_override(path, |mut own| {
            *flag(&mut own) = (value != otherwise).then_some(value);
            own
        })
    }

    /// `change_body` gets a body, and the id of a face if that is the target. It returns `None` if the target has no such
    /// setting.
    fn change_looks(
        &mut self,
        targets: impl IntoIterator<Item: Into<Target>>,
        change: impl Fn(&mut Look),
        change_instance: impl Fn(&mut Self, LinkPath) -> Result<(), SceneError>,
        change_body: impl Fn(&mut Body, Option<u64>) -> Option<()>,
    ) -> Result<(), SceneError> {
        self.atomically(|edit| {
            // A change holds its whole part, so all bodies and faces of one part make one change.
            let mut in_parts = BTreeMap::<_, Vec<_>>::new();
            for target in targets {
                match edit.holder_of(target.into())? {
                    Holder::Node(id) => edit.change_node(id, |node| change(&mut node.look))?,
                    Holder::Link(id) => edit.change_link(id, |link| change(&mut link.look))?,
                    Holder::Instance(path) => change_instance(edit, path)?,
                    Holder::Body(part, body) => in_parts.entry(part).or_default().push((body, None)),
                    Holder::Subshape(part, Subshape { body, kind: SubshapeKind::Face, id }) => {
                        in_parts.entry(part).or_default().push((body, Some(id)));
                    }
                    _ => return Err(SceneError::HasNoLook),
                }
            }
            for (part, targets) in in_parts {
                let mut changed = edit.node(part)?.clone();
                for (body, face) in targets {
                    let body = &mut changed.bodies_mut()[edit.body_index(part, body)?];
                    change_body(body, face).ok_or(SceneError::HasNoLook)?;
                }
                edit.change_node(part, |node| *node = changed)?;
            }
            Ok(())
        })
    }
}
