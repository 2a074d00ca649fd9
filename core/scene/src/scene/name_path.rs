//! Readable paths such as `/Front axle/Wheel[2]/Bolt[5]`.

use std::fmt::Write;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use pleach_geometry::Stamp;
use rustc_hash::FxHashMap;

use super::Scene;
use crate::error::SceneError;
use crate::graph::{Graph, LinkEntry};
use crate::instance::{Instance, Instances};
use crate::model::{Content, LinkId, LinkKey, NodeKey};
use crate::sync::lock;

/// # Paths
impl Scene {
    /// A readable one-line path, such as `/Front axle/Wheel[2]/Bolt[5]`, which [`find`](Self::find) reads.
    ///
    /// Each component of the path is the link's name, or else the node's, or else its kind. Siblings with the same name
    /// are numbered from 1. The characters `/`, `[` and `%`, invisible characters and spaces at either end of a name
    /// are percent-encoded. Renaming and removing change paths, so keep an [`Instance`] rather than its path.
    pub fn path(&self, instance: &Instance) -> Result<String, SceneError> {
        let links = self.entries_of(instance)?;
        Ok(self.with_siblings(|siblings| siblings.writer.write(&self.graph, links).to_owned()))
    }

    /// The [`path`](Self::path) of each instance.
    pub fn paths(&self, instances: impl Instances) -> Result<Vec<String>, SceneError> {
        instances.into_iter().map(|instance| self.path(&instance.into())).collect()
    }

    fn with_siblings<T>(&self, read: impl FnOnce(&mut SiblingCache) -> T) -> T {
        let mut cache = lock(&self.siblings);
        if cache.revision != Some(self.revision) {
            *cache = SiblingCache { revision: Some(self.revision), ..SiblingCache::default() };
        }
        read(&mut cache)
    }

    /// The name of an instance's link, as [`name_of`](Self::name_of) gives it. The root has that of its node.
    pub fn instance_name(&self, instance: &Instance) -> Result<&str, SceneError> {
        self.check_alive(instance)?;
        instance.link().map_or_else(|| Ok(self.node(instance.node())?.name()), |link| self.name_of(link))
    }

    /// The display name of a link: its own name, or else its node's name, or else the node's kind.
    pub fn name_of(&self, link: LinkId) -> Result<&str, SceneError> {
        Ok(display_name(&self.graph, &self.graph.links[self.graph.link_key(link)?]))
    }

    /// The instance with this [`path`](Self::path). The first slash may be left out.
    pub fn find(&self, path: &str) -> Result<Instance, SceneError> {
        let mut node = self.graph.root;
        let mut instance = self.root_instance.clone();
        let mut found = String::new();
        for step in path.split('/').filter(|step| !step.is_empty()) {
            let numbered = step.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
            let numbered =
                numbered.and_then(|(name, number)| Some((name, Some(number.parse::<usize>().ok()?))));
            let (name, number) = numbered.unwrap_or((step, None));
            let name = percent_decode_str(name).decode_utf8_lossy();
            let index = number.unwrap_or(1).wrapping_sub(1);
            let (count, link) = self.with_siblings(|siblings| siblings.find(&self.graph, node, &name, index));
            if number.is_none() && count > 1 {
                return Err(SceneError::AmbiguousPath {
                    path: format!("{found}/{step}"),
                    count: count as u32,
                });
            }
            let Some(link) = link.map(|key| &self.graph.links[key]) else {
                let found = if found.is_empty() { "/".into() } else { found };
                return Err(SceneError::NoSuchPath { found, missing: step.into() });
            };
            node = link.child;
            instance = instance.through(link);
            found.extend(["/", step]);
        }
        Ok(instance)
    }
}

/// What the paths of one revision need, so that a loop over the children of a large group does not count them for each.
#[derive(Default)]
pub(crate) struct SiblingCache {
    revision: Option<Stamp>,
    writer: PathWriter,
    /// A group is indexed when it is searched for the second time.
    by_name: FxHashMap<NodeKey, Option<FxHashMap<String, Vec<LinkKey>>>>,
}

impl SiblingCache {
    /// How many children have this name, and the one with this index among them.
    fn find(&mut self, graph: &Graph, group: NodeKey, name: &str, index: usize) -> (usize, Option<LinkKey>) {
        let Some(by_name) = self.by_name.get_mut(&group) else {
            self.by_name.insert(group, None);
            let same_name = graph.children(group).filter(|(_, link)| display_name(graph, link) == name);
            let same_name = Vec::from_iter(same_name.map(|(key, _)| key));
            return (same_name.len(), same_name.get(index).copied());
        };
        let by_name = by_name.get_or_insert_with(|| {
            let mut all = FxHashMap::<String, Vec<LinkKey>>::default();
            graph
                .children(group)
                .for_each(|(key, link)| all.entry(display_name(graph, link).into()).or_default().push(key));
            all
        });
        by_name.get(name).map_or((0, None), |same_name| (same_name.len(), same_name.get(index).copied()))
    }
}

/// Writes paths, and numbers the children of each group only once.
#[derive(Default)]
pub(crate) struct PathWriter {
    /// For each group visited, the numbers of those links that share their name with a sibling.
    numbers: FxHashMap<NodeKey, FxHashMap<LinkId, usize>>,
    path: String,
}

impl PathWriter {
    pub(crate) fn write<'a>(
        &mut self,
        graph: &Graph,
        links: impl IntoIterator<Item = &'a LinkEntry>,
    ) -> &str {
        self.path.clear();
        for link in links {
            self.path.push('/');
            push_escaped(&mut self.path, display_name(graph, link));
            let numbers =
                self.numbers.entry(link.parent).or_insert_with(|| number_same_names(graph, link.parent));
            if let Some(number) = numbers.get(&link.id) {
                write!(self.path, "[{number}]").expect("a string takes any text");
            }
        }
        if self.path.is_empty() {
            self.path.push('/');
        }
        &self.path
    }
}

fn number_same_names(graph: &Graph, group: NodeKey) -> FxHashMap<LinkId, usize> {
    let mut by_name = FxHashMap::<&str, Vec<LinkId>>::default();
    for (_, link) in graph.children(group) {
        by_name.entry(display_name(graph, link)).or_default().push(link.id);
    }
    by_name
        .into_values()
        .filter(|links| links.len() > 1)
        .flat_map(|links| links.into_iter().zip(1..))
        .collect()
}

pub(crate) fn display_name<'a>(graph: &'a Graph, link: &'a LinkEntry) -> &'a str {
    let node = &graph.nodes[link.child].node;
    let kind = match node.content {
        Content::Group => "Group",
        Content::Part(_) => "Part",
        Content::Camera(_) => "Camera",
        Content::Light(_) => "Light",
    };
    [link.link.name(), node.name()].into_iter().find(|name| !name.is_empty()).unwrap_or(kind)
}

fn push_escaped(path: &mut String, name: &str) {
    for (at, character) in name.char_indices() {
        let at_an_end = at == 0 || at + character.len_utf8() == name.len();
        // Line separators, and the bidirectional marks that reorder a terminal's line.
        let disrupts_line = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let syntax = matches!(character, '/' | '[' | '%');
        if syntax || disrupts_line || character.is_control() || (at_an_end && character.is_whitespace()) {
            path.extend(character.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
        } else {
            path.push(character);
        }
    }
}
