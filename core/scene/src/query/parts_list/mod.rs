//! Parts lists, flat and indented.

mod items;
mod stretches;

use rustc_hash::FxHashMap;

use crate::error::SceneError;
use crate::instance::Instance;
use crate::scene::{Budget, Scene};
use items::{ItemIndex, Items, VariantIndex};

/// How a [`PartsList`] is arranged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum PartsLayout {
    /// One row for each distinct part, with its quantity in the whole.
    #[default]
    Flat,
    /// Each assembly is followed by the rows of its contents, with their quantities in one such assembly.
    Indented,
}

/// A bill of materials, from [`Scene::parts_list`]. It describes the scene as it was then.
#[derive(Debug, Clone)]
pub struct PartsList {
    layout: PartsLayout,
    rows: Vec<PartsRow>,
    top: Instance,
    items: Items,
    /// By the row of the assembly above, which a flat list never has, and the item.
    row_indices: FxHashMap<(Option<usize>, ItemIndex), usize>,
}

/// One row of a [`PartsList`]. Text that the model lacks is empty.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PartsRow {
    /// The item number, as a balloon shows it. It counts from 1, and in an indented list from 1 in each assembly.
    pub item: usize,
    /// How many assemblies lie above the row in an indented list.
    pub level: usize,
    /// The quantity in one of the assembly above, or in the whole if there is none.
    pub quantity: u64,
    /// The node's name or, if it has none, that of its first link.
    pub name: String,
    /// The [part number](crate::metadata::PART_NUMBER) of the link, or else of the node.
    pub number: String,
    /// The node's [revision](crate::metadata::REVISION).
    pub revision: String,
    /// The node's [description](crate::metadata::DESCRIPTION).
    pub description: String,
    /// The [materials](crate::metadata::MATERIAL) of a part's bodies, separated by commas.
    pub material: String,
    /// Whether the row is a group.
    pub is_assembly: bool,
    /// Whether the instances are mirror images of their node, and so of the opposite hand.
    pub is_mirrored: bool,
    /// The first instance of this part or assembly, which stands for all.
    pub instance: Instance,
    index: usize,
    item_index: ItemIndex,
}

/// The measures of one piece of a [`PartsRow`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PieceMeasures {
    /// The [volume](Scene::volume) of the solids, if there are any.
    pub volume: Option<f64>,
    /// The [mass](Scene::mass_properties) in kilograms, if there are solids and each has a density.
    pub mass: Option<f64>,
    /// Whether any solid was measured by its triangles.
    pub is_approximate: bool,
}

impl Scene {
    /// The parts inside the instance, in the order in which the tree first has them. Hidden parts count, and construction
    /// geometry and annotations do not. No mesh is read, and the time follows the number of links, not of instances.
    ///
    /// Parts share a row if they have the same name, part number, revision, meshes, materials, densities, scale and hand,
    /// whether or not they share a node. Assemblies share one if they have the same names and contents, wherever those lie.
    #[doc(alias("BOM", "bill of materials"))]
    pub fn parts_list(&self, instance: &Instance, layout: PartsLayout) -> Result<PartsList, SceneError> {
        let items = Items::inside(self, instance)?;
        let mut list = PartsList {
            layout,
            rows: Vec::new(),
            top: instance.clone(),
            items,
            row_indices: FxHashMap::default(),
        };
        match (layout, list.items.top_item()) {
            (_, None) => {}
            (PartsLayout::Indented, Some(top)) if list.items[top].is_assembly() => {
                list.add_contents(top, None, &mut Budget::new("an indented parts list"))?;
            }
            (_, Some(top)) => {
                for (position, (part, quantity)) in list.items.part_totals(top)?.into_iter().enumerate() {
                    list.add_row(part, quantity, position, None);
                }
            }
        }
        Ok(list)
    }
}

impl PartsList {
    /// How the list is arranged.
    pub fn layout(&self) -> PartsLayout {
        self.layout
    }

    /// The rows, from the top down.
    pub fn rows(&self) -> &[PartsRow] {
        &self.rows
    }

    /// The row that counts an instance. In a flat list, a group has none.
    pub fn row_of(&self, instance: &Instance) -> Option<&PartsRow> {
        let depth = instance.ancestors().position(|ancestor| *ancestor == self.top)?;
        let links = instance.links();
        let mut place = self.start()?;
        for &link in &links[links.len() - depth..] {
            place = self.step(place, self.items.child(place.0, link)?);
        }
        Some(&self.rows[place.1?])
    }

    /// All the instances that one of the list's rows counts. It refuses to list more than about a million.
    pub fn instances(&self, scene: &Scene, row: &PartsRow) -> Result<Vec<Instance>, SceneError> {
        let holds_item = self.items.variants_holding(row.item_index);
        let mut budget = Budget::new("a list of instances");
        let mut found = Vec::new();
        let mut pending = Vec::from_iter(self.start().map(|place| (place, self.top.clone())));
        while let Some((place, instance)) = pending.pop() {
            if place.1 == Some(row.index) {
                found.push(instance);
                continue;
            }
            let children = self.items.children(place.0);
            budget.spend(children.len(), 1)?;
            for &(link, child) in children.iter().rev().filter(|&&(_, child)| holds_item[child]) {
                budget.spend(1, Budget::ALLOCATION)?;
                pending.push((self.step(place, child), scene.child(&instance, link)?));
            }
        }
        Ok(found)
    }

    /// The variant of the top instance, and its row if it is a part.
    fn start(&self) -> Option<(VariantIndex, Option<usize>)> {
        Some(self.step((0, None), self.items.top()?))
    }

    /// From a variant and its row to one of its children.
    fn step(
        &self,
        (_, row): (VariantIndex, Option<usize>),
        child: VariantIndex,
    ) -> (VariantIndex, Option<usize>) {
        (child, self.row_indices.get(&(row, self.items.item_of(child))).copied())
    }

    /// Recurses once for each level of the graph, whose depth is limited.
    fn add_contents(
        &mut self,
        assembly: ItemIndex,
        row: Option<usize>,
        budget: &mut Budget,
    ) -> Result<(), SceneError> {
        for (position, (item, quantity)) in self.items[assembly].contents.clone().into_iter().enumerate() {
            budget.spend(1, Budget::ALLOCATION)?;
            self.add_row(item, quantity, position, row);
            self.add_contents(item, Some(self.rows.len() - 1), budget)?;
        }
        Ok(())
    }

    fn add_row(&mut self, item_index: ItemIndex, quantity: u64, position: usize, above: Option<usize>) {
        let item = &self.items[item_index];
        let index = self.rows.len();
        self.row_indices.insert((above, item_index), index);
        self.rows.push(PartsRow {
            item: position + 1,
            level: above.map_or(0, |above| self.rows[above].level + 1),
            quantity,
            name: item.name.clone(),
            number: item.number.clone(),
            revision: item.revision.clone(),
            description: item.description.clone(),
            material: item.material.clone(),
            is_assembly: item.is_assembly(),
            is_mirrored: item.is_mirrored,
            instance: item.instance.clone(),
            index,
            item_index,
        });
    }
}

impl PartsRow {
    /// The volume and the mass of one piece. This reads the meshes of its [`instance`](Self::instance).
    pub fn measures(&self, scene: &Scene) -> Result<PieceMeasures, SceneError> {
        let solids = scene.volume_properties(&self.instance)?;
        let volume = Some(solids.mass()).filter(|&volume| volume > 0.0);
        let mass = volume.and(scene.known_mass_properties(&self.instance)?).map(|mass| mass.mass());
        Ok(PieceMeasures { volume, mass, is_approximate: solids.is_approximate() })
    }
}
