//! Holds the PMI of a NIST test case against the file's own text, which this file reads by other means than the importer.

use std::collections::{BTreeMap, BTreeSet};

use pleach::{Requirement, Unit};

/// The instances of a file, without spaces.
struct Text(BTreeMap<u64, String>);

/// A requirement's kind, its numbers in millionths of an inch, its datum references, and the ids of its faces and edges.
type Facts = (String, Vec<i64>, Vec<String>, BTreeSet<u64>);

impl Text {
    fn references(&self, id: u64) -> Vec<u64> {
        let number = |rest: &str| rest[..rest.find(|each: char| !each.is_ascii_digit())?].parse().ok();
        self.0[&id].split('#').skip(1).filter_map(number).collect()
    }

    fn all<'a>(&'a self, word: &'a str) -> impl Iterator<Item = u64> + 'a {
        self.0.iter().filter(move |(_, text)| text.contains(word)).map(|(&id, _)| id)
    }

    /// The references of the instances with this word, whose reference at `index` is `id`.
    fn referring(&self, word: &str, index: usize, id: u64) -> Vec<Vec<u64>> {
        self.all(word).map(|each| self.references(each)).filter(|own| own.get(index) == Some(&id)).collect()
    }

    fn length(&self, id: u64) -> f64 {
        let (_, rest) = self.0[&id].split_once("LENGTH_MEASURE(").unwrap();
        assert!(self.0[&self.references(id)[0]].to_lowercase().contains("'inch'"));
        rest[..rest.find(')').unwrap()].parse().unwrap()
    }

    fn last_name(&self, id: u64) -> String {
        self.0[&id].rsplit('\'').nth(1).unwrap().into()
    }

    fn faces(&self, aspect: u64) -> BTreeSet<u64> {
        if self.0[&aspect].starts_with("DIMENSIONAL_") {
            return self.references(aspect).into_iter().flat_map(|own| self.faces(own)).collect();
        }
        let used = self.referring("_USAGE(", 0, aspect).into_iter().flat_map(|own| own[2..].to_vec());
        let members = self.referring("SHAPE_ASPECT_RELATIONSHIP(", 0, aspect).into_iter().map(|own| own[1]);
        let members = members.filter(|member| !self.0[member].starts_with("DATUM("));
        let is_subshape =
            |id: &u64| ["ADVANCED_FACE", "EDGE_CURVE"].iter().any(|kind| self.0[id].starts_with(kind));
        used.filter(is_subshape).chain(members.flat_map(|member| self.faces(member))).collect()
    }

    fn dimension(&self, id: u64) -> Facts {
        let representation = self.referring("DIMENSIONAL_CHARACTERISTIC", 0, id)[0][1];
        let value = self.length(self.references(representation)[0]);
        let ranges = self.referring("PLUS_MINUS", 1, id).into_iter().flat_map(|own| self.references(own[0]));
        let numbers = [value].into_iter().chain(ranges.map(|deviation| value + self.length(deviation)));
        let name = self.0[&id].split('\'').nth(1).unwrap().replace("linear", "");
        (name, numbers.map(millionths).collect(), Vec::new(), self.faces(id))
    }

    fn tolerance(&self, id: u64) -> Facts {
        let kinds = ["FLATNESS", "PERPENDICULARITY", "POSITION", "SURFACE_PROFILE"];
        let kind = kinds.iter().find(|kind| self.0[&id].contains(&format!("{kind}_TOLERANCE("))).unwrap();
        let own = self.references(id);
        let compartments = own.get(2).map_or(Vec::new(), |&system| self.references(system)[1..].to_vec());
        let datums = compartments.into_iter().map(|each| self.last_name(self.references(each)[1]));
        (
            kind.replace('_', "").to_lowercase(),
            vec![millionths(self.length(own[0]))],
            datums.collect(),
            self.faces(own[1]),
        )
    }
}

fn millionths(inches: f64) -> i64 {
    (inches * 1e6).round() as i64
}

#[test]
#[ignore = "it needs the folder of STEP files that PLEACH_SOLIDS names"]
fn the_values_limits_datum_references_and_faces_of_nist_ftc_06_are_those_of_its_text() {
    let path = std::path::Path::new(&std::env::var_os("PLEACH_SOLIDS").unwrap())
        .join("step/nist_ftc_06_asme1_ap242-e2.stp");
    let file = String::from_iter(std::fs::read_to_string(&path).unwrap().split_whitespace());
    let instance =
        |line: &str| line.split_once('=').and_then(|(id, text)| Some((id.parse().ok()?, text.to_owned())));
    let text = Text(file.split(";#").filter_map(instance).collect());
    let dimensions = text.all("DIMENSIONAL_SIZE(").chain(text.all("DIMENSIONAL_LOCATION("));
    let tolerances = text.all("_TOLERANCE('");
    let datums = text.all("DATUM_FEATURE(").map(|feature| {
        let related = text.referring("SHAPE_ASPECT_RELATIONSHIP(", 0, feature).into_iter().map(|own| own[1]);
        let datum = related.into_iter().find(|id| text.0[id].starts_with("DATUM(")).unwrap();
        // The faces of some datums hang on the datum, and not on its feature.
        (
            "datum".to_owned(),
            Vec::new(),
            vec![text.last_name(datum)],
            &text.faces(feature) | &text.faces(datum),
        )
    });
    let mut expected = Vec::from_iter(
        dimensions.map(|id| text.dimension(id)).chain(tolerances.map(|id| text.tolerance(id))).chain(datums),
    );

    let scene = pleach::import(&path).unwrap().scene;
    let mut found = Vec::<Facts>::new();
    let mut targets = Vec::new();
    for id in scene.annotations() {
        let annotation = scene.annotation(id).unwrap();
        let owner = annotation.uses(&scene, id.owner()).unwrap().remove(0);
        let faces = BTreeSet::from_iter(
            annotation.anchors(&scene, &owner).filter_map(|anchor| Some(anchor.subshape(&scene)?.id)),
        );
        assert!(annotation.graphics.is_some(), "{}", annotation.name);
        for requirement in annotation.requirements {
            let (kind, numbers, datums) = match requirement {
                Requirement::Dimension(own) if own.unit == Some(Unit::Inch) => (
                    own.kind.to_string(),
                    own.value.into_iter().chain(own.limits.into_iter().flatten()).collect(),
                    Vec::new(),
                ),
                Requirement::Tolerance(own) if own.unit == Some(Unit::Inch) => (
                    own.kind.to_string(),
                    Vec::from_iter(own.value),
                    own.datums.into_iter().flat_map(|each| each.labels).collect(),
                ),
                Requirement::Datum(pleach::Datum { label, target: Some(number), .. }) => {
                    targets.push(label + &number);
                    continue;
                }
                Requirement::Datum(own) => ("datum".into(), Vec::new(), vec![own.label]),
                other => panic!("{other:?}"),
            };
            found.push((
                kind.replace(' ', "").to_lowercase(),
                numbers.into_iter().map(millionths).collect(),
                datums,
                faces.clone(),
            ));
        }
    }
    expected.sort();
    found.sort();
    targets.sort();
    assert_eq!((expected.len(), found.len()), (24 + 28 + 6, 24 + 28 + 6));
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(targets, ["G1", "H1", "J1", "J2", "K1", "K2"]);
    assert_eq!(Vec::from_iter(scene.saved_views().map(|(_, view)| &view.name)), ["MBD_A", "MBD_B", "MBD_C"]);
}
