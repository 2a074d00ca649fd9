//! Attributes, and what can have them.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use pleach::interop::{Error, Result, SharedDocument};
use pleach::{Blob, Target, Value};

use super::query;
use crate::handles::{PleachDocument, PleachEdit, get, give_list};
use crate::status::{PleachStatus, call};
use crate::values::choices::{choices, chosen};
use crate::values::ids;
use crate::values::pointers::{PleachText, array, required};

/// What a target is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachTargetKind {
    Document,
    /// One instance alone. No node is copied for that.
    Instance,
    /// All uses of a node.
    Node,
    Link,
}
choices! { PleachTargetKind, "the kind of target", Document, Instance, Node, Link }

/// What gets an attribute, a material or a visibility.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachTarget {
    pub kind: MaybeUninit<PleachTargetKind>,
    pub id: u64,
}

/// What a value is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachValueKind {
    /// There is no attribute. Setting this removes one.
    Absent,
    /// In `integer`.
    Bool,
    Integer,
    Number,
    /// In `data`. Text that a function returns also ends with a zero, which `size` does not count.
    Text,
    /// In `data`.
    Bytes,
    /// A list, a map or a reference that another language has stored. It is kept, and cannot be read or set here.
    Other,
}
choices! { PleachValueKind, "the kind of value", Absent, Bool, Integer, Number, Text, Bytes }

/// The value of an attribute. pleach_free() frees the `data` of one that a function has returned.
#[repr(C)]
pub struct PleachValue {
    pub kind: MaybeUninit<PleachValueKind>,
    pub integer: i64,
    pub number: f64,
    pub data: *const c_void,
    pub size: usize,
}

impl PleachTarget {
    pub(super) fn get(self, document: &SharedDocument) -> Result<Target> {
        Ok(match chosen(self.kind)? {
            PleachTargetKind::Document => Target::Document,
            PleachTargetKind::Instance => document.instance(self.id)?.into(),
            PleachTargetKind::Node => ids::node(self.id)?.into(),
            PleachTargetKind::Link => ids::link(self.id)?.into(),
        })
    }
}

impl PleachValue {
    fn get(&self) -> Result<Option<Value>> {
        // SAFETY: the caller's `data` has `size` bytes.
        let bytes = || unsafe { array(self.data.cast::<u8>(), self.size, "the data of the value") };
        Ok(Some(match chosen(self.kind)? {
            PleachValueKind::Bool => (self.integer != 0).into(),
            PleachValueKind::Integer => self.integer.into(),
            PleachValueKind::Number => self.number.into(),
            PleachValueKind::Text => {
                str::from_utf8(bytes()?).map_err(|_| Error::invalid("the text is not UTF-8"))?.into()
            }
            PleachValueKind::Bytes => Blob::new(bytes()?).into(),
            PleachValueKind::Absent | PleachValueKind::Other => return Ok(None),
        }))
    }

    fn of(value: Option<&Value>) -> Self {
        let of = |kind| Self {
            kind: MaybeUninit::new(kind),
            integer: 0,
            number: 0.0,
            data: std::ptr::null(),
            size: 0,
        };
        match value {
            None => of(PleachValueKind::Absent),
            Some(&Value::Bool(own)) => Self { integer: own.into(), ..of(PleachValueKind::Bool) },
            Some(&Value::Integer(own)) if let Ok(integer) = own.try_into() => {
                Self { integer, number: own as f64, ..of(PleachValueKind::Integer) }
            }
            Some(&Value::Number(number)) => Self { number, ..of(PleachValueKind::Number) },
            Some(Value::Text(own)) => Self {
                data: give_list([own.as_bytes(), &[0]].concat()).cast(),
                size: own.len(),
                ..of(PleachValueKind::Text)
            },
            Some(Value::Blob(own)) => {
                Self { data: give_list(own.to_vec()).cast(), size: own.len(), ..of(PleachValueKind::Bytes) }
            }
            Some(_) => of(PleachValueKind::Other),
        }
    }
}

/// The attribute with a key such as "acme:thread" or "pleach:part_number".
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_attribute(
    document: *const PleachDocument,
    target: PleachTarget,
    key: PleachText,
    value: Option<&mut MaybeUninit<PleachValue>>,
) -> PleachStatus {
    query(document, value, |shared, scene| {
        Ok(PleachValue::of(scene.attribute(target.get(shared)?, key.get("the key")?)?))
    })
}

/// Sets or removes an attribute.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_edit_set_attribute(
    edit: *mut PleachEdit,
    target: PleachTarget,
    key: PleachText,
    value: Option<&PleachValue>,
) -> PleachStatus {
    call(|| {
        let own = &get(edit)?.0;
        let (target, key, value) =
            (target.get(own.document())?, key.get("the key")?, required(value, "the value")?.get()?);
        own.edit(|edit| match value {
            Some(value) => Ok(edit.set_attribute(target, key, value)?),
            None => Ok(edit.remove_attribute(target, key)?),
        })
    })
}
