//! Reading and changing the selection.

use pleach::interop::Result;
use pleach::{Element, Instance, SceneError, SelectionMut};
use serde::Deserialize;

use crate::wire::{Item, Json, Wire, list};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum SelectionCall {
    Instances(),
    Subshapes(),
    Set(Vec<Item>),
    Add(Vec<Item>),
    Remove(Vec<Item>),
    Toggle(Vec<Item>),
    Invert(),
    SelectAllUses(),
}

impl SelectionCall {
    pub(crate) fn run(self, wire: Wire<'_>) -> Result<Json> {
        let document = wire.0;
        let split = |items: &[Item]| document.split(&wire.elements(items)?);
        let select = |change: &mut dyn FnMut(&mut SelectionMut<'_>) -> Result<(), SceneError>| {
            document.select(|selection| Ok(change(selection)?))
        };
        match self {
            Self::Instances() => return document.read(|own| wire.write_instances(own.scene().selection())),
            Self::Subshapes() => {
                return document.read(|own| {
                    let selection = own.scene().selection();
                    let of = |item: &Instance| {
                        Vec::from_iter(selection.subshapes(item).map(|own| Element::from((item, own))))
                    };
                    list(selection.iter().flat_map(of), |own| wire.write_element(&own))
                });
            }
            Self::Set(items) => document.set_selection(&wire.elements(&items)?)?,
            Self::Add(items) => {
                let (whole, subshapes) = split(&items)?;
                select(&mut |own| own.add(&whole).and_then(|()| own.add_subshapes(subshapes.clone())))?
            }
            Self::Remove(items) => {
                let (whole, subshapes) = split(&items)?;
                select(&mut |own| {
                    own.remove(&whole);
                    own.remove_subshapes(subshapes.clone())
                })?
            }
            Self::Toggle(items) => {
                let (whole, subshapes) = split(&items)?;
                select(&mut |own| own.toggle(&whole).and_then(|()| own.toggle_subshapes(subshapes.clone())))?
            }
            Self::Invert() => select(&mut |own| own.invert())?,
            Self::SelectAllUses() => select(&mut |own| own.select_all_uses())?,
        }
        Ok(Json::Null)
    }
}
