//! One random edit of any kind, checked against what it promises about every instance.

mod structure;
mod values;

use std::collections::{HashMap, HashSet};

use crate::attribute::{Ref, Value};
use crate::edit::{Edit, Scope};
use crate::error::SceneError;
use crate::instance::{Instance, Target};
use crate::model::MaterialId;
use crate::scene::Scene;
use crate::tests::support::{ObservedInstance, TestRng};

/// Keeps the expanded tree quick.
const MAX_INSTANCES: u64 = 150;

type Outcome = Result<(), SceneError>;
type Kind = (&'static str, fn(&mut EditCase<'_, '_>) -> Outcome);

pub(super) const KINDS: &[Kind] = &[
    ("add", structure::add),
    ("delete", structure::delete),
    ("rename", values::rename),
    ("reorder", structure::reorder),
    ("pose", values::pose),
    ("group", structure::group),
    ("ungroup", structure::ungroup),
    ("reparent", structure::reparent),
    ("duplicate", structure::duplicate),
    ("make unique", structure::make_unique),
    ("paste", structure::paste),
    ("insert", structure::insert),
    ("reshape", values::reshape),
    ("bodies", values::bodies),
    ("look", values::look),
    ("look", values::look),
    ("look", values::look),
    ("layers", values::layers),
    ("attribute", values::attribute),
    ("attribute", values::attribute),
    ("materials and views", values::materials_and_views),
    ("purge", structure::purge),
    ("select", values::select),
];

pub(super) struct EditCase<'a, 'b> {
    edit: &'a mut Edit<'b>,
    rng: &'a mut TestRng,
    before: Vec<ObservedInstance>,
    /// The instances that the user has picked. They may repeat, or lie inside one another.
    items: Vec<Instance>,
    scope: Scope,
}

/// Makes and checks one random edit. Returns its kind, or `None` if it was rightly refused.
pub(super) fn random_edit(edit: &mut Edit<'_>, rng: &mut TestRng) -> Option<&'static str> {
    let before = ObservedInstance::all(edit);
    let items: Vec<_> =
        (0..rng.u32(1..4)).filter_map(|_| Some(rng.choice(&before[1..])?.instance.clone())).collect();
    let (name, run) = match before.len() as u64 {
        ..12 => KINDS[0],
        MAX_INSTANCES.. => KINDS[1],
        _ => *rng.choice(KINDS).unwrap(),
    };
    let scope = if rng.bool() { Scope::AllUses } else { Scope::ThisInstance };
    let contents = edit.graph.contents();
    let selection = edit.selection();
    let referred = refs_of(edit).into_iter().map(|to| edit.instance(&**to.path()?).ok()).collect::<Vec<_>>();

    if let Err(error) = run(&mut EditCase { edit, rng, before, items, scope }) {
        assert!(matches!(error, SceneError::Cycle { .. } | SceneError::NotAGroup(_)), "{name}: {error}");
        assert!(edit.graph.contents() == contents && edit.selection() == selection, "{name} left a trace");
        return None;
    }
    if name != "select" {
        let mut seen = HashSet::new();
        let followed = selection
            .iter()
            .filter_map(|item| edit.follow(item).ok())
            .filter(|item| seen.insert(item.clone()));
        assert!(followed.eq(edit.selection().iter().cloned()), "{name}: the selection did not follow");
    }
    if name != "attribute" {
        let now = refs_of(edit).into_iter().map(|to| edit.instance(&**to.path()?).ok());
        assert!(
            now.eq(referred.iter().map(|old| edit.follow(old.as_ref()?).ok())),
            "{name}: references did not follow"
        );
    }
    Some(name)
}

fn refs_of(scene: &Scene) -> Vec<Ref> {
    scene
        .attribute(Target::Document, "test:refs")
        .unwrap()
        .into_iter()
        .flat_map(Value::refs)
        .cloned()
        .collect()
}

impl EditCase<'_, '_> {
    /// Calls `check` with each instance as it was before the edit, and as it is afterward unless it was deleted.
    fn compare_each(&self, mut check: impl FnMut(&ObservedInstance, Option<&ObservedInstance>)) {
        let after: HashMap<_, _> = ObservedInstance::all(self.edit)
            .into_iter()
            .map(|observed| (observed.instance.clone(), observed))
            .collect();
        for old in &self.before {
            check(old, self.edit.follow(&old.instance).ok().map(|instance| &after[&instance]));
        }
    }

    fn assert_all_same(&self) {
        self.compare_each(|old, new| new.unwrap().assert_same(old));
    }

    /// Whether the edit may affect the instance.
    fn may_affect(&self, observed: &ObservedInstance) -> bool {
        self.items.iter().any(|item| {
            if self.scope == Scope::AllUses { observed.uses_link_of(item) } else { observed.is_in(item) }
        })
    }

    /// Keeps only one item for `Scope::AllUses`, since which of several items is edited then depends on their order.
    fn limit_items(&mut self) {
        self.items.truncate(if self.scope == Scope::AllUses { 1 } else { 3 });
    }

    /// The items that lie in no other, each once.
    fn outermost(&self) -> Vec<Instance> {
        let is_outermost =
            |item: &&Instance| !item.ancestors().skip(1).any(|above| self.items.contains(above));
        let mut seen = HashSet::new();
        self.items.iter().filter(is_outermost).filter(|item| seen.insert(*item)).cloned().collect()
    }

    fn random_group(&mut self) -> Instance {
        let groups = self.before.iter().map(|observed| &observed.instance);
        let groups: Vec<_> = groups.filter(|each| self.edit.node(each.node()).unwrap().is_group()).collect();
        self.rng.choice(groups).unwrap().clone()
    }

    fn materials(&self) -> Vec<Option<MaterialId>> {
        let mut all: Vec<_> = self.edit.materials().map(|(id, _)| Some(id)).chain([None]).collect();
        all.sort();
        all
    }

    fn random_target(&mut self) -> Target {
        let item = self.items[0].clone();
        match self.rng.u32(..6) {
            0 => item.node().into(),
            1 => item.link().unwrap().into(),
            2 | 3 => {
                Target::Within(self.rng.choice(item.ancestors().collect::<Vec<_>>()).unwrap().node(), item)
            }
            _ => item.into(),
        }
    }

    /// An instance and all below it, each paired with its counterpart in the copy.
    fn pair_with_copy(
        &self,
        all: &[ObservedInstance],
        original: &Instance,
        copy: &Instance,
    ) -> Vec<(ObservedInstance, ObservedInstance)> {
        let originals: Vec<_> = all.iter().filter(|observed| observed.is_in(original)).cloned().collect();
        let copies: Vec<_> =
            ObservedInstance::all(self.edit).into_iter().filter(|observed| observed.is_in(copy)).collect();
        assert_eq!(originals.len(), copies.len());
        originals.into_iter().zip(copies).collect()
    }
}
