//! Which instances an edit of the selection changes, in numbers and in words.

use std::collections::HashSet;

use pleach::{Instance, Scene, SceneError, Scope};

use crate::common::messages::{counted, printable};

/// More instances than this are counted, but not marked in the viewport.
const MAX_MARKED: u64 = 5_000;
/// More groups than this are counted, but not named.
const MAX_NAMED: usize = 2;

#[derive(Default)]
pub(crate) struct Sharing {
    /// Whether the two scopes would move different instances.
    pub(crate) is_shared: bool,
    /// What a move does, as a sentence.
    pub(crate) of_move: String,
    /// How many instances the selected nodes have.
    pub(crate) node_instances: u64,
    /// The unselected instances that a move takes along.
    pub(crate) moved: Vec<Instance>,
    /// The unselected instances that get a new material too.
    pub(crate) recolored: Vec<Instance>,
}

impl Sharing {
    pub(crate) fn of_selection(scene: &Scene, scope: Scope) -> Result<Self, SceneError> {
        let selection = scene.selection();
        let [own, all] =
            [Scope::ThisInstance, Scope::AllUses].map(|scope| scene.affected_count(selection, scope));
        let (own, all) = (own?, all?);
        let nodes = distinct(selection.iter().map(Instance::node));
        let counts = nodes.iter().map(|&node| scene.instance_count(node)).collect::<Result<Vec<_>, _>>()?;
        let node_instances = counts.into_iter().fold(0, u64::saturating_add);
        let mut sharing = Self { is_shared: all > own, node_instances, ..Self::default() };

        let groups = distinct(selection.iter().flat_map(|item| item.ancestors().skip(1)).map(Instance::node));
        let shared =
            groups.into_iter().filter(|&group| scene.instance_count(group).is_ok_and(|count| count > 1));
        let names =
            Vec::from_iter(shared.filter_map(|group| Some(printable(scene.node(group).ok()?.name()))));
        let these = if own == 1 { "this one".into() } else { format!("these {own}") };
        sharing.of_move = match scope {
            _ if names.is_empty() => format!("A move changes only {these}."),
            Scope::ThisInstance => {
                format!("A move changes only {these}, and first unshares {}.", listed(&names))
            }
            Scope::AllUses if own == 1 => {
                format!("A move changes {}, one in each {}.", counted(all, "instance"), names[0])
            }
            Scope::AllUses => {
                format!("A move changes {}, since {} is shared.", counted(all, "instance"), names[0])
            }
        };
        if scope == Scope::AllUses {
            if (own + 1..=MAX_MARKED).contains(&all) {
                sharing.moved = scene.affected_instances(selection, scope)?;
            }
            for &node in nodes.iter().filter(|_| node_instances <= MAX_MARKED) {
                sharing.recolored.extend(scene.instances_of(node)?);
            }
            for others in [&mut sharing.moved, &mut sharing.recolored] {
                others.retain(|instance| !selection.contains(instance));
            }
        }
        Ok(sharing)
    }
}

fn distinct<T: Copy + Eq + std::hash::Hash>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    all.filter(|&each| seen.insert(each)).collect()
}

fn listed(names: &[String]) -> String {
    match names.len() {
        ..=MAX_NAMED => names.join(" and "),
        count => format!("{} and {} more", names[..MAX_NAMED].join(", "), count - MAX_NAMED),
    }
}
