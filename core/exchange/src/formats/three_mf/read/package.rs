//! The ZIP archive, as a set of parts with names.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::{self, Tag, Xml};
use crate::formats::three_mf::START_PART;
use crate::reader::text::quoted;
use crate::reader::{FETCHED, Fault, Job, Locate, PARSED, read_all, unpack_limit};

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index and the size of each entry, by its [`key`].
    entries: BTreeMap<String, (usize, u64)>,
    limit: u64,
    unpacked: u64,
    /// The sizes of all the models, and of those that were parsed.
    models: [u64; 2],
}

/// Names of parts are URIs, in which case does not matter.
pub(super) fn key(name: &str) -> String {
    let name = percent_decode_str(name.trim()).decode_utf8_lossy().to_lowercase();
    name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>().join("/")
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            let cause =
                if bytes.starts_with(b"PK") { "the file is truncated or damaged" } else { "it is not 3MF" };
            Fault::malformed(format!("{cause}: {error}"))
        })?;
        let mut entries = BTreeMap::new();
        for (index, name) in archive.file_names_raw().enumerate() {
            let size = archive.by_index_data(index).map_err(fault)?.size();
            entries.insert(key(&String::from_utf8_lossy(name)), (index, size));
        }
        let models = entries.iter().filter(|(name, _)| name.ends_with(".model"));
        let models = [models.fold(0, |sum: u64, (_, (_, size))| sum.saturating_add(*size)), 0];
        Ok(Self { archive, entries, limit: unpack_limit(bytes.len()), unpacked: 0, models })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether it has no kind of part but those that Pleach writes.
    pub(super) fn is_plain(&self) -> bool {
        let kinds = ["[content_types].xml", "_rels/", "3d/_rels/", "3d/3dmodel.model", "3d/textures/"];
        self.entries.keys().all(|name| kinds.iter().any(|kind| name.starts_with(kind)))
    }

    /// The key of the model that has the build.
    pub(super) fn start(&mut self, job: &mut Job) -> Result<String, Fault> {
        let target = self.parse("_rels/.rels", job, |xml, root, _, _| {
            while let Some(relation) = xml.child_of(&root)? {
                if relation.text("Type")?.is_some_and(|kind| kind == START_PART) {
                    return Ok(Some(key(&relation.required("Target")?)));
                }
            }
            Ok(None)
        });
        target?.ok_or_else(|| Fault::malformed("it is not 3MF: its relationships name no model"))
    }

    /// Hands the root element of an XML part to `read`, with the package for any textures.
    pub(super) fn parse<T>(
        &mut self,
        name: &str,
        job: &mut Job,
        read: impl for<'b> FnOnce(
            &mut Xml<'b>,
            Tag<'b>,
            &mut Self,
            &mut crate::warnings::Warnings,
        ) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let size =
            self.entries.get(name).filter(|_| name.ends_with(".model")).map_or(0, |&(_, size)| size) as f64;
        let [all, done] = self.models.map(|bytes| bytes as f64);
        let at = |share: f64| FETCHED + (PARSED - FETCHED) * (done + size * share) / all.max(1.0);
        self.models[1] = self.models[1].saturating_add(size as u64);

        job.progress.stage(at(0.0)..at(0.2));
        let bytes = self.unpack(name, |done, all| Ok(job.progress.step(done, all)?))?;
        job.progress.stage(at(0.2)..at(1.0));
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        xml::parse(&text, &job.progress, |xml, root| read(xml, root, self, &mut job.warnings))
            .at("the part", quoted(name.as_bytes()))
    }

    pub(super) fn unpack(
        &mut self,
        name: &str,
        watch: impl Fn(usize, usize) -> Result<(), Fault>,
    ) -> Result<Vec<u8>, Fault> {
        let mut unpack = || {
            let &(index, size) = self.entries.get(name).ok_or_else(|| Fault::malformed("it is missing"))?;
            self.unpacked = self.unpacked.saturating_add(size);
            if self.unpacked > self.limit {
                let unpacked = self.unpacked;
                let limit = self.limit;
                return Err(Fault::too_large(format!(
                    "the file unpacks to {unpacked} bytes or more, and its limit is {limit}"
                )));
            }
            let entry = self.archive.by_index(index).map_err(fault)?.take(size + 1);
            let bytes = read_all(entry, |done| watch(done, size as usize), |error| fault(error.into()))?;
            if bytes.len() as u64 == size {
                Ok(bytes)
            } else {
                Err(Fault::malformed("it has not the size that it claims"))
            }
        };
        unpack().at("the part", quoted(name.as_bytes()))
    }
}

fn fault(error: ZipError) -> Fault {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Fault::unsupported(error)
        }
        ZipError::Io(cause) => Fault::malformed(format!("it is damaged: {cause}")),
        _ => Fault::malformed(format!("it is damaged: {error}")),
    }
}
