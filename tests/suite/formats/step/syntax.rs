//! Variations of syntax that describe the same model.

use std::io::{Cursor, Write};

use pleach::ImportErrorKind::{Malformed, TooLarge, Unsupported};
use pleach::metadata::PART_NUMBER;
use pleach::{ImportOptions, UpAxis};

use super::{Step, along_x, assembly, block_named};
use crate::formats::{assert_refused, bodies, clean, paths, read};

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn compressed_shortened_and_sloppy_files_give_the_same_model() {
    let text = assembly().text();
    let expected = clean(read("a.step", &text));
    let short = [
        ("CARTESIAN_POINT", "CRTPNT"),
        ("DIRECTION", "DRCTN"),
        ("ADVANCED_FACE", "ADVFC"),
        ("MANIFOLD_SOLID_BREP", "MNSLBR"),
        ("NEXT_ASSEMBLY_USAGE_OCCURRENCE", "NAUO"),
        ("LENGTH_UNIT", "LNGUNT"),
        ("SI_UNIT", "SUNT"),
        ("COLOUR_RGB", "CLRRGB"),
    ];
    for (name, bytes) in [
        ("a.stpZ", gzipped(text.as_bytes())),
        ("a.stpZ", zipped(&[("__MACOSX/._b.stp", ""), ("notes.txt", ""), ("b.stp", &text)])),
        ("a.stp", short.iter().fold(text.clone(), |text, (long, short)| text.replace(long, short)).into()),
        ("a.stp", text.replace("1.000000000000000", "10E-1").replace("0.25", ".25").into()),
        ("a.stp", text.replace(".000000000000000", "").into()),
        ("a.stp", text.replace("FILE_NAME(''", "FILE_NAME('C:\\Users\\O'Neil\\a.stp'").into()),
    ] {
        let scene = clean(read(name, bytes));
        assert_eq!((paths(&scene), bodies(&scene)), (paths(&expected), bodies(&expected)));
    }
}

#[test]
fn the_parts_of_a_zipped_assembly_are_found_in_its_archive() {
    let mut step = Step::new();
    let frame = step.product("Frame", &[]);
    let part = step.external("Block", "BLOCK.stp");
    step.place(&frame, &part, "", along_x(5.0));
    let archive = zipped(&[("all/block.stp", &block_named("Block")), ("all/frame.stp", &step.text())]);
    assert_eq!(paths(&clean(read("frame.stpZ", archive))), ["/Block"]);
}

#[test]
fn escapes_and_stray_apostrophes_in_names_are_read() {
    for (written, name) in [
        (r"Geh\S\duse", "Gehäuse"),
        (r"\PE\\S\2\S\P\S\[", "Вал"),
        (r"Para \S\' 5", "Para § 5"),
        (r"\X2\8EF8\X0\ \X\E4", "軸 ä"),
        ("Driver's seat", "Driver's seat"),
        ("Driver''s seat", "Driver's seat"),
    ] {
        assert_eq!(paths(&clean(read("a.step", block_named(written)))), [format!("/{name}")]);
    }
}

#[test]
fn an_archive_that_is_cut_ambiguous_or_a_bomb_is_refused() {
    let text = block_named("Block");
    assert_refused(read("a.stpZ", &gzipped(text.as_bytes())[..200]), Malformed, "truncated");
    assert_refused(
        read("a.stpZ", zipped(&[("b.stp", &text), ("c.stp", &text)])),
        Unsupported,
        "2 STEP files",
    );
    assert_refused(read("a.stpZ", gzipped(&[b' '; 1 << 20]).repeat(1000)), TooLarge, "unpacks to more");
}

#[test]
fn geometry_that_cannot_be_read_is_an_error_and_not_an_empty_model() {
    let text = block_named("Block").replace("MANIFOLD_SOLID_BREP", "MYSTERIOUS_SOLID");
    assert_refused(read("a.step", text), Unsupported, "it has geometry, but none could be read");
}

#[test]
fn the_up_axis_is_the_one_that_is_given_and_the_product_id_is_the_part_number() {
    let text = block_named("Block").replace("PRODUCT('Block'", "PRODUCT('B-100'");
    let options = ImportOptions::default().with_up_axis(UpAxis::Y);
    let scene = clean(pleach::import_bytes("a.step", text.as_bytes(), &options));
    let number = PART_NUMBER.get(&scene, scene.find("/Block").unwrap().node()).unwrap();
    assert_eq!((scene.up_axis(), number.as_deref()), (UpAxis::Y, Some("B-100")));
}
