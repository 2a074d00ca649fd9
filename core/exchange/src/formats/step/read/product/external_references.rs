//! Follows references to external files, and reads each file once.

use std::rc::Rc;

use pleach_geometry::glam::DAffine3;
use rustc_hash::FxHashMap;

use crate::file_format::Format;
use crate::formats::step::read::STRUCTURE_END;
use crate::formats::step::read::model::{Component, StepModel};
use crate::formats::step::read::syntax::{ArchiveMembers, File};
use crate::reader::text::quoted;
use crate::reader::{ImportJob, ReadError, WithLocation};

/// A longer chain of files that each only refer to the next is taken for a cycle.
const MAX_CHAIN: usize = 1024;

/// Reads the main file and every file that it refers to into one model.
pub(crate) fn read_model(bytes: &[u8], job: &mut ImportJob) -> Result<StepModel, ReadError> {
    let mut model = StepModel::default();
    model.roots = super::read(&File::parse(bytes, job)?, &mut model, job)?;
    job.progress.begin_phase(STRUCTURE_END..STRUCTURE_END);

    // For each definition: the folder of its file, and the external definition that replaces it.
    let mut folders = vec![Rc::<str>::from(""); model.definitions.len()];
    let mut replacements = FxHashMap::default();
    let mut roots_by_file = FxHashMap::<*const Vec<u8>, Result<Vec<usize>, ReadError>>::default();
    let has_parts_elsewhere = model.definitions.iter().any(|definition| !definition.documents.is_empty());
    let members = ArchiveMembers::of(if has_parts_elsewhere { bytes } else { &[] }, job)?;
    let mut at = 0;
    while let Some(definition) = model.definitions.get_mut(at) {
        let documents = std::mem::take(&mut definition.documents);
        let chosen =
            documents.iter().find(|name| Format::of(name) == Some(Format::Step)).or(documents.first());
        if let Some(name) = chosen {
            job.has_geometry |= Format::of(name) == Some(Format::Step);
            let found = fetch(&folders[at], name, &members, job).and_then(|(path, bytes)| {
                let read = || {
                    let roots = super::read(&File::parse(&bytes, job)?, &mut model, job)?;
                    let is_empty = roots.iter().all(|&root| model.definitions[root].is_empty());
                    if is_empty { Err(ReadError::malformed("it holds no shape")) } else { Ok(roots) }
                };
                let roots = roots_by_file.entry(Rc::as_ptr(&bytes)).or_insert_with(read).clone();
                folders.resize(
                    model.definitions.len(),
                    path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)].into(),
                );
                roots.at("the file", quoted(name.as_bytes()))
            });
            job.progress.poll();
            job.progress.report(1, 1)?;
            match found {
                Ok(roots) => {
                    if let Some(root) = attach_roots(&mut model, at, &roots) {
                        replacements.insert(at, root);
                    }
                }
                Err(error) => {
                    let product = model.definitions[at].label();
                    job.warnings.add(format!("{product}: its shape is left out: {}", error.message));
                }
            }
        }
        at += 1;
    }
    replace(&mut model, &replacements)?;
    Ok(model)
}

/// Loads an external file, and returns the path at which it was found. A name may be a path on the author's computer.
fn fetch(
    folder: &str,
    name: &str,
    members: &ArchiveMembers,
    job: &mut ImportJob,
) -> Result<(String, Rc<Vec<u8>>), ReadError> {
    if Format::of(name) != Some(Format::Step) {
        return Err(ReadError::unsupported(format!("the file {} is not STEP", quoted(name.as_bytes()))));
    }
    let mut read = |path: String| {
        members.get(&path).map_or_else(|| job.side_files.read(&path), Ok).map(|bytes| (path, bytes))
    };
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let given = if name.starts_with('/') { name.to_owned() } else { format!("{folder}{name}") };
    read(given).or_else(|error| read(format!("{folder}{last}")).or(Err(error)))
}

/// Returns the external root that is the referring product, if there is one. Otherwise the product becomes a group of
/// all the roots.
fn attach_roots(model: &mut StepModel, at: usize, roots: &[usize]) -> Option<usize> {
    let is_same =
        |&&root: &&usize| model.definitions[root].data.part_number == model.definitions[at].data.part_number;
    let same = roots.iter().find(is_same).or(roots.first().filter(|_| roots.len() == 1)).copied();
    match same {
        Some(root) if model.definitions[root].name.is_empty() => {
            model.definitions[root].name = model.definitions[at].name.clone();
        }
        Some(_) => {}
        None => {
            let to_component = |&definition: &usize| Component {
                definition,
                name: String::new(),
                transform: DAffine3::IDENTITY,
                data: None,
            };
            model.definitions[at].components = roots.iter().map(to_component).collect();
        }
    }
    same
}

fn replace(model: &mut StepModel, replacements: &FxHashMap<usize, usize>) -> Result<(), ReadError> {
    let last = |first: usize| {
        let mut chain =
            std::iter::successors(Some(first), |at| replacements.get(at).copied()).take(MAX_CHAIN);
        chain
            .find(|at| !replacements.contains_key(at))
            .ok_or_else(|| ReadError::malformed("its files refer to each other in a circle"))
    };
    let components = model.definitions.iter_mut().flat_map(|definition| &mut definition.components);
    for at in components.map(|each| &mut each.definition).chain(&mut model.roots) {
        *at = last(*at)?;
    }
    Ok(())
}
