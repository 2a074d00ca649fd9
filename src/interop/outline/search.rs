use std::collections::HashMap;

use pleach_scene::{Instance, LinkId, Scene, SceneError};

const MAX_LISTED: usize = 10_000;

/// The instances whose names contain all words of a query, ignoring case.
#[derive(Debug)]
#[non_exhaustive]
pub struct SearchResults {
    /// The first 10,000 matches, in the order of the tree.
    pub listed: Vec<Instance>,
    /// The number of all matches.
    pub count: u64,
}

impl SearchResults {
    /// Counts the matches below each node, and then traverses only the subtrees that have any.
    pub fn new(scene: &Scene, query: &str) -> Result<Self, SceneError> {
        let query = query.to_lowercase();
        let mut last = ("", false);
        let mut matches = |link: LinkId| {
            // Siblings often share a name, so the last result is reused.
            let label = scene.name_of(link).unwrap_or_default();
            if label != last.0 {
                let lower = label.to_lowercase();
                last = (label, query.split_whitespace().all(|word| lower.contains(word)));
            }
            last.1
        };
        let mut matches_below = HashMap::new();
        for (id, _) in scene.nodes_below(scene.root())?.filter(|(_, node)| node.is_group()) {
            let counts = scene.children(id)?.map(|(id, link)| {
                u64::from(matches(id))
                    .saturating_add(matches_below.get(&link.child()).map_or(0, |&count| count))
            });
            let count = counts.fold(0, u64::saturating_add);
            if count > 0 {
                matches_below.insert(id, count);
            }
        }

        let count = matches_below.get(&scene.root()).map_or(0, |&count| count);
        let mut cursor = scene.walk(scene.root_instance())?;
        let mut listed = Vec::new();
        while (listed.len() as u64) < count.min(MAX_LISTED as u64) && cursor.advance() {
            if cursor.link_id().is_some_and(&mut matches) {
                listed.push(cursor.instance());
            }
            if !matches_below.contains_key(&cursor.node_id()) {
                cursor.skip_children();
            }
        }
        Ok(Self { listed, count })
    }

    /// A line for the user, such as "6 found".
    pub fn summary(&self) -> String {
        match self.count {
            0 => "Nothing has that name.".into(),
            count if count > self.listed.len() as u64 => {
                format!("The first {} of {count}", self.listed.len())
            }
            count => format!("{count} found"),
        }
    }
}
