//! Reads a file and all that it refers to, each once.

use std::rc::Rc;

use pleach_geometry::glam::DAffine3;
use rustc_hash::FxHashMap;

use crate::file_format::Format;
use crate::formats::step::read::READ;
use crate::formats::step::read::model::{Model, Use};
use crate::formats::step::read::syntax::{File, Members};
use crate::reader::text::quoted;
use crate::reader::{Fault, Job, Locate};

pub(crate) fn gather(bytes: &[u8], job: &mut Job) -> Result<Model, Fault> {
    let mut model = Model::default();
    model.roots = super::read(&File::parse(bytes, job)?, &mut model, job)?;
    job.progress.stage(READ..READ);

    // For each definition, the folder of its file, and the definition that is to stand in for it.
    let mut folders = vec![Rc::<str>::from(""); model.definitions.len()];
    let mut stand_ins = FxHashMap::default();
    let mut roots_in = FxHashMap::<*const Vec<u8>, Result<Vec<usize>, Fault>>::default();
    let has_parts_elsewhere = model.definitions.iter().any(|definition| !definition.documents.is_empty());
    let members = Members::of(if has_parts_elsewhere { bytes } else { &[] }, job)?;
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
                    if is_empty { Err(Fault::malformed("it holds no shape")) } else { Ok(roots) }
                };
                let roots = roots_in.entry(Rc::as_ptr(&bytes)).or_insert_with(read).clone();
                folders.resize(
                    model.definitions.len(),
                    path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)].into(),
                );
                roots.at("the file", quoted(name.as_bytes()))
            });
            job.progress.repeat();
            job.progress.step(1, 1)?;
            match found {
                Ok(roots) => stand_ins.extend(adopt(&mut model, at, &roots).map(|root| (at, root))),
                Err(fault) => {
                    let product = model.definitions[at].label();
                    job.warnings.add(format!("{product}: its shape is left out: {}", fault.message));
                }
            }
        }
        at += 1;
    }
    replace(&mut model, &stand_ins)?;
    Ok(model)
}

/// The file and the path at which it was found. A name may be a path on the computer that it was written on.
fn fetch(folder: &str, name: &str, members: &Members, job: &mut Job) -> Result<(String, Rc<Vec<u8>>), Fault> {
    if Format::of(name) != Some(Format::Step) {
        return Err(Fault::unsupported(format!("the file {} is not STEP", quoted(name.as_bytes()))));
    }
    let mut read = |path: String| {
        members.get(&path).map_or_else(|| job.side_files.read(&path), Ok).map(|bytes| (path, bytes))
    };
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let given = if name.starts_with('/') { name.to_owned() } else { format!("{folder}{name}") };
    read(given).or_else(|fault| read(format!("{folder}{last}")).or(Err(fault)))
}

/// Gives the root that is the product, if one is. Otherwise the product becomes a group of them all.
fn adopt(model: &mut Model, at: usize, roots: &[usize]) -> Option<usize> {
    let is_same = |&&root: &&usize| model.definitions[root].number == model.definitions[at].number;
    let same = roots.iter().find(is_same).or(roots.first().filter(|_| roots.len() == 1)).copied();
    match same {
        Some(root) if model.definitions[root].name.is_empty() => {
            model.definitions[root].name = model.definitions[at].name.clone();
        }
        Some(_) => {}
        None => {
            let place =
                |&definition: &usize| Use { definition, name: String::new(), transform: DAffine3::IDENTITY };
            model.definitions[at].uses = roots.iter().map(place).collect();
        }
    }
    same
}

fn replace(model: &mut Model, stand_ins: &FxHashMap<usize, usize>) -> Result<(), Fault> {
    let last = |first: usize| {
        let mut chain = std::iter::successors(Some(first), |at| stand_ins.get(at).copied()).take(1024);
        chain
            .find(|at| !stand_ins.contains_key(at))
            .ok_or_else(|| Fault::malformed("its files refer to each other in a circle"))
    };
    let uses = model.definitions.iter_mut().flat_map(|definition| &mut definition.uses);
    uses.map(|each| &mut each.definition)
        .chain(&mut model.roots)
        .try_for_each(|at| last(*at).map(|last| *at = last))
}
