//! Clash markers and the mate tool.

use pleach::glam::{DVec2, DVec3};
use pleach::{ClashCheck, ClashMarkers, ClashOptions, Key, MateTool, Scope, Space};

use crate::analysis::assembly;
use crate::interaction::TestHost;
use crate::scenes::{at, cube};

#[test]
fn each_clash_is_marked_until_one_of_its_parts_moves() {
    let mut host =
        TestHost::new(assembly([-100.0, -70.0, -30.0, 12.0].map(|x| (cube(40.0), at(x, 0.0, 0.0)))));
    let options = ClashOptions::default().with_clearance(5.0);
    let report =
        ClashCheck::among(host.scene(), [host.scene().root_instance()], &options).unwrap().run().unwrap();
    let id = host.add(ClashMarkers::new(host.scene(), report.clashes().to_vec()));
    assert_eq!(host.names(id), ["interference", "contact", "≈ 2 mm"]);
    assert_eq!(pleach::Augmentation::segments(host.get(id))[0].echoes[0].instances().count(), 2);

    let last = host.scene().find("/Part[4]").unwrap();
    host.document
        .transaction("Move", |edit| edit.transform([&last], at(1.0, 0.0, 0.0), Space::World, Scope::AllUses))
        .unwrap();
    assert_eq!(host.names(id), ["interference", "contact"]);
    host.document.undo();
    assert_eq!(host.names(id).len(), 3);
}

#[test]
fn two_clicks_mate_in_one_step_and_esc_forgets_the_first() {
    let mut host =
        TestHost::new(assembly([at(0.0, 0.0, 0.0), at(100.0, 0.0, 30.0)].map(|place| (cube(40.0), place))));
    let mut tool = MateTool::new(Scope::ThisInstance);
    (tool.offset, tool.is_flipped) = (2.0, true);
    host.add(tool);
    let [fixed, moving] = [DVec2::new(200.0, 200.0), DVec2::new(300.0, 200.0)];
    host.click_at(fixed);
    host.press_keys(&[Key::Escape]);
    host.click_at(moving);
    assert_eq!(host.document.undo_steps().len(), 0);
    host.click_at(fixed);
    let moved = host.position_of(&host.scene().find("/Part[2]").unwrap());
    assert_eq!((moved, host.document.undo_steps().len()), (DVec3::new(100.0, 0.0, 2.0), 1));
    assert!(host.selected().is_empty());
}
