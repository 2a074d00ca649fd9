//! Sorts the instances of a parts list into items.
//!
//! An *item* is a part or an assembly as one would order it. A *variant* is a node under one stretch and one assigned
//! material. All instances of a variant are the same item, so each variant is looked at once.

use std::ops::Index;

use pleach_geometry::Digest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::stretches::{StretchIndex, Stretches};
use crate::attribute::Attribute;
use crate::attribute::metadata::{DESCRIPTION, MATERIAL, PART_NUMBER, REVISION};
use crate::error::SceneError;
use crate::graph::{Graph, InheritedLook};
use crate::instance::{Holder, Instance};
use crate::model::{LinkId, MaterialId, NodeKey};
use crate::query::mass::{density_of, holders_of};
use crate::query::measure::model_links;
use crate::scene::{Budget, Scene};

pub(super) type ItemIndex = usize;
pub(super) type VariantIndex = usize;

/// In both lists, an assembly comes after its contents.
#[derive(Debug, Clone, Default)]
pub(super) struct Items {
    items: Vec<Item>,
    variants: Vec<Variant>,
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub(super) name: String,
    pub(super) number: String,
    pub(super) revision: String,
    pub(super) description: String,
    pub(super) material: String,
    pub(super) is_mirrored: bool,
    pub(super) instance: Instance,
    /// With their quantities, in the order of their first links.
    pub(super) contents: Vec<(ItemIndex, u64)>,
}

#[derive(Debug, Clone)]
struct Variant {
    item: ItemIndex,
    /// The children that hold a part, ordered by link.
    children: Vec<(LinkId, VariantIndex)>,
}

