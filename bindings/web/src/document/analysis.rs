//! Measures, clashes, parts lists and annotations.

use pleach::interop::{DIGITS, Named, Result, attached_elements};
use pleach::{ClashCheck, ClashOptions, PartsLayout, PartsList, Ray, Scene, Value};
use serde::Deserialize;

use crate::host;
use crate::wire::{Item, Json, Vector, Wire, annotation_key, json, list, reading, vector};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum Analysis {
    Measure(Item, Option<Item>),
    Pick(Vector, Vector),
    Clashes {
        instances: Option<Vec<Item>>,
        against: Option<Vec<Item>>,
        clearance: Option<f64>,
        tolerance: Option<f64>,
    },
    PartsList {
        indented: Option<bool>,
        offset: Option<usize>,
        limit: Option<usize>,
    },
    Annotations(),
}

impl Analysis {
    pub(crate) fn answer(self, scene: &Scene, wire: Wire<'_>) -> Result<Json> {
        match self {
            Self::Measure(first, second) => {
                let readings = match second {
                    Some(second) => {
                        pleach::measure_between(scene, wire.element(&first)?, wire.element(&second)?)?
                    }
                    None => pleach::measure(scene, wire.element(&first)?)?,
                };
                Ok(readings.iter().map(|own| reading(own, scene.unit())).collect())
            }
            Self::Pick(origin, direction) => {
                wire.write_hit(scene, scene.pick(&Ray::new(origin.into(), direction.into())?)?)
            }
            Self::Clashes { instances, against, clearance, tolerance } => {
                let options =
                    clearance.into_iter().fold(ClashOptions::default(), ClashOptions::with_clearance);
                let options = tolerance.into_iter().fold(options, ClashOptions::with_tolerance);
                let first =
                    wire.optional_instances(instances)?.unwrap_or(vec![scene.root_instance().clone()]);
                let check = match wire.optional_instances(against)? {
                    Some(second) => ClashCheck::between(scene, first, second, &options)?,
                    None => ClashCheck::among(scene, first, &options)?,
                };
                list(check.run_with_progress(host::progress)?.clashes(), |clash| {
                    Ok(json!({
                        "kind": clash.kind.name(),
                        "parts": wire.write_instances(&clash.parts)?,
                        "distance": clash.distance,
                        "points": clash.points.map(vector),
                        "isApproximate": clash.is_approximate,
                    }))
                })
            }
            Self::PartsList { indented, offset, limit } => {
                let all = parts_list(scene, indented)?;
                list(all.rows().iter().skip(offset.unwrap_or(0)).take(limit.unwrap_or(usize::MAX)), |row| {
                    let measures = row.measures(scene)?;
                    Ok(json!({
                        "item": row.item,
                        "level": row.level,
                        "quantity": row.quantity,
                        "name": row.name,
                        "number": row.number,
                        "revision": row.revision,
                        "description": row.description,
                        "material": row.material,
                        "volume": measures.volume,
                        "mass": measures.mass,
                        "isApproximate": measures.is_approximate,
                        "isAssembly": row.is_assembly,
                        "instance": wire.write_instance(&row.instance)?,
                    }))
                })
            }
            Self::Annotations() => list(scene.annotations(), |id| {
                let annotation = scene.annotation(id)?;
                Ok(json!({
                    "id": annotation_key(id),
                    "name": annotation.name,
                    "text": pleach::annotation_text(scene, id, None, DIGITS)?,
                    "isHidden": annotation.is_hidden,
                    "requirements": wire.write_value(&Value::serialized(&annotation.requirements)?)?,
                    "attachedTo": list(attached_elements(scene, id)?, |own| wire.write_element(&own))?,
                }))
            }),
        }
    }
}

pub(super) fn parts_list(scene: &Scene, is_indented: Option<bool>) -> Result<PartsList> {
    let layout = if is_indented == Some(true) { PartsLayout::Indented } else { PartsLayout::Flat };
    Ok(scene.parts_list(scene.root_instance(), layout)?)
}
