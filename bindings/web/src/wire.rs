//! The library's values as JSON. `package/rpc/wire.ts` turns an object with a key that starts with `$` into what it stands for.

use pleach::glam::{DAffine3, DMat4, DVec3};
use pleach::interop::{DIGITS, Error, ErrorCode, Named, Result, SharedDocument, affine_of, reading_name};
use pleach::{
    AnnotationId, Element, Hit, Instance, NodeId, Reading, ReadingKind, Ref, Scene, Subshape, SubshapeKind,
    Unit, Value,
};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
pub(crate) use serde_json::{Value as Json, json};

pub(crate) type Vector = [f64; 3];

/// An enum's value, given by its name.
#[derive(Clone, Copy)]
pub(crate) struct Name<T>(pub(crate) T);

/// An instance, or one of its faces, edges and vertices.
#[derive(Deserialize)]
pub(crate) struct Item {
    #[serde(rename = "$instance")]
    id: u64,
    /// The kind, the body and the id. Those are strings, since a number of JavaScript has 53 bits.
    subshape: Option<(Name<SubshapeKind>, String, String)>,
}

/// Converts what refers to a document.
#[derive(Clone, Copy)]
pub(crate) struct Wire<'a>(pub(crate) &'a SharedDocument);

impl<'de, T: Named> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::named(&String::deserialize(input)?).map(Self).map_err(D::Error::custom)
    }
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // The caller has never seen the text, so a place in it would not help.
        let message = error.to_string();
        Error::invalid(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
    })
}

fn number_of(id: &str) -> Result<u64> {
    id.parse().map_err(|_| Error::invalid(format!("{id:?} is no id")))
}

pub(crate) fn annotation_key(id: AnnotationId) -> String {
    format!("{}-{}", id.owner().to_u64(), id.number())
}

pub(crate) fn annotation_of(key: &str) -> Result<AnnotationId> {
    let missing = || Error::new(ErrorCode::NotFound, format!("there is no annotation {key:?}"));
    let (owner, number) = key.split_once('-').ok_or_else(missing)?;
    Ok(AnnotationId::new(NodeId::from_u64(number_of(owner)?).ok_or_else(missing)?, number_of(number)?))
}

/// Matrices have 16 numbers, column by column, as in `DOMMatrix` and three.js.
pub(crate) fn transform_of(columns: &[f64; 16]) -> Result<DAffine3> {
    affine_of(DMat4::from_cols_array(columns))
}

pub(crate) fn matrix(transform: DAffine3) -> Json {
    json!(DMat4::from(transform).to_cols_array())
}

pub(crate) fn vector(vector: DVec3) -> Json {
    json!(vector.to_array())
}

pub(crate) fn reading(reading: &Reading, unit: Option<Unit>) -> Json {
    json!({
        "name": reading_name(reading),
        "label": reading.kind.to_string(),
        "value": if reading.kind == ReadingKind::Angle { reading.value.to_degrees() } else { reading.value },
        "text": reading.format(unit, None, DIGITS),
        "isApproximate": reading.is_approximate,
        "points": reading.points.map(|points| points.map(vector)),
    })
}

pub(crate) fn list<T>(
    items: impl IntoIterator<Item = T>,
    write: impl FnMut(T) -> Result<Json>,
) -> Result<Json> {
    items.into_iter().map(write).collect()
}

