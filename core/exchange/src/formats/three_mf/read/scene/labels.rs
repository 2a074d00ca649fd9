//! Combines what the model and the slicer's settings say about each object.

use std::collections::{HashMap, VecDeque};

use petgraph::graph::DiGraph;

use crate::formats::three_mf::read::object_graph::{Component, ReachedObject};
use crate::formats::three_mf::read::slicer::{Settings, Volume};

/// What the model and the slicer say about an object.
#[derive(Default)]
pub(super) struct Label {
    pub(super) name: String,
    pub(super) part_number: String,
    /// Counted from 1, or 0 for none.
    pub(super) filament: u8,
}

/// The slicer's volumes of an object. Only objects of the root model have volumes.
pub(super) fn volumes_of<'a>(reached: &ReachedObject, settings: &'a Settings) -> &'a [Volume] {
    if reached.model == 0 { settings.volumes(reached.id) } else { &[] }
}

/// The volume that each component is, if the slicer lists it. An object may use another several times.
pub(super) fn match_volumes<'a>(components: &[Component], volumes: &'a [Volume]) -> Vec<Option<&'a Volume>> {
    let mut by_id = HashMap::<_, VecDeque<_>>::new();
    for volume in volumes.iter() {
        by_id.entry(volume.id).or_default().push_back(volume);
    }
    components.iter().map(|component| by_id.get_mut(&Some(component.id))?.pop_front()).collect()
}

/// The label of each object. An object that is a volume of other objects takes the settings of the first such volume.
pub(super) fn labels(graph: &DiGraph<ReachedObject, ()>, settings: &Settings) -> Vec<Label> {
    let mut listed = Vec::from_iter(graph.node_weights().map(|each| settings.object(each.id)));
    for parent in graph.node_weights().skip(1).collect::<Vec<_>>().into_iter().rev() {
        for (component, volume) in
            parent.children.iter().zip(match_volumes(&parent.children, volumes_of(parent, settings)))
        {
            listed[component.object.index()] = volume.or(listed[component.object.index()]);
        }
    }
    let label = |(ReachedObject { object, .. }, listed): (&ReachedObject, Option<&Volume>)| {
        let names =
            [&object.name].into_iter().chain(listed.map(|listed| &listed.name)).chain([&object.part_number]);
        Label {
            name: names.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default(),
            part_number: object.part_number.clone(),
            // A slicer prints with its first filament unless it is told otherwise.
            filament: listed.map_or(0, |listed| listed.filament.max(1)),
        }
    };
    graph.node_weights().zip(listed).map(label).collect()
}
