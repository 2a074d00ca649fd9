//! What the bindings share, as far as their own tests cannot reach it.

use std::collections::BTreeSet;

use pleach::glam::DAffine3;
use pleach::interop::outline::RowIndex;
use pleach::interop::{Canvas, ErrorCode, Result, SharedDocument, SharedView, Tool, ToolContext, key_of_qt};
use pleach::{
    Document, Duplicate, Event, Instance, InstanceIds, Key, Response, SceneError, Scope, Signal, Space,
};

fn car() -> SharedDocument {
    SharedDocument::new(Document::new(pleach::sample::car()))
}

#[test]
fn error_codes_keep_their_numbers_and_names() {
    let names = "invalid_argument not_found dead_instance foreign closed reentered expired transaction_open transaction_over \
        refused too_large cancelled no_such_file io damaged unsupported locked file_changed untitled unsaved_work unavailable \
        render device_lost callback internal";
    assert!(ErrorCode::ALL.iter().map(|code| (*code as u32, code.name())).eq((1..).zip(names.split(' '))));
}

#[test]
fn a_panic_is_an_error_and_leaves_the_document_whole() {
    struct Panicking;

    impl Tool for Panicking {
        fn draw(&mut self, _: &Canvas) -> Result<()> {
            panic!("in drawing")
        }

        fn handle(&mut self, signal: &Signal, context: &ToolContext) -> Result<Response> {
            if *signal == Signal::Cancel {
                return Ok(Response::Pass);
            }
            let transaction = context.document().begin("Doomed")?;
            transaction.edit(|edit| Ok(edit.rename_node(edit.root(), "Wreck")?))?;
            panic!("in handling")
        }
    }

    let document = car();
    let bytes = || document.read(|own| Ok(own.snapshot().to_bytes())).unwrap();
    let before = bytes();
    let transaction = document.begin("Doomed").unwrap();
    let in_an_edit = transaction.edit::<()>(|edit| {
        edit.rename_node(edit.root(), "Wreck")?;
        panic!("in an edit")
    });
    transaction.commit().unwrap();

    let view = SharedView::new(&document, [8, 8].into()).unwrap();
    let tool = view.add_tool(Panicking).unwrap();
    view.push(Event::KeyDown(Key::KeyX)).unwrap();
    let errors = [in_an_edit, view.tick(), view.draw(|_| unreachable!())].map(Result::unwrap_err);
    for (error, place) in errors.iter().zip(["in an edit", "in handling", "in drawing"]) {
        assert_eq!(
            (error.code(), error.to_string()),
            (ErrorCode::Internal, format!("a fault in Pleach: {place}"))
        );
    }
    view.remove_tool(tool).unwrap();
    view.tick().unwrap();
    assert!(bytes() == before);
}

#[test]
fn showing_a_part_of_a_hidden_group_leaves_the_rest_of_it_hidden() -> Result<()> {
    let document = car();
    let view = SharedView::new(&document, [64, 64].into())?;
    let find = |path| document.read(|own| Ok(own.scene().find(path)?));
    let hidden =
        || view.read(|view, scene| Ok(BTreeSet::from_iter(scene.paths(view.appearance().hidden())?)));
    view.set_visible(&[find("/Front axle")?], false)?;
    view.set_visible(&[find("/Coachwork")?, find("/Front axle")?], false)?;
    view.set_visible(&[find("/Front axle/Left wheel")?], true)?;
    assert!(hidden()?.iter().eq(["/Coachwork", "/Front axle/Right wheel", "/Front axle/Shaft"]));

    view.isolate(Some(&[find("/Rear axle")?]), false)?;
    view.set_visible(&[find("/Front axle")?], true)?;
    assert!(hidden()?.iter().eq(["/Coachwork"]));
    assert_eq!(view.read(|view, _| Ok(view.appearance().isolated().map(<[_]>::len)))?, Some(2));
    Ok(())
}

#[test]
fn an_outline_numbers_each_row_among_its_siblings() -> Result<()> {
    let (scene, mut index) = (pleach::sample::car(), RowIndex::default());
    index.reveal(&scene, &scene.find("/Front axle/Shaft")?.into());
    let places = Vec::from_iter((0..).map_while(|row| index.place(row)));
    assert_eq!(places, [(0, 3), (1, 3), (0, 3), (1, 3), (2, 3), (2, 3)]);
    Ok(())
}

#[test]
fn the_keys_of_qt() {
    let keys =
        [0x41, 0x39, 0x3d, 0x0100_0000, 0x0100_0013, 0x0100_003b, 0x0100_0020, 0xe4, i32::MIN].map(key_of_qt);
    let known = [Key::KeyA, Key::Digit9, Key::Equal, Key::Escape, Key::ArrowUp, Key::F12].map(Some);
    assert_eq!(keys[..], [&known[..], &[None; 3]].concat());
}

fn edit_at_random(document: &mut Document, random: &mut fastrand::Rng) {
    let all = document.scene().instances_in(document.scene().root_instance()).unwrap();
    let [item, other] = [(); 2].map(|()| random.choice(&all).unwrap().clone());
    let scope = if random.bool() { Scope::ThisInstance } else { Scope::AllUses };
    match random.u8(..9) {
        0 | 1 => _ = document.undo(),
        2 => _ = document.redo(),
        // An edit that is refused is as good a case as any.
        kind => {
            _ = document.transaction("Edit", |edit| match kind {
                3 => edit.transform([item], DAffine3::from_rotation_x(1.0), Space::World, scope),
                4 => edit.reparent([item], other.parent().unwrap_or(&other), scope).map(drop),
                5 => edit.group([item], "Group", scope).map(drop),
                6 => edit.ungroup([item.parent().unwrap_or(&item)], scope).map(drop),
                7 if all.len() < 200 => edit.duplicate([item], Duplicate::NewUse, scope).map(drop),
                _ => edit.delete([item], scope),
            })
        }
    }
}

#[test]
fn the_id_of_an_instance_leads_where_following_it_does() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut document = Document::new(pleach::sample::car());
        let (mut ids, mut known) = (InstanceIds::default(), Vec::<(Instance, u64)>::new());
        for step in 0..30 {
            let scene = document.scene();
            for (handle, id) in &known {
                let found = ids.instance(scene, *id);
                assert_eq!(
                    found.as_ref().ok(),
                    scene.follow(handle).ok().as_ref(),
                    "seed {seed}, step {step}"
                );
                match found {
                    Ok(now) => assert_eq!(ids.id_of(scene, &now), Ok(*id), "seed {seed}, step {step}"),
                    Err(error) => assert!(matches!(error, SceneError::DeadInstance(_))),
                }
            }
            let all = scene.instances_in(scene.root_instance()).unwrap();
            known.extend(
                random
                    .choose_multiple(all, 6)
                    .into_iter()
                    .map(|own| (own.clone(), ids.id_of(scene, &own).unwrap())),
            );
            (0..random.u8(1..4)).for_each(|_| edit_at_random(&mut document, &mut random));
        }
        assert_eq!(
            InstanceIds::default().instance(document.scene(), known[0].1),
            Err(SceneError::ForeignInstance)
        );
    }
}
