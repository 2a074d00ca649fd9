//! Documents that pass between real processes. Each test runs itself again as the second process.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use pleach::Scope::{AllUses, ThisInstance};
use pleach::glam::DAffine3;
use pleach::{
    Blob, Camera, Color, Document, DocumentId, Duplicate, Edit, FileError, FileErrorKind, HistoryLimit,
    Instance, Material, Opening, Recovery, Role, SavedView, Scene, SceneError, Space, Target, Value, sample,
};

use crate::scenes::{at, cube};

const DOCUMENT: &str = "PLEACH_TEST_DOCUMENT";

/// The document's path, if this is the second process.
fn path_from_parent() -> Option<PathBuf> {
    std::env::var_os(DOCUMENT).map(PathBuf::from)
}

/// Opens a document, and keeps its journal beside the test's other files.
fn open(path: &Path) -> Result<Opening, FileError> {
    Recovery::in_folder(path.with_file_name("recovery")).open(path)
}

/// Starts the calling test in a new process, and returns the lines that it writes to standard error.
fn spawn_child(path: &Path) -> (Child, Lines<BufReader<ChildStderr>>) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]).env(DOCUMENT, path);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    (child, lines)
}

/// A hash of all that the scene holds. Ids that have been given out count too, so digests are compared within one
/// document.
fn digest_of(document: &Document) -> String {
    DocumentId::derived_from(&document.snapshot().with_history(HistoryLimit::NONE).to_bytes()).to_string()
}

