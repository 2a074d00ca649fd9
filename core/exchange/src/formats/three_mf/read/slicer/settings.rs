//! The slicer's own list of objects and their volumes.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::formats::three_mf::read::package::Package;
use crate::formats::three_mf::read::xml::{Element, XmlReader};
use crate::reader::{ImportJob, ReadError};

/// The part with the settings in Bambu Studio and OrcaSlicer, and in PrusaSlicer.
const SETTINGS_PARTS: [&str; 2] = ["metadata/model_settings.config", "metadata/slic3r_pe_model.config"];

/// The settings of each object and of its volumes, by object id.
#[derive(Default)]
pub(crate) struct Settings(HashMap<u32, (Volume, Vec<Volume>)>);

/// The settings of a volume, which is a piece of an object, or of the object as a whole.
#[derive(Default, Clone)]
pub(crate) struct Volume {
    /// The id of the component's object, in Bambu Studio and OrcaSlicer.
    pub(crate) id: Option<u32>,
    /// The volume's range of triangles in its object's mesh, in PrusaSlicer.
    pub(crate) triangles: Option<RangeInclusive<u32>>,
    pub(crate) name: String,
    pub(crate) volume_type: VolumeType,
    /// Counted from 1, or 0 for the object's filament.
    pub(crate) filament: u8,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VolumeType {
    #[default]
    Printed,
    Negative,
    Modifier,
    SupportBlocker,
    SupportEnforcer,
}

impl Settings {
    /// Settings that cannot be read are an error, since a modifier would otherwise pass for a solid.
    pub(crate) fn read(package: &mut Package<'_>, job: &mut ImportJob) -> Result<Self, ReadError> {
        let Some(part) = SETTINGS_PARTS.into_iter().find(|part| package.has(part)) else {
            return Ok(Self::default());
        };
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
    fn read(
        xml: &mut XmlReader<'_>,
        tag: &Element<'_>,
        mut inner: Option<&mut Vec<Self>>,
    ) -> Result<Self, ReadError> {
        let mut volume = Self {
            id: tag.index("id")?,
            triangles: tag.index("firstid")?.zip(tag.index("lastid")?).map(|(first, last)| first..=last),
            volume_type: VolumeType::named(&tag.text("subtype")?.unwrap_or_default()),
            ..Self::default()
        };
        while let Some(child) = xml.child_of(tag)? {
            if let ("part" | "volume", Some(inner)) = (child.name(), &mut inner) {
                inner.push(Self::read(xml, &child, None)?);
            } else if let (Some(key), Some(value)) = (child.text("key")?, child.text("value")?) {
                match &*key {
                    "name" => volume.name = value.into_owned(),
                    "extruder" => volume.filament = value.trim().parse().unwrap_or(0),
                    "volume_type" | "part_type" => volume.volume_type = VolumeType::named(&value),
                    // Older slicers write only this key. Newer ones write it for every volume that is a modifier.
                    "modifier" if value == "1" && volume.volume_type == VolumeType::Printed => {
                        volume.volume_type = VolumeType::Modifier
                    }
                    _ => {}
                }
            }
        }
        Ok(volume)
    }
}

impl VolumeType {
    /// The names differ between programs, as `NegativeVolume` and `negative_part` do.
    fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let words = [
            ("negative", Self::Negative),
            ("modifier", Self::Modifier),
            ("blocker", Self::SupportBlocker),
            ("enforcer", Self::SupportEnforcer),
        ];
        words
            .into_iter()
            .find(|(word, _)| name.contains(word))
            .map_or(Self::Printed, |(_, volume_type)| volume_type)
    }

    /// The name and the colour of the material for a volume that is not printed.
    pub(crate) fn material_style(self) -> Option<(&'static str, [u8; 4])> {
        Some(match self {
            Self::Printed => return None,
            Self::Negative => ("Negative volume", [0x60, 0x60, 0x60, 0x60]),
            Self::Modifier => ("Modifier", [0xe0, 0xd0, 0x30, 0x60]),
            Self::SupportBlocker => ("Support blocker", [0xe0, 0x40, 0x40, 0x60]),
            Self::SupportEnforcer => ("Support enforcer", [0x40, 0x60, 0xe0, 0x60]),
        })
    }
}
