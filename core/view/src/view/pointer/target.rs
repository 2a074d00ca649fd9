use pleach_geometry::Stamp;
use pleach_scene::{Hit, Instance, Scene};

use crate::input::{Interaction, PointerEventKind, Press, Trigger};

/// What the pointer is over, and who answers for it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PointerTarget {
    pub(crate) hit: Hit,
    /// For an element on the screen, its augmentation.
    pub(crate) owner: Option<Stamp>,
    /// Those in reach, from the part upward.
    pub(crate) triggers: Vec<(Instance, Trigger)>,
}

impl PointerTarget {
    pub(crate) fn new(scene: &Scene, hit: Hit, owner: Option<Stamp>) -> Self {
        let mut triggers = Vec::new();
        for instance in hit.instance.ancestors() {
            let applies =
                |own: &Interaction| owner.is_some() || own.is_container || *instance == hit.instance;
            // One that cannot be read may be from a later version, and must not keep the part from being used.
            let own = Interaction::of(scene, instance.node())
                .ok()
                .flatten()
                .filter(applies)
                .into_iter()
                .flat_map(|own| own.triggers);
            let in_reach = own.filter(|trigger| trigger.max_distance.is_none_or(|most| hit.distance <= most));
            triggers.extend(in_reach.map(|trigger| (instance.clone(), trigger)));
        }
        Self { hit, owner, triggers }
    }

    pub(crate) fn is_on_screen(&self) -> bool {
        self.owner.is_some()
    }

    /// The first instance that asks about entering or leaving.
    pub(super) fn hovered(&self) -> Option<&Instance> {
        let is_hover = |kind| matches!(kind, PointerEventKind::Enter | PointerEventKind::Leave);
        self.triggers.iter().find(|(_, trigger)| is_hover(trigger.kind)).map(|(instance, _)| instance)
    }

    /// That instance, if it asks for this one of the two.
    pub(super) fn hovered_for(&self, kind: PointerEventKind) -> Option<&Instance> {
        self.hovered().filter(|&hovered| {
            self.triggers.iter().any(|(each, trigger)| each == hovered && trigger.kind == kind)
        })
    }

    /// The first instance that answers a press with this kind, and the value that it gets.
    pub(super) fn handler_of(&self, kind: PointerEventKind, press: &Press) -> Option<(&Instance, f64)> {
        let mut of_kind = self.triggers.iter().filter(|(_, trigger)| trigger.kind == kind);
        of_kind.find_map(|(instance, trigger)| Some((instance, trigger.cause.value_in(press)?)))
    }
}
