//! The colours of a project's filaments, and which of them a triangle was painted with.

use crate::formats::three_mf::read::materials::color;
use crate::formats::three_mf::read::package::Package;
use crate::reader::{ImportJob, ReadError};
use crate::warnings::Warnings;

/// The JSON of Bambu Studio and OrcaSlicer.
const BAMBU_CONFIG: &str = "metadata/project_settings.config";
/// The settings of PrusaSlicer, with lines such as `; filament_colour = #FF8000;#0000FF`.
const PRUSA_CONFIG: &str = "metadata/slic3r_pe.config";

/// The colour of each filament, where the project gives one.
pub(crate) fn filament_colors(package: &mut Package<'_>, job: &mut ImportJob) -> Vec<Option<[u8; 4]>> {
    let Some(part) = [BAMBU_CONFIG, PRUSA_CONFIG].into_iter().find(|part| package.has(part)) else {
        return Vec::new();
    };
    let colors = package.unpack(part, |_, _| Ok(())).and_then(|bytes| {
        let text = job.decoder.decode_name(&bytes);
        if part == BAMBU_CONFIG { from_json(&text) } else { Ok(from_lines(&text)) }
    });
    colors.unwrap_or_else(|error| {
        job.warnings.add(format!("the colours of the filaments are left out: {}", error.message));
        Vec::new()
    })
}

fn from_json(text: &str) -> Result<Vec<Option<[u8; 4]>>, ReadError> {
    let settings: serde_json::Value = serde_json::from_str(text).map_err(ReadError::malformed)?;
    let listed = settings["filament_colour"].as_array().into_iter().flatten();
    Ok(listed.map(|each| color(each.as_str()?).ok()).collect())
}

/// PrusaSlicer shows the colour of an extruder, if that has one, and otherwise that of its filament.
fn from_lines(text: &str) -> Vec<Option<[u8; 4]>> {
    let [extruders, filaments] = ["extruder_colour", "filament_colour"].map(|key| {
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let list = settings.find(|(own, _)| own.trim_matches([';', ' ']) == key).map_or("", |(_, list)| list);
        Vec::from_iter(list.split(';').map(|each| color(each.trim().trim_matches('"')).ok()))
    });
    let at = |list: &[Option<[u8; 4]>], index: usize| list.get(index).copied().flatten();
    (0..extruders.len().max(filaments.len()))
        .map(|index| at(&extruders, index).or(at(&filaments, index)))
        .collect()
}

/// The filament that covers most of a painted triangle, counted from 1, or 0 for its volume's filament.
///
/// The code is a subdivision tree in hexadecimal digits, read from last to first. The low two bits of a digit give the
/// number of split edges. In a leaf, the high two bits are the filament. If they are 3, the next digit is added, and so
/// is the digit after each 15.
pub(crate) fn painted_filament(code: &str, warnings: &mut Warnings) -> u8 {
    let mut digits = code.chars().rev().filter_map(|digit| digit.to_digit(16));
    let mut pending = vec![1.0];
    let mut shares = Vec::<(u8, f64)>::new();
    while let Some((share, digit)) = pending.pop().zip(digits.next()) {
        if let splits @ 1.. = digit as usize & 3 {
            pending.extend(std::iter::repeat_n(share / (splits + 1) as f64, splits + 1));
            continue;
        }
        let mut filament = (digit >> 2) as u8;
        if filament == 3 {
            for more in digits.by_ref() {
                filament = filament.saturating_add(more as u8);
                if more < 15 {
                    break;
                }
            }
        }
        match shares.iter_mut().find(|(own, _)| *own == filament) {
            Some((_, sum)) => *sum += share,
            None => shares.push((filament, share)),
        }
    }
    if shares.len() > 1 {
        warnings.add("triangles that are painted with several filaments get the one that covers most");
    }
    shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(filament, _)| filament)
}
