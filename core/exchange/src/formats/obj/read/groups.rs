use std::collections::HashMap;

use pleach_geometry::glam::DAffine3;
use pleach_scene::{Body, Edit};

use crate::reader::ReadError;

/// Makes parts of `o` and `g` statements. An object with several groups becomes a group of parts.
#[derive(Default)]
pub(super) struct Groups {
    object: Vec<u8>,
    group: Vec<u8>,
    /// How many objects have begun.
    objects: usize,
    parts: Vec<Part>,
    /// The part of each object and group name. A group may resume after other groups, but a repeated object name starts
    /// a new object.
    known: HashMap<(usize, Vec<u8>), usize>,
    current: Option<usize>,
}

struct Part {
    object: usize,
    /// Set only in the first part of an object.
    object_name: Vec<u8>,
    name: Vec<u8>,
}

impl Groups {
    pub(super) fn begin_object(&mut self, name: &[u8]) {
        // A group without elements so far belongs to the new object.
        if self.current.take().is_some() {
            self.group.clear();
        }
        self.object = name.to_vec();
        self.objects += 1;
    }

    pub(super) fn begin_group(&mut self, name: &[u8]) {
        self.group = if name == b"default" { Vec::new() } else { name.to_vec() };
        self.current = None;
    }

    pub(super) fn part(&mut self) -> usize {
        *self.current.get_or_insert_with(|| {
            *self.known.entry((self.objects, self.group.clone())).or_insert_with(|| {
                let object_name = std::mem::take(&mut self.object);
                let name = self.group.clone();
                self.parts.push(Part { object: self.objects, object_name, name });
                self.parts.len() - 1
            })
        })
    }

    pub(super) fn count(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn add_nodes(
        self,
        bodies: Vec<Vec<Body>>,
        stem: &str,
        edit: &mut Edit<'_>,
    ) -> Result<(), ReadError> {
        let mut bodies = bodies.into_iter();
        for parts in self.parts.chunk_by(|a, b| a.object == b.object) {
            let object = String::from_utf8_lossy(&parts[0].object_name);
            let mut parent = edit.root();
            if parts.len() > 1 && !object.is_empty() {
                parent = edit.add_group(&*object)?;
                edit.add_child(edit.root(), parent, DAffine3::IDENTITY)?;
            }
            for (part, bodies) in parts.iter().zip(&mut bodies) {
                let own = String::from_utf8_lossy(&part.name);
                let names = if parts.len() > 1 { [&*own, stem, &object] } else { [&*object, &own, stem] };
                let node =
                    edit.add_part(names.into_iter().find(|name| !name.is_empty()).unwrap_or(&own), bodies)?;
                edit.add_child(parent, node, DAffine3::IDENTITY)?;
            }
        }
        Ok(())
    }
}