/// # From the page
impl Wire<'_> {
    pub(crate) fn element(self, item: &Item) -> Result<Element> {
        let subshape = |(kind, body, id): &(Name<SubshapeKind>, String, String)| {
            Ok::<_, Error>(Subshape { kind: kind.0, body: number_of(body)?, id: number_of(id)? })
        };
        let subshape = item.subshape.as_ref().map(subshape).transpose()?;
        Ok(Element { instance: self.0.instance(item.id)?, subshape })
    }

    pub(crate) fn elements(self, items: &[Item]) -> Result<Vec<Element>> {
        items.iter().map(|item| self.element(item)).collect()
    }

    pub(crate) fn instance(self, item: &Item) -> Result<Instance> {
        match item.subshape {
            Some(_) => Err(Error::invalid("expected an instance, not a face, an edge or a vertex")),
            None => self.0.instance(item.id),
        }
    }

    pub(crate) fn instances(self, items: &[Item]) -> Result<Vec<Instance>> {
        items.iter().map(|item| self.instance(item)).collect()
    }

    pub(crate) fn optional_instances(self, items: Option<Vec<Item>>) -> Result<Option<Vec<Instance>>> {
        items.map(|items| self.instances(&items)).transpose()
    }

    /// The value of an attribute.
    pub(crate) fn value(self, json: Json) -> Result<Value> {
        Ok(match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(flag),
            Json::Number(number) => {
                number.as_i128().map_or(Value::Number(number.as_f64().unwrap_or_default()), Value::Integer)
            }
            Json::String(text) => Value::Text(text),
            Json::Array(items) => {
                Value::List(items.into_iter().map(|own| self.value(own)).collect::<Result<_>>()?)
            }
            Json::Object(ref entries) if entries.contains_key("$instance") => {
                let Element { instance, subshape } = self.element(&parse(&json.to_string())?)?;
                subshape.map_or(Ref::instance(&instance), |own| Ref::subshape(&instance, own)).into()
            }
            Json::Object(entries) => Value::Map(
                entries.into_iter().map(|(key, own)| Ok((key, self.value(own)?))).collect::<Result<_>>()?,
            ),
        })
    }
}

/// # To the page
impl Wire<'_> {
    pub(crate) fn write_instance(self, instance: &Instance) -> Result<Json> {
        let id = self.0.id_of(instance)?;
        self.0.read(|document| {
            let (scene, instance) = (document.scene(), document.scene().follow(instance)?);
            Ok(json!({ "$instance": id, "name": scene.instance_name(&instance)?, "path": scene.path(&instance)? }))
        })
    }

    pub(crate) fn write_instances<'a>(
        self,
        instances: impl IntoIterator<Item = &'a Instance>,
    ) -> Result<Json> {
        list(instances, |own| self.write_instance(own))
    }

    pub(crate) fn write_element(self, element: &Element) -> Result<Json> {
        let mut json = self.write_instance(&element.instance)?;
        if let Some(Subshape { kind, body, id }) = element.subshape {
            json["subshape"] = json!([kind.name(), body.to_string(), id.to_string()]);
        }
        Ok(json)
    }

    pub(crate) fn write_hit(self, scene: &Scene, hit: Option<Hit>) -> Result<Json> {
        let Some(hit) = hit else { return Ok(Json::Null) };
        let subshape = hit.subshape.or(hit.face(scene.node(hit.instance.node())?));
        Ok(json!({
            "instance": self.write_instance(&hit.instance)?,
            "subshape": subshape.map(|own| self.write_element(&(&hit.instance, own).into())).transpose()?,
            "point": vector(hit.point),
            "normal": vector(hit.normal),
            "distance": hit.distance,
        }))
    }

    /// A map is a list of entries, so that a model's keys are never taken for the marks of this format.
    pub(crate) fn write_map<'a>(self, entries: impl Iterator<Item = (&'a str, &'a Value)>) -> Result<Json> {
        Ok(json!({ "$map": list(entries, |(key, value)| Ok(json!([key, self.write_value(value)?])))? }))
    }

    /// A reference to what is gone, or to a node, is null.
    pub(crate) fn write_value(self, value: &Value) -> Result<Json> {
        let referred = |path, subshape| {
            let instance = self.0.read(|document| Ok(document.scene().follow_path(path).ok()))?;
            instance.map_or(Ok(Json::Null), |instance| self.write_element(&Element { instance, subshape }))
        };
        Ok(match value {
            Value::Bool(flag) => json!(flag),
            Value::Integer(number) => json!({ "$integer": number.to_string() }),
            Value::Number(number) => json!(number),
            Value::Text(text) => json!(text),
            Value::Blob(bytes) => json!({ "$bytes": bytes[..] }),
            Value::List(items) => list(items, |own| self.write_value(own))?,
            Value::Map(entries) => self.write_map(entries.iter().map(|(key, own)| (&**key, own)))?,
            Value::Ref(Ref::Instance(path)) => referred(path, None)?,
            Value::Ref(Ref::Subshape(path, subshape)) => referred(path, Some(*subshape))?,
            _ => Json::Null,
        })
    }
}
