use pleach_geometry::Stamp;
use pleach_scene::{Hit, Instance, Scene};

use crate::input::{Interaction, PointerEventKind, Press, Trigger};

/// The hit under the pointer, with the triggers that apply to it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PointerTarget {
    pub(crate) hit: Hit,
    /// For a 2D element, the stamp of its augmentation.
    pub(crate) owner: Option<Stamp>,
    /// The triggers within their maximum distance, from the part upward.
    pub(crate) triggers: Vec<(Instance, Trigger)>,
}

impl PointerTarget {
    pub(crate) fn new(scene: &Scene, hit: Hit, owner: Option<Stamp>) -> Self {
        let mut triggers = Vec::new();
        for instance in hit.instance.ancestors() {
            let applies =
                |own: &Interaction| owner.is_some() || own.is_container || *instance == hit.instance;
            // An interaction that cannot be read may be from a later version, and must not keep the part from being
            // used.
            let own = Interaction::of(scene, instance.node())
                .ok()
                .flatten()
                .filter(applies)
                .into_iter()
                .flat_map(|own| own.triggers);
            let in_range = own.filter(|trigger| {
                trigger.max_distance.is_none_or(|max_distance| hit.distance <= max_distance)
            });
            triggers.extend(in_range.map(|trigger| (instance.clone(), trigger)));
        }
        Self { hit, owner, triggers }
    }

    pub(crate) fn is_on_screen(&self) -> bool {
        self.owner.is_some()
    }

    /// The first instance that has a trigger for entering or leaving.
    pub(super) fn hovered(&self) -> Option<&Instance> {
        let is_hover = |kind| matches!(kind, PointerEventKind::Enter | PointerEventKind::Leave);
        self.triggers.iter().find(|(_, trigger)| is_hover(trigger.kind)).map(|(instance, _)| instance)
    }

    /// The [`hovered`](Self::hovered) instance, if it has a trigger of this kind.
    pub(super) fn hovered_for(&self, kind: PointerEventKind) -> Option<&Instance> {
        self.hovered().filter(|&hovered| {
            self.triggers.iter().any(|(each, trigger)| each == hovered && trigger.kind == kind)
        })
    }

    /// The first instance with a trigger of this kind for a press, and the press's value.
    pub(super) fn handler_of(&self, kind: PointerEventKind, press: &Press) -> Option<(&Instance, f64)> {
        let mut of_kind = self.triggers.iter().filter(|(_, trigger)| trigger.kind == kind);
        of_kind.find_map(|(instance, trigger)| Some((instance, trigger.cause.value_in(press)?)))
    }
}
