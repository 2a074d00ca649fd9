//! Writes AP242: the assembly with its sharing, exact solids as they came, and other bodies as tessellated shapes.

mod brep;
mod geometry;
mod item;
mod joining;
mod part21;
mod products;
mod properties;
mod shape;
mod structure;
mod styles;
mod tessellated;

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use pleach_geometry::Mesh;
use pleach_geometry::glam::DAffine3;
use pleach_scene::metadata::AUTHOR;
use pleach_scene::{Target, Unit};

use self::part21::{Instances, List, Text};
use self::products::ProductWriter;
use self::structure::Structure;
use crate::formats::header_comment;
use crate::progress::Progress;
use crate::warnings::Warnings;
use crate::writer::{Convention, ExportJob, ExportModel, WriteError};

const SCHEMA: &str = "AP242_MANAGED_MODEL_BASED_3D_ENGINEERING_MIM_LF { 1 0 10303 442 1 1 4 }";
/// The distance within which points count as one, in millimetres, unless a solid has wider gaps.
const ACCURACY: f64 = 1e-5;

pub(crate) fn write(model: &ExportModel<'_>, job: &mut ExportJob) -> Result<(), WriteError> {
    let ExportJob { files, warnings, progress } = job;
    let stem = files.main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_compressed =
        files.main.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stpz"));
    files.write(None, |out| {
        if !is_compressed {
            return write_text(out, model, &stem, warnings, progress);
        }
        let mut packed = io::BufWriter::new(GzEncoder::new(out, Compression::default()));
        write_text(&mut packed, model, &stem, warnings, progress)?;
        packed.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    })
}

fn write_text(
    out: &mut dyn Write,
    model: &ExportModel<'_>,
    stem: &str,
    warnings: &mut Warnings,
    progress: &Progress,
) -> Result<(), WriteError> {
    let system = model.coordinate_system(Convention::Step, warnings);
    let unit = system.unit.unwrap_or(Unit::Millimeter);
    model.warn_of_unsupported(true, warnings);
    if (0..model.variants.len())
        .flat_map(|variant| model.bodies(variant))
        .any(|body| model.material(body.material()).texture.is_some())
    {
        warnings.add("textures are left out, since the format has none");
    }
    let structure = Structure::new(model, system.from_scene.matrix3, |variant| is_wrapper(model, variant))?;
    let variants = structure.products.iter().map(|product| structure.classes[product.class].variants[0]);
    let sum = |count: fn(&Mesh) -> usize| {
        variants.clone().map(|each| model.sum_over_meshes(each, count)).sum::<u64>()
    };
    model.check_budget(0, sum(Mesh::element_count))?;
    let expected = (sum(expected_bytes) as usize).saturating_add(1000 * structure.products.len());

    let notices = header_comment::notices(model);
    let description =
        List(notices.iter().map(String::as_str).chain(notices.is_empty().then_some("")).map(Text));
    let author = model.notice(AUTHOR).unwrap_or_default();
    // There is no time stamp, so that the same scene always gives the same file.
    writeln!(
        out,
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION({description},'2;1');\nFILE_NAME({},'',({}),(''),'Pleach','Pleach','');\n\
         FILE_SCHEMA(('{SCHEMA}'));\nENDSEC;\nDATA;",
        Text(stem),
        Text(&author),
    )?;
    progress.begin_phase(0.0..0.99);
    let mut reporting = ReportingWriter { out: &mut *out, progress, written: 0, expected };
    let accuracy = ACCURACY * Unit::Millimeter.length_in(unit);
    let mut writer = ProductWriter::new(
        Instances::new(&mut reporting),
        model,
        &structure,
        (&unit.to_string(), accuracy),
        warnings,
    );
    let mut products = structure.products.iter().enumerate();
    let written = products
        .try_for_each(|(index, product)| writer.add_product(product, if index == 0 { stem } else { "" }))
        .and_then(|()| writer.finish());
    // A cancellation has stopped the writer with an error of its own.
    progress.report(0, 1)?;
    written?;
    Ok(writeln!(out, "ENDSEC;\nEND-ISO-10303-21;")?)
}

/// About how much text a mesh or its solid takes.
fn expected_bytes(mesh: &Mesh) -> usize {
    let brep = mesh.exact().and_then(|exact| exact.brep());
    brep.map_or_else(|| 60 * mesh.offsets().len() + 15 * mesh.element_count(), |bytes| 4 * bytes.len())
}

/// Reports progress by the bytes written, since a single instance can be most of a file.
struct ReportingWriter<'a> {
    out: &'a mut dyn Write,
    progress: &'a Progress,
    written: usize,
    expected: usize,
}

impl Write for ReportingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.report(self.written, self.expected).map_err(|_| io::Error::other("cancelled"))?;
        self.out.write(bytes).inspect(|count| self.written += count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether a variant is a group that only holds one product in place, as an import makes one around a single part or
/// around a part and its construction geometry.
fn is_wrapper(model: &ExportModel<'_>, index: usize) -> bool {
    let group = &model.variants[index];
    let [child] = group.children[..] else { return false };
    let inner = model.variants[child.variant].node;
    let is_root = index == model.root();
    let says_nothing = |target| model.product_data(target, &mut Warnings::default()).is_empty();
    child.link.transform() == DAffine3::IDENTITY
        && child.link.name().is_empty()
        && (is_root || inner.is_part())
        && (group.node.name() == inner.name() || (is_root && group.node.name().is_empty()))
        && [Target::from(group.id), child.id.into()].into_iter().all(says_nothing)
}
