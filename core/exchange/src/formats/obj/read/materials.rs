//! Reads MTL files. Their errors are only warnings, since the geometry is still right.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use pleach_geometry::glam::{Affine2, Vec2};
use pleach_geometry::{AlphaMode, Color, Material, Sampler, Wrap};

use super::statements::{self, Statement, strip_comment, strip_quotes};
use crate::reader::text::{Words, finite, lowercase, quoted};
use crate::reader::{Images, ImportJob, MaterialTable, ReadError, SourceMaterial, ZERO_OPACITY_WARNING};

#[derive(Default)]
pub(super) struct Materials {
    pub(super) material_table: MaterialTable,
    images: Images,
    defined: HashMap<Vec<u8>, Definition>,
    used: HashMap<Vec<u8>, Option<usize>>,
    loaded: HashSet<*const Vec<u8>>,
    is_library_missing: bool,
}

#[derive(Default, Clone)]
struct Definition {
    /// The folder of the MTL file, with its trailing slash.
    folder: Rc<[u8]>,
    color: Option<Color>,
    emissive: Option<Color>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    exponent: Option<f32>,
    is_matte: bool,
    roughness: Option<f32>,
    metallic: Option<f32>,
    map: Option<TextureMap>,
    opacity_map: Option<TextureMap>,
}

#[derive(Default, Clone)]
struct TextureMap {
    file: Vec<u8>,
    transform: Affine2,
    is_clamped: bool,
}

impl Materials {
    /// Loads the files named after `mtllib`. Spaces both separate names and occur in them, so the extension marks a
    /// name's end.
    pub(super) fn load_libraries(&mut self, names: &[u8], job: &mut ImportJob) {
        let mut words = Words(names);
        let mut start = names;
        while let Some(word) = words.next() {
            let word = word.strip_suffix(b"\"").unwrap_or(word).to_ascii_lowercase();
            if word.ends_with(b".mtl") || words.rest().is_empty() {
                self.load_file(strip_quotes(Words(&start[..start.len() - words.0.len()]).rest()), job);
                start = words.0;
                if words.rest().starts_with(b"#") {
                    break;
                }
            }
        }
    }

    pub(super) fn index_of(&mut self, name: &[u8], job: &mut ImportJob) -> Option<usize> {
        if let Some(&material_index) = self.used.get(name) {
            return material_index;
        }
        let found =
            [name, strip_comment(name)].into_iter().find_map(|key| Some((key, self.defined.get(key)?)));
        let material_index = found.map(|(key, definition)| {
            self.material_table.add(definition.to_material(key, &mut self.images, job))
        });
        let means_none = matches!(name, b"" | b"(null)" | b"default" | b"None");
        if material_index.is_none() && !self.is_library_missing && !means_none {
            job.warnings.add(format!("the material {} is not defined", quoted(name)));
        }
        self.used.insert(name.to_vec(), material_index);
        material_index
    }

    fn load_file(&mut self, file: &[u8], job: &mut ImportJob) {
        let bytes = match job.side_files.find(&String::from_utf8_lossy(file)) {
            Ok(bytes) => bytes,
            Err(error) => {
                self.is_library_missing = true;
                return job.warnings.add(format!("materials are left out: {}", error.message));
            }
        };
        if !self.loaded.insert(Rc::as_ptr(&bytes)) {
            return;
        }
        let folder: Rc<[u8]> =
            file[..file.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |at| at + 1)].into();
        let mut all = Vec::new();
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        _ = statements::for_each(text.as_bytes(), |statement| {
            if statement.keyword == b"newmtl" {
                all.push((
                    statement.name().to_vec(),
                    Definition { folder: folder.clone(), ..Definition::default() },
                ));
                return Ok(());
            }
            let keyword = quoted(statement.keyword);
            let file = quoted(file);
            match all.last_mut().map_or(Ok(false), |(_, definition)| definition.apply(&statement, job)) {
                Ok(true) => {}
                Ok(false) => job
                    .warnings
                    .add_at_line(statement.line, format!("{file}: the statement {keyword} is left out")),
                Err(error) => job
                    .warnings
                    .add(format!("{file}: line {} is left out: {}", statement.line, error.message)),
            }
            Ok(())
        });
        for (name, definition) in all {
            self.defined.entry(strip_comment(&name).to_vec()).or_insert_with(|| definition.clone());
            self.defined.insert(name, definition);
        }
    }
}

