use pleach::Button::Primary;
use pleach::SubshapeKind::{Edge, Face};
use pleach::{Band, Document, Event, Key, PickOptions, Scope, Selector, StandardView, Subshape, sample};

use super::{TestHost, click, down, drag, to, up};
use crate::scenes::{cube, triangle_soup};

#[test]
fn a_click_replaces_shift_adds_and_ctrl_toggles() {
    let (mut host, [a, b, c]) = TestHost::with_three_cubes();
    host.send([down([100.0, 200.0]), to([102.0, 202.0]), up([102.0, 202.0])]);
    host.holding(Key::ShiftLeft, click([300.0, 200.0]).into_iter().chain(click([5.0, 5.0])));
    assert_eq!(host.selected(), [a.clone(), c.clone()]);
    host.holding(Key::ControlRight, click([100.0, 200.0]).into_iter().chain(click([200.0, 200.0])));
    assert_eq!(host.selected(), [c.clone(), b.clone()]);
    host.holding(Key::ControlLeft, drag(Primary, [0.0, 0.0], [200.0, 400.0]));
    assert_eq!(host.selected(), [c, a]);
    host.holding(Key::ShiftLeft, [super::finger_down(1, [200.0; 2]), super::finger_up(1, [200.0; 2])]);
    host.holding(
        Key::ShiftLeft,
        [&[Event::KeyDown(Key::ControlLeft)][..], &click([100.0, 200.0]), &[Event::KeyUp(Key::ControlLeft)]]
            .concat(),
    );
    assert!(host.selected().len() == 2 && host.selected()[1] == b);
    host.send(click([200.0, 200.0]));
    assert_eq!(
        (host.selected(), host.view.hover(host.scene()).map(|hit| &hit.instance)),
        (vec![b.clone()], Some(&b))
    );
    host.press_keys(&[Key::ControlLeft, Key::KeyA]);
    assert_eq!(host.selected().len(), 3);
    host.press_keys(&[Key::Escape]);
    assert_eq!((host.selected(), host.document.undo_steps().len()), (vec![], 0));

    host.view.set_selector(Selector::disabled()).unwrap();
    host.send(click([200.0, 200.0]));
    assert_eq!(host.selected(), []);
}

#[test]
fn a_lasso_takes_what_it_goes_round_and_escape_takes_nothing() {
    let (mut host, [a, b, c]) = TestHost::with_three_cubes();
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
    host.holding(Key::KeyL, trail());
    assert_eq!(host.view.band().unwrap().outline().len(), 8);
    host.send([up([130.0, 230.0])]);
    assert!(host.selected().len() == 2 && [&a, &c].iter().all(|each| host.selected().contains(each)));

    host.send(click([200.0, 200.0]));
    host.view.set_selector(Selector::default().with_band(Band::Lasso)).unwrap();
    host.send([Event::KeyDown(Key::ControlLeft)].into_iter().chain(trail()));
    assert!(host.draw_if_needed() && !host.draw_if_needed());
    host.send([Event::KeyDown(Key::Escape), up([130.0, 230.0])]);
    assert_eq!((host.selected(), host.view.band(), host.draw_if_needed()), (vec![b], None, true));
}

#[test]
fn keys_step_up_the_hierarchy_and_back_down_the_same_way() {
    let mut host = TestHost::new(sample::car());
    host.view.look_from(StandardView::Front, host.scene().up_axis());
    host.view.fit_all(host.document.scene()).unwrap();
    let bolt = host.scene().find("/Front axle/Right wheel/Bolt[2]").unwrap();
    host.send(click(host.pixel_of(host.position_of(&bolt)).into()));
    let mut after = |key| {
        host.press_keys(&[key]);
        host.selected().iter().map(|item| host.scene().path(item).unwrap()).collect::<Vec<_>>()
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
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    host.view
        .set_selector(Selector::default().with_picking(PickOptions::default().with_subshapes([Face, Edge])))
        .unwrap();
    host.send(drag(Primary, [0.0; 2], [130.0, 400.0]));
    host.holding(Key::ShiftLeft, click([200.0, 200.0]));
    host.holding(Key::ControlLeft, click([121.0, 200.0]));
    let top = Subshape { body: 0, kind: Face, id: 5 };
    let counts = |document: &Document| {
        let selection = document.scene().selection();
        selection.iter().map(|item| selection.subshapes(item).count()).collect::<Vec<_>>()
    };
    assert!(counts(&host.document) == [4, 1] && host.scene().selection().contains_subshape(&b, top));

    host.document
        .transaction("Group", |edit| edit.group([&a, &b], "Pair", Scope::AllUses).map(drop))
        .unwrap();
    host.document.transaction("Grow", |edit| edit.replace_mesh(&a, 0, cube(50.0), Scope::AllUses)).unwrap();
    assert_eq!(counts(&host.document), [4, 1]);
    host.document
        .transaction("Forget", |edit| edit.replace_mesh(&b, 0, triangle_soup(&cube(9.0)), Scope::AllUses))
        .unwrap();
    assert_eq!(counts(&host.document), [4]);
    assert!(host.document.selection_mut().add_subshapes([(b.clone(), top)]).is_err());

    let mut bytes = Vec::new();
    host.document.snapshot().write(&mut bytes).unwrap();
    let mut reopened = Document::read(&bytes[..]).unwrap();
    assert_eq!(
        (counts(&reopened), reopened.undo().is_some(), counts(&reopened)),
        (vec![4], true, vec![4, 1])
    );

    host.document.undo();
    host.document.selection_mut().add([&a]).unwrap();
    host.document.selection_mut().remove([&b]);
    assert_eq!(counts(&host.document), [0]);
    assert_eq!((host.document.selection_mut().go_back(), counts(&host.document)), (true, vec![0, 1]));
    assert_eq!((host.document.selection_mut().go_back(), counts(&host.document)), (true, vec![4, 1]));
}
