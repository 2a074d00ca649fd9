use pleach_geometry::glam::DVec3;
use pleach_geometry::{Color, Face, Material, MeshBuilder, Topology};
use serde::{Deserialize, Serialize};

use crate::attribute::{Blob, Ref, Value};
use crate::document::Document;
use crate::edit::Duplicate;
use crate::edit::Scope::{AllUses, ThisInstance};
use crate::error::SceneError;
use crate::instance::{Instance, Target};
use crate::model::{Unit, UpAxis};
use crate::scene::Scene;
use crate::tests::{Car, bytes_of, cube_of, face};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Finish {
    Raw,
    Plated { microns: f32 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Thread {
    pitch: f64,
    turns: Option<u8>,
    offsets: (i16, u64),
    finishes: Vec<Finish>,
    mates: Vec<Ref>,
    solid: Blob,
}

fn ref_of(scene: &Scene, holder: impl Into<Target>, key: &str) -> Ref {
    scene.attribute(holder, key).unwrap().unwrap().deserialized().unwrap()
}

#[test]
fn an_applications_type_becomes_a_value_that_describes_itself_and_can_gain_fields() {
    #[derive(Deserialize)]
    struct Later {
        pitch: f64,
        #[serde(default)]
        is_left_handed: bool,
    }
    let car = Car::new();
    let thread = Thread {
        pitch: 1.25,
        turns: None,
        offsets: (-3, u64::MAX),
        finishes: vec![Finish::Raw, Finish::Plated { microns: 0.1 }],
        mates: vec![
            Ref::Node(car.wheel),
            Ref::instance(&car.bolts()[1]),
            Ref::subshape(&car.bolts()[2], face(4)),
        ],
        solid: Blob::new([1, 2, 3]),
    };
    let value = Value::serialized(&thread).unwrap();
    assert!(
        matches!(&value, Value::Map(fields) if fields["pitch"] == 1.25.into() && fields["solid"] == thread.solid.clone().into())
    );
    assert!(value.refs().eq(&thread.mates));
    assert!(matches!(value.deserialized(), Ok(Later { pitch: 1.25, is_left_handed: false })));
    assert_eq!(value.deserialized(), Ok(thread));
    assert!(Value::from("text").deserialized::<Later>().is_err());
}

#[test]
fn bad_keys_and_values_are_refused() {
    let nested = |depth| (0..depth).fold(Value::Null, |inner, _| Value::List(vec![inner]));
    let mut car = Car::new();
    car.edit(|edit| {
        let mut set = |key, value: Value| {
            edit.set_attribute(Target::Document, key, value).map_err(|error| error.to_string())
        };
        assert!(set("width", 1.into()).unwrap_err().contains("namespace:name"));
        assert!(set("test:width", f64::NAN.into()).unwrap_err().contains("not finite"));
        assert!(set("test:tree", nested(33)).unwrap_err().contains("32 levels"));
        set("test:tree", nested(32)).unwrap();
        Ok(())
    });
    assert!(Document::read(&bytes_of(&car.document)[..]).is_ok());
}

#[test]
fn a_reference_dangles_after_a_delete_and_outlives_a_mesh_while_its_face_does() {
    let mut car = Car::new();
    let bolt = car.bolts()[0].clone();
    let face_id = cube_of(1.0).listed_faces()[5].id;
    let to_bolt = Ref::instance(&bolt);
    let to_face = Ref::subshape(&bolt, face(face_id));
    car.edit(|edit| edit.replace_mesh(&bolt, 0, cube_of(3.0), AllUses));
    assert_eq!(car.scene().check_ref(&to_face), Ok(()));
    let plate = MeshBuilder::from_f64(Topology::Triangles, &DVec3::AXES)
        .faces(vec![Face { id: 99, triangles: 0..1 }]);
    car.edit(|edit| edit.replace_mesh(&bolt, 0, plate.build()?, AllUses));
    assert_eq!(
        car.scene().check_ref(&to_face),
        Err(SceneError::UnknownSubshape { part: car.bolt, subshape: face(face_id) })
    );
    car.edit(|edit| edit.delete([&bolt], AllUses));
    assert_eq!(car.scene().check_ref(&to_bolt), Err(SceneError::UnknownLink(car.bolt_links[0])));
    car.document.undo();
    assert_eq!(car.scene().check_ref(&to_bolt), Ok(()));
}

#[test]
fn references_lead_to_what_was_copied_along_and_never_to_a_stranger() {
    let mut car = Car::new();
    let bolts = car.bolts();
    let axle = car.axle;
    let wheel = bolts[0].parent().unwrap();
    car.edit(|edit| {
        edit.set_attribute(wheel, "test:inner", Ref::subshape(&bolts[1], face(1)))?;
        edit.set_attribute(wheel, "test:outer", Ref::instance(&bolts[19]))?;
        edit.set_attribute(wheel, "test:axle", Ref::Node(axle))
    });
    let clipboard = car.scene().copy([wheel]).unwrap();
    let paste =
        |car: &mut Car| car.edit(|edit| edit.paste(&clipboard, &edit.root_instance(), AllUses)).remove(0);
    let second_bolt = |scene: &Scene, wheel: &Instance| scene.child_instances(wheel).unwrap().nth(1).unwrap();

    let duplicate = car.edit(|edit| edit.duplicate([wheel], Duplicate::Copy, AllUses)).remove(0);
    for copy in [paste(&mut car), duplicate] {
        assert_eq!(
            ref_of(car.scene(), &copy, "test:inner"),
            Ref::subshape(&second_bolt(car.scene(), &copy), face(1))
        );
        assert_eq!(ref_of(car.scene(), &copy, "test:outer"), Ref::instance(&bolts[19]));
        assert_eq!(ref_of(car.scene(), &copy, "test:axle"), Ref::Node(axle));
    }
    // The other car has the same ids.
    let mut other = Car::new();
    let copy = paste(&mut other);
    let scene = other.scene();
    assert_eq!(ref_of(scene, &copy, "test:inner"), Ref::subshape(&second_bolt(scene, &copy), face(1)));
    assert!(
        ["test:outer", "test:axle"].iter().all(|key| scene.check_ref(&ref_of(scene, &copy, key)).is_err())
    );
}

#[test]
fn an_inserted_document_is_converted_and_brings_its_overrides_to_every_use() {
    let mut car = Car::new();
    let bolt = car.bolts()[3].clone();
    car.edit(|edit| {
        let red = edit.add_material(Material::new(Color::hex(0xff0000)))?;
        edit.assign_material([&bolt], red)?;
        edit.set_attribute(Target::Document, "test:first", Ref::instance(&bolt))
    });
    let mut source = Scene::new().with_unit(Unit::Inch).with_up_axis(UpAxis::Y);
    let top = source.edit(|edit| edit.insert(car.scene(), &edit.root_instance(), AllUses)).unwrap();
    assert_eq!(source.check_ref(&ref_of(&source, top.node(), "test:first")), Ok(()));

    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let inserted = scene.edit(|edit| {
        let root = edit.root_instance();
        let inserted = edit.insert(&source, &root, AllUses)?;
        edit.insert(&source, &root, AllUses)?;
        edit.duplicate([&inserted], Duplicate::NewUse, AllUses)?;
        Ok(inserted)
    });
    let bounds = scene.tight_bounds(&inserted.unwrap()).unwrap();
    assert!(bounds.max.abs_diff_eq(DVec3::new(20.5, 10.5, 8.5) * 25.4, 1e-12), "{bounds:?}");
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let all: Vec<_> = std::iter::from_fn(|| cursor.advance().then(|| cursor.instance())).collect();
    let red: Vec<_> = all.into_iter().filter(|each| scene.look(each).unwrap().material.is_some()).collect();
    assert_eq!((red.len(), scene.materials().len()), (3, 1));

    // The second insertion is not shared, so its bolt can be given its own look back.
    scene.edit(|edit| edit.assign_material([&red[2]], None)).unwrap();
    scene.edit(|edit| edit.make_unique(&red[..1]).and_then(|bolt| edit.delete(bolt, ThisInstance))).unwrap();
    assert_eq!([1, 2].map(|index| scene.look(&red[index]).unwrap().material.is_some()), [true, false]);
}
