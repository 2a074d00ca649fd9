use pleach::glam::DVec3;
use pleach::{
    Anchor, Annotation, Annotations, Appearance, Coloring, DisplayMode, Document, Plane, Scene, Scope,
    Section, Subset, View, ViewState, explode,
};

use super::shown_position;
use crate::interaction::TestHost;
use crate::scenes::{RED, at, fitted_view};

const PATHS: [&str; 3] = ["/Front axle/Left wheel/Bolt[1]", "/Rear axle/Right wheel", "/Front axle/Shaft"];

/// The car with two notes, and a view with some of everything that shows one of them.
fn explained() -> (Document, View) {
    let mut document = Document::new(pleach::sample::car());
    let [bolt, wheel, shaft] = PATHS.map(|path| document.scene().find(path).unwrap());
    let note = Annotation::note("Harden", Anchor::new(shaft.clone(), DVec3::ZERO));
    let notes = [(); 2]
        .map(|()| document.transaction("Note", |edit| edit.add_annotation(edit.root(), &note)).unwrap());
    let scene = document.scene();
    let mut view = fitted_view(scene);
    view.set_display(DisplayMode::XRay).unwrap();
    view.set_lens_shift([0.125, 0.0]).unwrap();
    let appearance =
        Appearance::default().hiding([&bolt]).with_subset(Subset::MODEL).ghosting_all_but([&wheel, &shaft]);
    let appearance = appearance
        .colored(Coloring::by("app:mass"))
        .with_colors([(wheel.clone(), RED)])
        .with_opacities([(wheel, 0.5)]);
    let explosion = explode(scene, scene.root_instance()).unwrap();
    view.set_appearance(appearance.displacing([(shaft, at(0.0, 0.0, 7.0))]).exploded(&explosion, 0.5));
    view.augmentations_mut().add(Section::new(Plane::new(DVec3::X, DVec3::new(1.0, 2.0, 3.0)).unwrap()));
    let id = view.augmentations_mut().add(Annotations::default());
    view.augmentations_mut().get_mut(id).unwrap().only = Some([notes[1]].into());
    (document, view)
}

fn restored(scene: &Scene, state: &ViewState) -> View {
    let mut view = View::new([100, 100]);
    for _ in 0..2 {
        view.augmentations_mut().add(Section::new(Plane::new(DVec3::ZERO, DVec3::Z).unwrap()));
    }
    view.augmentations_mut().add(Annotations::default());
    view.set_state(scene, state).unwrap();
    view
}

#[track_caller]
fn assert_is_explained(document: &Document) {
    let scene = document.scene();
    let view = restored(scene, &ViewState::of_saved(scene, scene.saved_views().next().unwrap().0).unwrap());
    let (own, [bolt, wheel, shaft]) = (view.appearance(), PATHS.map(|path| scene.find(path).unwrap()));
    assert_eq!(
        (own.hidden(), own.subset(), own.unghosted()),
        (&[bolt][..], Subset::MODEL, Some(&[wheel.clone(), shaft.clone()][..]))
    );
    assert_eq!((own.colors(), own.opacities()), (&[(wheel.clone(), RED)][..], &[(wheel, 0.5)][..]));
    assert_eq!(
        (own.coloring().unwrap().key(), own.displacements()),
        ("app:mass", &[(shaft, at(0.0, 0.0, 7.0))][..])
    );
    let (explosion, amount) = own.explosion().unwrap();
    assert!(amount == 0.5 && explosion.steps().iter().flat_map(|step| &step.moves).count() > 25);
    assert_eq!(
        (view.display().mode, view.lens().shift().x, view.lens().clip_planes().len()),
        (DisplayMode::XRay, 0.125, 1)
    );
    assert_eq!(view.state(scene).annotations.unwrap(), scene.annotations()[1..]);
}