impl Definition {
    /// Returns whether the statement is known.
    fn apply(&mut self, statement: &Statement<'_>, job: &mut ImportJob) -> Result<bool, ReadError> {
        let value = || statement.values().coordinate().map(|value| Some(value as f32));
        match statement.keyword {
            b"kd" => self.color = Some(parse_color(statement.values())?),
            b"ke" => self.emissive = Some(parse_color(statement.values())?),
            b"ks" => self.is_matte = parse_color(statement.values())? == Color::BLACK,
            b"d" => self.opacity = value()?,
            b"tr" => self.transparency = value()?,
            b"ns" => self.exponent = value()?,
            b"pr" => self.roughness = value()?,
            b"pm" => self.metallic = value()?,
            b"map_kd" => self.map = Some(parse_map(statement, job)?),
            b"map_d" => self.opacity_map = Some(parse_map(statement, job)?),
            // Nearly every file has these, and they describe a lighting model, not the part.
            b"ka" | b"ni" | b"tf" | b"illum" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn to_material(&self, name: &[u8], images: &mut Images, job: &mut ImportJob) -> SourceMaterial {
        let texture = self.map.as_ref().and_then(|map| {
            let mut sampler = Sampler::default();
            sampler.wrap = [if map.is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2];
            let folder = if map.file.starts_with(b"/") { &[] } else { &*self.folder };
            images.find(&String::from_utf8_lossy(&[folder, &map.file].concat()), sampler, job)
        });
        // Some programs write a black diffuse colour where the texture supplies the colour.
        let own = self.color.filter(|&color| self.map.is_none() || color != Color::BLACK);
        let color = own.unwrap_or(if texture.is_some() { Color::WHITE } else { Material::default().color });
        let mut opacity = self.opacity.or(self.transparency.map(|share| 1.0 - share)).unwrap_or(1.0).min(1.0);
        if opacity <= 0.0 {
            job.warnings.add(ZERO_OPACITY_WARNING);
            opacity = 1.0;
        }

        let mut material = Material::new(color.with_alpha(opacity));
        let from_exponent = self.exponent.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25));
        let roughness = self.roughness.or(self.is_matte.then_some(1.0)).or(from_exponent);
        material.roughness = roughness.unwrap_or(material.roughness).clamp(0.0, 1.0);
        material.metallic = self.metallic.unwrap_or(0.0).clamp(0.0, 1.0);
        material.emissive = self.emissive.unwrap_or(Color::BLACK);
        material.name = String::from_utf8_lossy(name).into();
        material.texture = texture;
        match (&self.opacity_map, &self.map) {
            (Some(opacity), Some(color)) if opacity.file == color.file => {
                material.alpha_mode = AlphaMode::Blend
            }
            (Some(_), _) => job.warnings.add("opacity textures in files of their own are left out"),
            (None, _) => {}
        }
        SourceMaterial {
            material,
            uv_transform: self.map.as_ref().map(|map| map.transform).unwrap_or_default(),
        }
    }
}

/// A single number is a grey. Values are sRGB, as colour pickers show them.
fn parse_color(mut values: Words<'_>) -> Result<Color, ReadError> {
    let red = values.coordinate()?;
    let [green, blue] =
        if values.rest().is_empty() { [red; 2] } else { [values.coordinate()?, values.coordinate()?] };
    Ok(Color::from_srgb8([red, green, blue, 1.0].map(|channel| (channel * 255.0).round() as u8)))
}

fn parse_map(statement: &Statement<'_>, job: &mut ImportJob) -> Result<TextureMap, ReadError> {
    let mut words = Words(statement.name());
    let mut map = TextureMap::default();
    let mut scale = Vec2::ONE;
    let mut offset = Vec2::ZERO;
    loop {
        let mut after = words.clone();
        let mut buffer = Default::default();
        let option = lowercase(after.next().unwrap_or_default(), &mut buffer);
        let mut numbers = |max_count: usize, default: f32| {
            let found: Vec<_> = after.clone().take(max_count).map_while(|word| finite(word).ok()).collect();
            after.by_ref().take(found.len()).for_each(drop);
            Vec2::from([0, 1].map(|axis| found.get(axis).map_or(default, |&value| value as f32)))
        };
        let mut is_left_out = false;
        match option {
            b"-s" => scale = numbers(3, 1.0),
            b"-o" => offset = numbers(3, 0.0),
            b"-clamp" => map.is_clamped = after.next().is_some_and(|word| word.eq_ignore_ascii_case(b"on")),
            b"-t" => is_left_out = numbers(3, 0.0) != Vec2::ZERO,
            b"-mm" => is_left_out = numbers(2, 1.0) != Vec2::Y,
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-imfchan" | b"-texres" | b"-type" => {
                is_left_out = after.next().is_some();
            }
            _ => break,
        }
        if is_left_out {
            job.warnings.add(format!("the texture option {} is left out", quoted(option)));
        }
        words = after;
    }
    map.transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    map.file = strip_quotes(words.rest()).to_vec();
    if map.transform.is_finite() { Ok(map) } else { Err(ReadError::malformed("its options are not finite")) }
}
