use pleach::metadata::{AUTHOR, COPYRIGHT, LICENSE, PART_NUMBER};
use pleach::{ExportOptions, Scene, Scope, Target, sample};

use super::{round_trip, round_trip_with};

const BOLT: &str = "/Front axle/Right wheel/Bolt[2]";
const NOTICES: [&str; 3] = ["Müller & <Söhne>", "© 2026 \"Works\"", "CC BY 4.0"];

fn signed_car() -> Scene {
    let mut car = sample::car();
    let signed = car.edit(|edit| {
        for (key, notice) in [AUTHOR, COPYRIGHT, LICENSE].iter().zip(NOTICES) {
            key.set(edit, Target::Document, &notice.to_owned())?;
        }
        PART_NUMBER.set(edit, edit.root(), &"CAR-1".to_owned())?;
        PART_NUMBER.set(edit, edit.find(BOLT)?.node(), &"M12-40".to_owned())
    });
    signed.unwrap();
    car
}

fn notices(scene: &Scene) -> [String; 3] {
    [AUTHOR, COPYRIGHT, LICENSE].map(|key| key.get(scene, Target::Document).unwrap().unwrap_or_default())
}

#[test]
fn author_copyright_and_licence_come_back_or_are_said_to_be_lost() {
    for extension in ["glb", "gltf", "3mf", "obj", "ply"] {
        assert_eq!(notices(&round_trip(&signed_car(), extension)), NOTICES, "{extension}");
    }
    let (_, warnings) = round_trip_with(&signed_car(), "stl", &ExportOptions::default());
    assert!(warnings.iter().any(|warning| warning.contains("copyright and licence are left out")));
}

#[test]
fn notices_go_along_with_a_selection_and_with_an_inserted_model() {
    let car = signed_car();
    let mut other = Scene::new();
    other.edit(|edit| edit.insert(&car, &edit.root_instance(), Scope::AllUses)).unwrap();
    for scene in [car.copy([&car.find(BOLT).unwrap()]).unwrap(), other] {
        assert_eq!(notices(&round_trip(&scene, "glb")), NOTICES);
    }
}

#[test]
fn part_numbers_come_back() {
    for extension in ["glb", "3mf"] {
        let scene = round_trip(&signed_car(), extension);
        let bolt = scene.nodes().find(|(_, node)| node.name() == "Bolt").unwrap().0;
        assert_eq!(PART_NUMBER.get(&scene, scene.root()).unwrap().as_deref(), Some("CAR-1"), "{extension}");
        assert_eq!(PART_NUMBER.get(&scene, bolt).unwrap().as_deref(), Some("M12-40"), "{extension}");
    }
}
