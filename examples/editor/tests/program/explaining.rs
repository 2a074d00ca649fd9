//! Exploded views, backgrounds, saved views and drawings on the command line.

use pleach::{Appearance, Color, Document, StandardView, View};

use super::command_line::{Folder, fails, succeeds};

#[test]
fn render_explodes_on_any_background_and_writes_drawings() {
    let folder = Folder::new();
    let picture = |options: &str| {
        succeeds(&mut folder.pleach(&format!("render -o out.png --size 300x200 {options}")));
        folder.picture()
    };
    let assembled = picture("--background #1e90ff");
    assert!(
        assembled.get_pixel(0, 0).0 == [0x1e, 0x90, 0xff, 255]
            && assembled == picture("--background 1E90FF --explode 0")
    );
    let apart = picture("--background transparent --explode 1");
    assert!(apart.get_pixel(299, 0)[3] == 0 && apart != picture("--background transparent"));
    assert!(apart != picture("--background transparent --explode 1 --show trails,balloons"));
    assert_eq!(picture("--stereo").dimensions(), (600, 200));

    succeeds(&mut folder.pleach("render -o out.SVG --explode 1 --show balloons --paper a3 --scale 1:50"));
    let svg = String::from_utf8(folder.bytes("out.SVG")).unwrap();
    assert!(
        ["width=\"420mm\"", ">Scale 1:50<", ">Bolt<", "class=\"hidden\""]
            .iter()
            .all(|text| svg.contains(text))
    );
    succeeds(&mut folder.pleach("render -o out.pdf --section y"));
    assert!(folder.bytes("out.pdf").starts_with(b"%PDF-"));
}

#[test]
fn render_shows_all_of_a_saved_view() {
    let folder = Folder::new();
    let mut document = Document::new(pleach::sample::car());
    let [coachwork, wheel] =
        ["/Coachwork", "/Front axle/Right wheel"].map(|path| document.scene().find(path).unwrap());
    let mut view = View::new([800, 500]);
    view.look_from(StandardView::Isometric, document.scene().up_axis());
    view.set_appearance(
        Appearance::default().hiding([coachwork]).with_colors([(wheel, Color::hex(0xff0000))]),
    );
    view.fit_all(document.scene()).unwrap();
    let state = view.state(document.scene());
    document.transaction("Keep a view", |edit| state.save(edit, "Explained")).unwrap();
    document.snapshot().save(folder.0.path().join("car.pleach")).unwrap();
    succeeds(&mut folder.pleach("render car.pleach -o out.svg --saved-view Explained"));
    let svg = String::from_utf8(folder.bytes("out.svg")).unwrap();
    assert!(svg.contains(">car: Explained<") && svg.contains("class=\"visible\""));
    succeeds(&mut folder.pleach("render car.pleach -o out.png --saved-view Explained --mode shaded --plain"));
    assert!(folder.picture().pixels().filter(|pixel| pixel[0] > pixel[2].saturating_add(40)).count() > 100);
    assert!(
        !folder.picture().pixels().any(|pixel| pixel[2] > pixel[0].saturating_add(70)),
        "the blue coachwork is hidden"
    );
    fails(
        &mut folder.pleach("render car.pleach -o out.png --saved-view Other"),
        1,
        &["no saved view \"Other\"", "Explained"],
    );
}
