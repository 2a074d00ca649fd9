//! The slicer's own list of objects and their volumes.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::formats::three_mf::read::package::Package;
use crate::formats::three_mf::read::xml::{Tag, Xml};
use crate::reader::{Fault, Job};

/// That of Bambu Studio and OrcaSlicer, and that of PrusaSlicer.
const PARTS: [&str; 2] = ["metadata/model_settings.config", "metadata/slic3r_pe_model.config"];

/// By the ids of the objects.
#[derive(Default)]
pub(crate) struct Settings(HashMap<u32, (Volume, Vec<Volume>)>);

/// A piece of an object, or the object as a whole.
#[derive(Default, Clone)]
pub(crate) struct Volume {
    /// The object that it is a use of, in Bambu Studio and OrcaSlicer.
    pub(crate) id: Option<u32>,
    /// Its triangles in the object's own mesh, in PrusaSlicer.
    pub(crate) triangles: Option<RangeInclusive<u32>>,
    pub(crate) name: String,
    pub(crate) purpose: Purpose,
    /// From 1, or 0 for that of its object.
    pub(crate) filament: u8,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    #[default]
    Printed,
    Negative,
    Modifier,
    Blocker,
    Enforcer,
}

impl Settings {
    /// Settings that cannot be read are an error, since a modifier would otherwise pass for a solid.
    pub(crate) fn read(package: &mut Package<'_>, job: &mut Job) -> Result<Self, Fault> {
        let Some(part) = PARTS.into_iter().find(|part| package.has(part)) else { return Ok(Self::default()) };
        package.parse(part, job, |xml, root, _, _| {
            let mut objects = HashMap::new();
            while let Some(tag) = xml.child_of(&root)? {
                if tag.name() == "object" {
                    let mut volumes = Vec::new();
                    let whole = Volume::read(xml, &tag, Some(&mut volumes))?;
                    for volume in volumes.iter_mut().filter(|volume| volume.filament == 0) {
                        volume.filament = whole.filament;
                    }
                    objects.insert(tag.id("id")?, (whole, volumes));
                }
            }
            Ok(Self(objects))
        })
    }

    pub(crate) fn object(&self, id: u32) -> Option<&Volume> {
        self.0.get(&id).map(|(whole, _)| whole)
    }

    pub(crate) fn volumes(&self, id: u32) -> &[Volume] {
        self.0.get(&id).map_or(&[], |(_, volumes)| volumes)
    }
}

impl Volume {
    fn read(xml: &mut Xml<'_>, tag: &Tag<'_>, mut inner: Option<&mut Vec<Self>>) -> Result<Self, Fault> {
        let mut volume = Self {
            id: tag.index("id")?,
            triangles: tag.index("firstid")?.zip(tag.index("lastid")?).map(|(first, last)| first..=last),
            purpose: Purpose::named(&tag.text("subtype")?.unwrap_or_default()),
            ..Self::default()
        };
        while let Some(child) = xml.child_of(tag)? {
            if let ("part" | "volume", Some(inner)) = (child.name(), &mut inner) {
                inner.push(Self::read(xml, &child, None)?);
            } else if let (Some(key), Some(value)) = (child.text("key")?, child.text("value")?) {
                match &*key {
                    "name" => volume.name = value.into_owned(),
                    "extruder" => volume.filament = value.trim().parse().unwrap_or(0),
                    "volume_type" | "part_type" => volume.purpose = Purpose::named(&value),
                    // Older versions say only this. Newer ones say it of every volume that is a modifier.
                    "modifier" if value == "1" && volume.purpose == Purpose::Printed => {
                        volume.purpose = Purpose::Modifier
                    }
                    _ => {}
                }
            }
        }
        Ok(volume)
    }
}

impl Purpose {
    /// The names differ between programs, as `NegativeVolume` and `negative_part` do.
    fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let words = [
            ("negative", Self::Negative),
            ("modifier", Self::Modifier),
            ("blocker", Self::Blocker),
            ("enforcer", Self::Enforcer),
        ];
        words.into_iter().find(|(word, _)| name.contains(word)).map_or(Self::Printed, |(_, purpose)| purpose)
    }

    /// The name and the colour of the material for a volume that is not printed.
    pub(crate) fn look(self) -> Option<(&'static str, [u8; 4])> {
        Some(match self {
            Self::Printed => return None,
            Self::Negative => ("Negative volume", [0x60, 0x60, 0x60, 0x60]),
            Self::Modifier => ("Modifier", [0xe0, 0xd0, 0x30, 0x60]),
            Self::Blocker => ("Support blocker", [0xe0, 0x40, 0x40, 0x60]),
            Self::Enforcer => ("Support enforcer", [0x40, 0x60, 0xe0, 0x60]),
        })
    }
}