/// All that tells one item from another.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    /// The name, the part number and the revision.
    names: [&'a str; 3],
    stretch: StretchIndex,
    /// The mesh, the bits of the density, and the material of each body. Sorted, as the contents are.
    bodies: Vec<(Digest, Option<u64>, &'a str)>,
    contents: Vec<(ItemIndex, u64)>,
}

struct Sorter<'a> {
    graph: &'a Graph,
    found: Items,
    stretches: Stretches,
    item_indices: FxHashMap<Identity<'a>, ItemIndex>,
    /// For the nodes that no override reaches into. The text is the part number.
    variant_indices: FxHashMap<(NodeKey, StretchIndex, Option<MaterialId>, &'a str), Option<VariantIndex>>,
    budget: Budget,
}

impl Items {
    pub(super) fn inside(scene: &Scene, top: &Instance) -> Result<Self, SceneError> {
        let mut sorter = Sorter {
            graph: &scene.graph,
            found: Self::default(),
            stretches: Stretches::default(),
            item_indices: FxHashMap::default(),
            variant_indices: FxHashMap::default(),
            budget: Budget::new("a parts list"),
        };
        let stretch = sorter.stretches.of(&scene.world_transform(top)?.matrix3, &mut sorter.budget)?;
        sorter.variant(top, scene.node_of(top)?, stretch, &scene.inherited_look_of(top)?)?;
        Ok(sorter.found)
    }

    /// `None` if there is no part at all.
    pub(super) fn top(&self) -> Option<VariantIndex> {
        self.variants.len().checked_sub(1)
    }

    pub(super) fn top_item(&self) -> Option<ItemIndex> {
        self.top().map(|top| self.item_of(top))
    }

    pub(super) fn item_of(&self, variant: VariantIndex) -> ItemIndex {
        self.variants[variant].item
    }

    pub(super) fn children(&self, variant: VariantIndex) -> &[(LinkId, VariantIndex)] {
        &self.variants[variant].children
    }

    pub(super) fn child(&self, variant: VariantIndex, link: LinkId) -> Option<VariantIndex> {
        let children = self.children(variant);
        children.binary_search_by_key(&link, |&(link, _)| link).ok().map(|at| children[at].1)
    }

    /// For each variant, whether it is the item or contains it.
    pub(super) fn variants_holding(&self, item: ItemIndex) -> Vec<bool> {
        let mut holds = Vec::<bool>::with_capacity(self.variants.len());
        for variant in &self.variants {
            holds.push(variant.item == item || variant.children.iter().any(|&(_, child)| holds[child]));
        }
        holds
    }

    /// Each part with its quantity in the top item.
    pub(super) fn part_totals(&self, top: ItemIndex) -> Result<Vec<(ItemIndex, u64)>, SceneError> {
        let mut totals = vec![0_u64; self.items.len()];
        totals[top] = 1;
        for (index, item) in self.items.iter().enumerate().rev() {
            for &(inner, quantity) in &item.contents {
                let total =
                    totals[index].checked_mul(quantity).and_then(|more| more.checked_add(totals[inner]));
                totals[inner] = total.ok_or(SceneError::OverBudget { what: "a parts list" })?;
            }
        }
        Ok(totals.into_iter().enumerate().filter(|&(index, _)| !self[index].is_assembly()).collect())
    }
}

impl Index<ItemIndex> for Items {
    type Output = Item;

    fn index(&self, index: ItemIndex) -> &Item {
        &self.items[index]
    }
}

impl Item {
    pub(super) fn is_assembly(&self) -> bool {
        !self.contents.is_empty()
    }
}

impl<'a> Sorter<'a> {
    /// `None` if the instance holds no part. Recurses once for each level of the graph, whose depth is limited.
    fn variant(
        &mut self,
        instance: &Instance,
        node: NodeKey,
        stretch: StretchIndex,
        inherited: &InheritedLook,
    ) -> Result<Option<VariantIndex>, SceneError> {
        let graph = self.graph;
        let holders = instance.link().map(Holder::Link).into_iter().chain([Holder::Node(instance.node())]);
        let number = self.text(holders, PART_NUMBER);
        let key = (node, stretch, inherited.look.material, number);
        let is_shared = inherited.is_uniform_below() || graph.nodes[node].first_child.is_none();
        if let Some(&known) = self.variant_indices.get(&key).filter(|_| is_shared) {
            return Ok(known);
        }
        let mut children = Vec::new();
        for link in model_links(graph, node) {
            self.budget.spend(1, Budget::INSTANCE)?;
            let inner = self.stretches.inside(stretch, &link.link.transform.matrix3, &mut self.budget)?;
            let child =
                self.variant(&instance.through(link), link.child, inner, &inherited.through(graph, link))?;
            children.extend(child.map(|child| (link.id, child)));
        }
        let mut index = None;
        if graph.nodes[node].node.is_part() || !children.is_empty() {
            self.budget.spend(1, Budget::INSTANCE * 4)?;
            let item = self.item(instance, key, self.contents(&children));
            children.sort_unstable();
            index = Some(self.found.variants.len());
            self.found.variants.push(Variant { item, children });
        }
        if is_shared {
            self.variant_indices.insert(key, index);
        }
        Ok(index)
    }

    fn contents(&self, children: &[(LinkId, VariantIndex)]) -> Vec<(ItemIndex, u64)> {
        let mut contents = Vec::new();
        let mut positions = FxHashMap::default();
        for item in children.iter().map(|&(_, child)| self.found.item_of(child)) {
            let position = *positions.entry(item).or_insert(contents.len());
            if position == contents.len() {
                contents.push((item, 0));
            }
            contents[position].1 += 1;
        }
        contents
    }

    fn item(
        &mut self,
        instance: &Instance,
        (node, stretch, assigned, number): (NodeKey, StretchIndex, Option<MaterialId>, &'a str),
        contents: Vec<(ItemIndex, u64)>,
    ) -> ItemIndex {
        let graph = self.graph;
        let id = instance.node();
        let node = &graph.nodes[node].node;
        let [revision, description] = [REVISION, DESCRIPTION].map(|key| self.text([Holder::Node(id)], key));
        let bodies = Vec::from_iter(node.bodies().iter().map(|body| {
            let density = density_of(graph, id, body, assigned).map(f64::to_bits);
            (body.mesh.digest(), density, self.text(holders_of(id, body, assigned), MATERIAL))
        }));
        let mut seen = FxHashSet::from_iter([""]);
        let materials = Vec::from_iter(bodies.iter().map(|body| body.2).filter(|&name| seen.insert(name)));
        let names = [node.name(), number, revision];
        let mut identity = Identity { names, stretch, bodies, contents: contents.clone() };
        identity.bodies.sort_unstable();
        identity.contents.sort_unstable();
        *self.item_indices.entry(identity).or_insert_with(|| {
            let link = instance.entry(graph).and_then(Result::ok).filter(|_| node.name().is_empty());
            self.found.items.push(Item {
                name: link.map_or(node.name(), |link| link.link.name()).to_owned(),
                number: number.to_owned(),
                revision: revision.to_owned(),
                description: description.to_owned(),
                material: materials.join(", "),
                is_mirrored: self.stretches.mirrors(stretch),
                instance: instance.clone(),
                contents,
            });
            self.found.items.len() - 1
        })
    }

    /// The value of the first holder that has one.
    fn text(&self, holders: impl IntoIterator<Item = Holder>, attribute: Attribute<String>) -> &'a str {
        let side_tables = &self.graph.side_tables;
        let text_of = |holder| side_tables.attribute(&holder, attribute.key())?.as_str();
        holders.into_iter().find_map(text_of).unwrap_or_default()
    }
}
