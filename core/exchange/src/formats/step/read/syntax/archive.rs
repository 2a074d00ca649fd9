//! Compressed STEP, which some programs write as ZIP and others as gzip, whatever they call it.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::file_format::Format;
use crate::reader::{ImportJob, ReadError, read_all, unpack_limit};

/// The name that ISO 10303-21 gives to an archive's root file.
const ROOT_NAME: &str = "ISO-10303.p21";

/// The text in an archive, or else the bytes as they are.
pub(crate) fn unpack<'a>(bytes: &'a [u8], job: &ImportJob) -> Result<Cow<'a, [u8]>, ReadError> {
    let limit = unpack_limit(bytes.len());
    match bytes {
        [0x1f, 0x8b, ..] => read(MultiGzDecoder::new(bytes), limit, job).map(Cow::Owned),
        [b'P', b'K', ..] => {
            let (mut archive, names) = open(bytes, job)?;
            read(archive.by_index(find_root(&names, &job.stem)?).map_err(damaged)?, limit, job)
                .map(Cow::Owned)
        }
        _ => Ok(bytes.into()),
    }
}

/// The STEP files in a ZIP archive, to which its assembly may refer.
pub(crate) struct ArchiveMembers(FxHashMap<String, Rc<Vec<u8>>>);

impl ArchiveMembers {
    pub(crate) fn of(bytes: &[u8], job: &ImportJob) -> Result<Self, ReadError> {
        let mut members = FxHashMap::default();
        let mut budget = unpack_limit(bytes.len());
        if bytes.starts_with(b"PK") {
            let (mut archive, names) = open(bytes, job)?;
            for (index, name) in
                names.iter().enumerate().filter(|(_, name)| Format::of(name) == Some(Format::Step))
            {
                let text = read(archive.by_index(index).map_err(damaged)?, budget, job)?;
                budget -= text.len() as u64;
                members.insert(name.replace('\\', "/").to_lowercase(), Rc::new(text));
            }
        }
        Ok(Self(members))
    }

    /// The member with this path, or else the only member with this file name in any folder.
    pub(crate) fn get(&self, path: &str) -> Option<Rc<Vec<u8>>> {
        let path = path.replace('\\', "/").to_lowercase();
        let mut same_name =
            self.0.iter().filter(|(own, _)| own.rsplit('/').next() == path.rsplit('/').next());
        let sole = || same_name.next().filter(|_| same_name.next().is_none()).map(|(_, text)| text);
        self.0.get(&path).or_else(sole).cloned()
    }
}

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn open<'a>(bytes: &'a [u8], job: &ImportJob) -> Result<(Archive<'a>, Vec<String>), ReadError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = archive.file_names_raw().map(|name| job.decoder.decode_name(name).into_owned()).collect();
    Ok((archive, names))
}

fn read(source: impl Read, limit: u64, job: &ImportJob) -> Result<Vec<u8>, ReadError> {
    let on_progress = |done: usize| {
        job.progress.poll();
        job.progress.report(0, 1)?;
        if done as u64 > limit {
            return Err(ReadError::too_large(format!(
                "the file unpacks to more than its limit of {limit} bytes"
            )));
        }
        Ok(())
    };
    read_all(source, on_progress, damaged)
}

/// The index of the root file: the member with the standard's name, the only candidate, or the member named like the
/// archive.
fn find_root(names: &[String], stem: &str) -> Result<usize, ReadError> {
    // macOS adds a hidden resource file for each file.
    let file_name = |index: usize| names[index].rsplit(['/', '\\']).next().unwrap_or_default();
    let files = Vec::from_iter(
        (0..names.len()).filter(|&index| !matches!(file_name(index).as_bytes(), [] | [b'.', ..])),
    );
    let models = Vec::from_iter(
        files.iter().copied().filter(|&index| Format::of(file_name(index)) == Some(Format::Step)),
    );
    let sole = |all: &[usize]| all.first().copied().filter(|_| all.len() == 1);
    let has_archive_name =
        |index: &usize| file_name(*index).rsplit_once('.').is_some_and(|(own, _)| own == stem);
    let standard = files.iter().copied().find(|&index| names[index].eq_ignore_ascii_case(ROOT_NAME));
    standard.or(sole(&models)).or(sole(&files)).or(models.iter().copied().find(has_archive_name)).ok_or_else(
        || {
            ReadError::unsupported(format!(
                "it is an archive of {} STEP files, and not of one. Unpack it first",
                models.len()
            ))
        },
    )
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::malformed(format!("the archive is truncated or damaged: {error}"))
}
