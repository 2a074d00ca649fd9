//! The OPC package: a ZIP archive of named parts.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::{self, Element, XmlReader};
use crate::formats::three_mf::START_PART_RELATIONSHIP;
use crate::reader::text::quoted;
use crate::reader::{FETCH_END, ImportJob, PARSE_END, ReadError, WithLocation, read_all, unpack_limit};
use crate::warnings::Warnings;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index and the size of each entry, by its [`key`].
    entries: BTreeMap<String, (usize, u64)>,
    limit: u64,
    unpacked: u64,
    /// The total size of the model parts, for progress.
    model_bytes: u64,
    /// The size of the model parts that have been parsed.
    model_bytes_parsed: u64,
}

/// Normalises a part name. Part names are URIs, and case-insensitive.
pub(super) fn key(name: &str) -> String {
    let name = percent_decode_str(name.trim()).decode_utf8_lossy().to_lowercase();
    name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>().join("/")
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            let cause =
                if bytes.starts_with(b"PK") { "the file is truncated or damaged" } else { "it is not 3MF" };
            ReadError::malformed(format!("{cause}: {error}"))
        })?;
        let mut entries = BTreeMap::new();
        for (index, name) in archive.file_names_raw().enumerate() {
            let size = archive.by_index_data(index).map_err(zip_error)?.size();
            entries.insert(key(&String::from_utf8_lossy(name)), (index, size));
        }
        let models = entries.iter().filter(|(name, _)| name.ends_with(".model"));
        let model_bytes = models.fold(0, |sum: u64, (_, (_, size))| sum.saturating_add(*size));
        Ok(Self {
            archive,
            entries,
            limit: unpack_limit(bytes.len()),
            unpacked: 0,
            model_bytes,
            model_bytes_parsed: 0,
        })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether the package has only the kinds of part that Pleach writes.
    pub(super) fn has_only_pleach_parts(&self) -> bool {
        let kinds = ["[content_types].xml", "_rels/", "3d/_rels/", "3d/3dmodel.model", "3d/textures/"];
        self.entries.keys().all(|name| kinds.iter().any(|kind| name.starts_with(kind)))
    }

    /// The key of the root model part, which has the build.
    pub(super) fn root_model_key(&mut self, job: &mut ImportJob) -> Result<String, ReadError> {
        let target = self.parse("_rels/.rels", job, |xml, root, _, _| {
            while let Some(relation) = xml.child_of(&root)? {
                if relation.text("Type")?.is_some_and(|kind| kind == START_PART_RELATIONSHIP) {
                    return Ok(Some(key(&relation.required("Target")?)));
                }
            }
            Ok(None)
        });
        target?.ok_or_else(|| ReadError::malformed("it is not 3MF: its relationships name no model"))
    }

    /// Parses an XML part. `read` gets its root element, and the package for loading textures.
    pub(super) fn parse<T>(
        &mut self,
        name: &str,
        job: &mut ImportJob,
        read: impl for<'b> FnOnce(
            &mut XmlReader<'b>,
            Element<'b>,
            &mut Self,
            &mut Warnings,
        ) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let size =
            self.entries.get(name).filter(|_| name.ends_with(".model")).map_or(0, |&(_, size)| size) as f64;
        let all = self.model_bytes as f64;
        let done = self.model_bytes_parsed as f64;
        let at =
            |fraction: f64| FETCH_END + (PARSE_END - FETCH_END) * (done + size * fraction) / all.max(1.0);
        self.model_bytes_parsed = self.model_bytes_parsed.saturating_add(size as u64);

        job.progress.begin_phase(at(0.0)..at(0.2));
        let bytes = self.unpack(name, |done, all| Ok(job.progress.report(done, all)?))?;
        job.progress.begin_phase(at(0.2)..at(1.0));
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        xml::parse(&text, &job.progress, |xml, root| read(xml, root, self, &mut job.warnings))
            .at("the part", quoted(name.as_bytes()))
    }

    pub(super) fn unpack(
        &mut self,
        name: &str,
        on_progress: impl Fn(usize, usize) -> Result<(), ReadError>,
    ) -> Result<Vec<u8>, ReadError> {
        let mut unpack = || {
            let &(index, size) =
                self.entries.get(name).ok_or_else(|| ReadError::malformed("it is missing"))?;
            self.unpacked = self.unpacked.saturating_add(size);
            if self.unpacked > self.limit {
                let unpacked = self.unpacked;
                let limit = self.limit;
                return Err(ReadError::too_large(format!(
                    "the file unpacks to {unpacked} bytes or more, and its limit is {limit}"
                )));
            }
            let entry = self.archive.by_index(index).map_err(zip_error)?.take(size + 1);
            let bytes =
                read_all(entry, |done| on_progress(done, size as usize), |error| zip_error(error.into()))?;
            if bytes.len() as u64 == size {
                Ok(bytes)
            } else {
                Err(ReadError::malformed("it has not the size that it claims"))
            }
        };
        unpack().at("the part", quoted(name.as_bytes()))
    }
}

fn zip_error(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            ReadError::unsupported(error)
        }
        ZipError::Io(cause) => ReadError::malformed(format!("it is damaged: {cause}")),
        _ => ReadError::malformed(format!("it is damaged: {error}")),
    }
}