type Action = fn(&mut Edit<'_>, &Instance, &Instance) -> Result<(), SceneError>;

/// Each edit is given a bolt and the root.
const EDITS: [Action; 22] = [
    |edit, bolt, _| edit.set_attribute(bolt.node(), "test:width", 2),
    |edit, bolt, _| edit.set_attribute(bolt, "test:solid", Blob::new("bytes")),
    |edit, bolt, _| edit.rename_node(bolt.node(), "Screw"),
    |edit, bolt, _| edit.rename_link(bolt.link().unwrap(), "Second"),
    |edit, bolt, _| edit.reorder([bolt], None, AllUses),
    |edit, bolt, _| edit.transform([bolt], DAffine3::from_rotation_x(0.1), Space::Local, AllUses),
    |edit, bolt, _| {
        edit.add_material(Material::new(Color::BLACK)).and_then(|id| edit.assign_material([bolt], id))
    },
    |edit, bolt, _| edit.replace_material(edit.look(bolt)?.material.unwrap(), Material::new(Color::WHITE)),
    |edit, bolt, _| edit.set_visible([bolt.node()], false),
    |edit, bolt, _| edit.set_pickable(bolt.link(), false),
    |edit, bolt, _| edit.set_layers(bolt.link(), 4).and(edit.set_role(bolt.link(), Role::Annotation)),
    |edit, bolt, _| edit.make_unique([bolt]).map(drop),
    |edit, bolt, _| edit.replace_mesh(bolt, 0, cube(9.0), AllUses),
    |edit, bolt, _| edit.move_vertices(bolt, 0, [0], at(1.0, 0.0, 0.0), Space::World, AllUses),
    |edit, bolt, _| edit.group([bolt], "Group", AllUses).map(drop),
    |edit, bolt, _| edit.ungroup(bolt.parent(), AllUses).map(drop),
    |edit, bolt, root| edit.reparent([bolt], root, ThisInstance).map(drop),
    |edit, bolt, _| edit.duplicate([bolt], Duplicate::Copy, AllUses).map(drop),
    |edit, bolt, root| edit.paste(&edit.copy([bolt])?, root, AllUses).map(drop),
    |edit, _, root| edit.insert(&sample::car(), root, AllUses).map(drop),
    |edit, _, _| edit.add_saved_view(SavedView::new("View", Camera::default())).map(drop),
    |edit, bolt, _| edit.delete([bolt], AllUses),
];

#[test]
fn every_kind_of_edit_is_undone_and_redone_in_a_new_process() {
    let width =
        |scene: &Scene| scene.all_attributes().find(|(_, key, _)| *key == "test:width").unwrap().2.clone();
    let walk = |document: &mut Document| {
        let mut states: Vec<_> =
            std::iter::from_fn(|| document.undo().is_some().then(|| digest_of(document))).collect();
        assert_eq!(width(document.scene()), 1.into());
        while document.redo().is_some() {
            assert_eq!(width(document.scene()), 2.into());
            states.push(digest_of(document));
        }
        states
    };
    if let Some(path) = path_from_parent() {
        return walk(&mut open(&path).unwrap().latest()).iter().for_each(|state| eprintln!("{state}"));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut car = sample::car();
    let bolt = car.find("/Front axle/Right wheel/Bolt[2]").unwrap();
    let root = car.root_instance().clone();
    car.edit(|edit| edit.set_attribute(bolt.node(), "test:width", 1)).unwrap();
    let mut document = Document::new(car);
    for action in EDITS {
        document.transaction("Edit", |edit| action(edit, &edit.follow(&bolt)?, &root)).unwrap();
    }
    let path = folder.path().join("car.pleach");
    document.snapshot().save(&path).unwrap();

    let (mut child, lines) = spawn_child(&path);
    let theirs = lines.map(Result::unwrap).collect::<Vec<_>>();
    let ours = walk(&mut document);
    assert!(child.wait().unwrap().success() && theirs == ours, "{theirs:#?}");
    assert!(ours.len() == 2 * EDITS.len() && ours.windows(2).all(|pair| pair[0] != pair[1]));
}

/// The count goes up with each step, and a blob and a link's position go with it.
fn count_in(scene: &Scene) -> i128 {
    let Ok(Some(&Value::Integer(count))) = scene.attribute(Target::Document, "test:count") else { return 0 };
    let axle = scene.world_transform(&scene.find("Front axle").unwrap()).unwrap();
    assert_eq!(
        (axle.translation.x, scene.attribute(scene.root(), "test:solid")),
        (count as f64, Ok(Some(&solid(count))))
    );
    count
}

fn solid(count: i128) -> Value {
    Blob::new(vec![count as u8; 1000 + 200_000 * usize::from(count % 16 == 0)]).into()
}

fn count_and_save_until_killed(path: &Path) -> ! {
    let mut document = open(path).unwrap().latest();
    document.set_history_limit(HistoryLimit::ALL.with_steps(20));
    // One write, so that the kill cannot cut a line short.
    let report = |count: i128| std::io::stderr().write_all(format!("{count}\n").as_bytes()).unwrap();
    let mut saving = std::thread::spawn(|| Ok(()));
    loop {
        let count = count_in(document.scene()) + 1;
        let counted = document.transaction("Count", |edit| {
            edit.set_pose([edit.find("Front axle")?], at(count as f64, 0.0, 0.0), Space::World, AllUses)?;
            edit.set_attribute(edit.root(), "test:solid", solid(count))?;
            edit.set_attribute(Target::Document, "test:count", Value::Integer(count))
        });
        counted.unwrap();
        report(count);
        if count % 5 == 0 {
            document.undo();
            report(count - 1);
            document.redo();
            report(count);
        }
        if saving.is_finished() {
            saving.join().unwrap().unwrap();
            let save = document.begin_save();
            saving = std::thread::spawn(|| save.finish());
        }
    }
}

#[test]
fn a_process_that_is_killed_at_any_moment_loses_no_finished_step_and_locks_out_others_until_then() {
    if let Some(path) = path_from_parent() {
        count_and_save_until_killed(&path);
    }
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let path = folder.path().join("car.pleach");
    Document::new(sample::car()).snapshot().save(&path).unwrap();
    for _ in 0..30 {
        let (mut child, mut lines) = spawn_child(&path);
        let first = lines.next();
        let attempts = [open(&path).map(drop), Document::default().snapshot().save(&path)];
        std::thread::sleep(Duration::from_micros(random.u64(..40_000)));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(
            attempts.map(|attempt| attempt.map_err(|error| error.kind())),
            [Err(FileErrorKind::Locked); 2]
        );

        // The kill may have come between a step and its line.
        let reported: Vec<i128> =
            first.into_iter().chain(lines).map(|line| line.unwrap().parse().unwrap()).collect();
        let last = reported[reported.len() - 1];
        let recovered = count_in(open(&path).unwrap().latest().scene());
        let may_be_undone = last % 5 == 0 && !reported.ends_with(&[last, last - 1, last]);
        assert!(
            recovered == last || recovered == if may_be_undone { last - 1 } else { last + 1 },
            "{recovered} after {last}"
        );
        assert!(count_in(Document::open_copy(&path).unwrap().scene()) <= recovered + 1);
    }
}
