//! Making a document from what the worker has opened.

use pleach::interop::Result;
use pleach::nurbs::Tolerance;
use pleach::{Document, ImportOptions, Scene, Unit, UpAxis};
use serde::Deserialize;

use crate::host::{self, Source};
use crate::wire::Name;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Opening {
    Empty {
        unit: Option<Name<Unit>>,
        up: Option<Name<UpAxis>>,
    },
    Sample {},
    /// A `.pleach` file, which is read as it is needed.
    Document {
        size: u64,
    },
    Model {
        name: String,
        unit: Option<Name<Unit>>,
        up: Option<Name<UpAxis>>,
        tolerance: Option<f64>,
        angle_tolerance: Option<f64>,
    },
    /// A document of this size, followed by the records of its feed.
    Journal {
        size: usize,
    },
}

impl Opening {
    /// The document and the warnings. `bytes` are those of a model or a journal.
    pub(crate) fn open(self, bytes: &[u8]) -> Result<(Document, Vec<String>)> {
        let document = match self {
            Self::Empty { unit, up } => {
                let up = up.map_or(UpAxis::Z, |up| up.0);
                Document::new(Scene::new().with_unit(unit.map(|unit| unit.0)).with_up_axis(up))
            }
            Self::Sample {} => Document::new(pleach::sample::car()),
            Self::Document { size } => Document::open_source(Source(size))?,
            Self::Model { name, unit, up, tolerance, angle_tolerance } => {
                let chord = tolerance.map_or(Ok(Tolerance::default()), Tolerance::absolute)?;
                let tolerance =
                    angle_tolerance.map_or(Ok(chord), |own| chord.with_angle(own.to_radians()))?;
                let options = ImportOptions::default()
                    .with_unit(unit.map(|unit| unit.0))
                    .with_up_axis(up.map(|up| up.0))
                    .with_tolerance(tolerance, None)
                    .with_resolver(host::side_file)
                    .with_progress(host::progress);
                let imported = pleach::import_bytes(name, bytes, &options)?;
                return Ok((Document::new(imported.scene), imported.warnings));
            }
            Self::Journal { size } => {
                let (base, records) = bytes.split_at(size);
                let mut document = Document::read(base)?;
                let warning = document.apply_records(records).err();
                let warning = warning.map(|error| format!("Some unsaved steps may be missing. {error}"));
                return Ok((document, warning.into_iter().collect()));
            }
        };
        Ok((document, Vec::new()))
    }
}
