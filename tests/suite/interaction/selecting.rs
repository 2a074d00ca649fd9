use pleach::Button::Primary;
use pleach::SubshapeKind::{Edge, Face};
use pleach::{Band, Document, Event, Key, PickOptions, Scope, Selector, StandardView, Subshape, sample};

use super::{Desk, click, down, drag, to, up};
use crate::scenes::{cube, soup};

#[test]
fn a_click_replaces_shift_adds_and_ctrl_toggles() {
    let (mut desk, [a, b, c]) = Desk::with_three_cubes();
    desk.send([down([100.0, 200.0]), to([102.0, 202.0]), up([102.0, 202.0])]);
    desk.holding(Key::ShiftLeft, click([300.0, 200.0]).into_iter().chain(click([5.0, 5.0])));
    assert_eq!(desk.selected(), [a.clone(), c.clone()]);
    desk.holding(Key::ControlRight, click([100.0, 200.0]).into_iter().chain(click([200.0, 200.0])));
    assert_eq!(desk.selected(), [c.clone(), b.clone()]);
    desk.holding(Key::ControlLeft, drag(Primary, [0.0, 0.0], [200.0, 400.0]));
    assert_eq!(desk.selected(), [c, a]);
    desk.holding(Key::ShiftLeft, [super::finger_down(1, [200.0; 2]), super::finger_up(1, [200.0; 2])]);
    desk.holding(
        Key::ShiftLeft,
        [&[Event::KeyDown(Key::ControlLeft)][..], &click([100.0, 200.0]), &[Event::KeyUp(Key::ControlLeft)]]
            .concat(),
    );
    assert!(desk.selected().len() == 2 && desk.selected()[1] == b);
    desk.send(click([200.0, 200.0]));
    assert_eq!(
        (desk.selected(), desk.view.hover(desk.scene()).map(|hit| &hit.instance)),
        (vec![b.clone()], Some(&b))
    );
    desk.strike(&[Key::ControlLeft, Key::KeyA]);
    assert_eq!(desk.selected().len(), 3);
    desk.strike(&[Key::Escape]);
    assert_eq!((desk.selected(), desk.document.undo_steps().len()), (vec![], 0));

    desk.view.set_selector(Selector::disabled()).unwrap();
    desk.send(click([200.0, 200.0]));
    assert_eq!(desk.selected(), []);
}

#[test]
fn a_lasso_takes_what_it_goes_round_and_escape_takes_nothing() {
    let (mut desk, [a, b, c]) = Desk::with_three_cubes();
    let horseshoe = [
        [70.0, 100.0],
        [330.0, 100.0],
        [330.0, 230.0],
        [270.0, 230.0],
        [270.0, 150.0],
        [130.0, 150.0],
        [130.0, 230.0],
    ];
    let trail = || [down([70.0, 230.0])].into_iter().chain(horseshoe.map(to));
    desk.holding(Key::KeyL, trail());
    assert_eq!(desk.view.band().unwrap().outline().len(), 8);
    desk.send([up([130.0, 230.0])]);
    assert!(desk.selected().len() == 2 && [&a, &c].iter().all(|each| desk.selected().contains(each)));

    desk.send(click([200.0, 200.0]));
    desk.view.set_selector(Selector::default().with_band(Band::Lasso)).unwrap();
    desk.send([Event::KeyDown(Key::ControlLeft)].into_iter().chain(trail()));
    assert!(desk.draws() && !desk.draws());
    desk.send([Event::KeyDown(Key::Escape), up([130.0, 230.0])]);
    assert_eq!((desk.selected(), desk.view.band(), desk.draws()), (vec![b], None, true));
}

#[test]
fn keys_step_up_the_hierarchy_and_back_down_the_same_way() {
    let mut desk = Desk::new(sample::car());
    desk.view.look_from(StandardView::Front, desk.scene().up_axis());
    desk.view.fit_all(desk.document.scene()).unwrap();
    let bolt = desk.scene().find("/Front axle/Right wheel/Bolt[2]").unwrap();
    desk.send(click(desk.pixel_of(desk.position_of(&bolt)).into()));
    let mut after = |key| {
        desk.strike(&[key]);
        desk.selected().iter().map(|item| desk.scene().path(item).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(after(Key::PageUp), ["/Front axle/Right wheel"]);
    assert_eq!([after(Key::PageUp), after(Key::PageUp)], [["/Front axle"]; 2]);
    assert_eq!(after(Key::PageDown), ["/Front axle/Right wheel"]);
    assert_eq!([after(Key::PageDown), after(Key::PageDown)], [["/Front axle/Right wheel/Bolt[2]"]; 2]);
    assert_eq!(after(Key::BracketRight), ["/Front axle/Right wheel/Bolt[3]"]);
    after(Key::PageUp);
    assert_eq!(after(Key::BracketRight), ["/Front axle/Shaft"]);
    assert_eq!(after(Key::BracketLeft), ["/Front axle/Right wheel"]);
    assert_eq!(after(Key::BracketLeft), ["/Front axle/Left wheel"]);
    assert!(after(Key::PageDown).len() > 5);
}

#[test]
fn selected_faces_and_edges_follow_edits_undo_and_saving_while_their_ids_last() {
    let (mut desk, [a, b, _]) = Desk::with_three_cubes();
    desk.view
        .set_selector(Selector::default().with_picking(PickOptions::default().with_subshapes([Face, Edge])))
        .unwrap();
    desk.send(drag(Primary, [0.0; 2], [130.0, 400.0]));
    desk.holding(Key::ShiftLeft, click([200.0, 200.0]));
    desk.holding(Key::ControlLeft, click([121.0, 200.0]));
    let top = Subshape { body: 0, kind: Face, id: 5 };
    let counts = |document: &Document| {
        let selection = document.scene().selection();
        selection.iter().map(|item| selection.subshapes(item).count()).collect::<Vec<_>>()
    };
    assert!(counts(&desk.document) == [4, 1] && desk.scene().selection().contains_subshape(&b, top));

    desk.document
        .transaction("Group", |edit| edit.group([&a, &b], "Pair", Scope::AllUses).map(drop))
        .unwrap();
    desk.document.transaction("Grow", |edit| edit.replace_mesh(&a, 0, cube(50.0), Scope::AllUses)).unwrap();
    assert_eq!(counts(&desk.document), [4, 1]);
    desk.document
        .transaction("Forget", |edit| edit.replace_mesh(&b, 0, soup(&cube(9.0)), Scope::AllUses))
        .unwrap();
    assert_eq!(counts(&desk.document), [4]);
    assert!(desk.document.selection_mut().add_subshapes([(b.clone(), top)]).is_err());

    let mut bytes = Vec::new();
    desk.document.snapshot().write(&mut bytes).unwrap();
    let mut reopened = Document::read(&bytes[..]).unwrap();
    assert_eq!(
        (counts(&reopened), reopened.undo().is_some(), counts(&reopened)),
        (vec![4], true, vec![4, 1])
    );

    desk.document.undo();
    desk.document.selection_mut().add([&a]).unwrap();
    desk.document.selection_mut().remove([&b]);
    assert_eq!(counts(&desk.document), [0]);
    assert_eq!((desk.document.selection_mut().go_back(), counts(&desk.document)), (true, vec![0, 1]));
    assert_eq!((desk.document.selection_mut().go_back(), counts(&desk.document)), (true, vec![4, 1]));
}