#[test]
fn a_state_comes_back_whole_from_serde_and_from_a_file_and_follows_edits() {
    let (mut document, view) = explained();
    let state = view.state(document.scene());
    let read: ViewState = serde_json::from_str(&serde_json::to_string(&state).unwrap()).unwrap();
    assert!(read == state && restored(document.scene(), &read).state(document.scene()) == state);
    let id = document.transaction("Keep a view", |edit| state.save(edit, "Explained")).unwrap();
    assert_eq!(ViewState::of_saved(document.scene(), id).unwrap(), state);

    let unique = PATHS.map(|path| document.scene().find(path).unwrap());
    document.transaction("Make unique", |edit| edit.make_unique(&unique)).unwrap();
    assert!(
        !restored(document.scene(), &state)
            .lens()
            .shows(document.scene(), &document.scene().find(PATHS[0]).unwrap())
    );
    let bytes = document.snapshot().to_bytes();
    let mut document = Document::read(&bytes[..]).unwrap();
    assert_is_explained(&document);
    let wheel = document.scene().find(PATHS[1]).unwrap();
    document.transaction("Delete", |edit| edit.delete([wheel], Scope::ThisInstance)).unwrap();
    assert_eq!(ViewState::of_saved(document.scene(), id).unwrap().appearance(document.scene()).colors(), []);
    for _ in 0..2 {
        document.undo();
        assert_is_explained(&document);
    }
    document.undo();
    assert_eq!(document.scene().saved_views().len(), 0);
}

#[test]
fn a_state_that_makes_no_sense_is_refused() {
    let (document, mut view) = explained();
    let good = serde_json::to_value(view.state(document.scene())).unwrap();
    for (pointer, value) in [
        ("/camera/distance", serde_json::json!(-1.0)),
        ("/sections/0/normal", serde_json::json!([0, 0, 0])),
        ("/appearance/amount", 7.into()),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = value;
        assert!(
            serde_json::from_value(bad)
                .ok()
                .is_none_or(|state| view.set_state(document.scene(), &state).is_err()),
            "{pointer}"
        );
    }
    assert_eq!(serde_json::to_value(view.state(document.scene())).unwrap(), good);
}

#[test]
fn a_view_flies_from_one_state_to_the_next() {
    let (mut host, [cube, ..]) = TestHost::with_three_cubes();
    let mut state = host.view.state(host.scene());
    state.camera = state.camera.with_height(800.0).unwrap();
    state.set_appearance(
        host.scene(),
        &Appearance::default().displacing([(cube.clone(), at(0.0, 60.0, 0.0))]),
    );
    host.view.fly_to_state(host.document.scene(), &state).unwrap();
    host.send([]);
    host.wait(0.15, 100.0);
    assert!(
        (shown_position(&host.view, host.scene(), &cube).y - 30.0).abs() < 1e-6
            && (401.0..799.0).contains(&host.view.camera().height())
    );
    host.wait(0.2, 100.0);
    assert!(shown_position(&host.view, host.scene(), &cube).y == 60.0 && host.view.camera() == state.camera);
}

#[test]
fn a_document_of_version_2_opens_with_its_whole_saved_view_and_its_history() {
    let mut document =
        Document::read(&include_bytes!("../../documents/view-state-version-2.pleach")[..]).unwrap();
    assert_is_explained(&document);
    document.undo();
    assert_is_explained(&document);
    document.undo();
    assert_eq!(document.scene().saved_views().len(), 0);
}

#[test]
fn a_saved_explosion_turns_with_its_parts_and_outlives_a_carrier() {
    let (mut host, [cover, screw, other]) = TestHost::with_three_cubes();
    let mut moves = [&cover, &other].map(|own| pleach::ExplodeMove::new(own.clone(), DVec3::Y * 50.0));
    moves[0].riders.push(screw.clone());
    let explosion = pleach::Explosion::new([pleach::ExplodeStep::new(moves)]);
    host.view.set_appearance(Appearance::default().isolating([&cover]).exploded(&explosion, 1.0));
    let state = host.view.state(host.scene());
    let turn = pleach::glam::DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2);
    host.document
        .transaction("Edit", |edit| {
            edit.transform([&other], turn, pleach::Space::World, Scope::AllUses)?;
            edit.delete([&cover], Scope::AllUses)
        })
        .unwrap();
    let view = restored(host.scene(), &state);
    assert!(
        view.lens().shows(host.scene(), &screw)
            && shown_position(&view, host.scene(), &screw) == DVec3::Y * 50.0
    );
    assert!(shown_position(&view, host.scene(), &other).abs_diff_eq(DVec3::new(100.0, 0.0, 50.0), 1e-9));
}
