use pleach::PointerEventKind::{self, Click, Down, Drag, Enter, Leave, Up};
use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Augmentation, AugmentationError, Body, Button, Collider, Context, Document, Event, Instance, Interaction,
    Key, Placement, Pointer, PointerEvent, PointerId, Response, Scene, Scope, Segment, Signal, Source, Space,
    Trigger, Update, Wheel,
};

use super::{TestHost, click, down, drag, to, up};
use crate::scenes::{FixedSegment, at, cube, line, square};

const ALL: [PointerEventKind; 6] = [Enter, Leave, Down, Up, Click, Drag];

impl TestHost {
    pub(super) fn assign_interaction(&mut self, instance: &Instance, interaction: Interaction) {
        self.document.transaction("Ask", |edit| interaction.assign(edit, instance.node())).unwrap();
    }
}

fn kinds(events: Vec<PointerEvent>) -> Vec<PointerEventKind> {
    events.iter().map(|event| event.kind).collect()
}

#[test]
fn nothing_is_lost_when_a_whole_visit_falls_in_one_tick() {
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    host.assign_interaction(&a, Interaction::new(ALL));
    host.assign_interaction(&b, Interaction::new([Click]));
    host.send([to([5.0; 2])]);
    let events = host.send([click([100.0, 200.0]), click([200.0, 200.0]), click([300.0, 200.0])].concat());
    let told = events.iter().map(|event| (event.kind, &event.instance));
    assert!(told.eq([(Enter, &a), (Down, &a), (Up, &a), (Click, &a), (Leave, &a), (Click, &b)]));
    assert!(
        events.is_sorted_by(|a, b| a.sequence < b.sequence)
            && events.iter().all(|event| event.tick == 2 && event.time == host.now)
    );
    assert!(events[1].hit.point.abs_diff_eq(DVec3::new(-100.0, 0.0, 20.0), 1e-9));

    let mut bytes = Vec::new();
    host.document.snapshot().write(&mut bytes).unwrap();
    assert_eq!(
        Interaction::of(Document::read(&bytes[..]).unwrap().scene(), a.node()),
        Ok(Some(Interaction::new(ALL)))
    );
}

#[test]
fn a_drag_reports_to_what_was_pressed_and_a_cancel_still_gives_an_up() {
    let (mut host, [a, ..]) = TestHost::with_three_cubes();
    host.assign_interaction(&a, Interaction::new([Up, Click, Drag]));
    let events =
        host.send([down([100.0, 200.0]), to([101.0, 200.0]), to([200.0, 200.0]), up([300.0, 210.0])]);
    assert_eq!((events[1].offset, host.selected()), (DVec2::new(200.0, 10.0), vec![]));
    assert!(
        events.iter().all(|event| event.instance == a && !event.is_cancelled)
            && kinds(events) == [Drag, Drag, Up]
    );
    let events = host.send([down([100.0, 200.0]), Event::FocusLost, up([100.0, 200.0])]);
    assert!(events[0].is_cancelled && kinds(events) == [Up]);
    assert_eq!(kinds(host.send(drag(Button::Secondary, [100.0, 200.0], [0.0; 2]))), []);
}

#[test]
fn a_trigger_has_a_cause_a_reach_a_value_and_words() {
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    host.view.bindings_mut().bind("app:open", Key::KeyO);
    host.view.bindings_mut().bind("app:open", Source::Axis(1));
    let open = Trigger::new(Down).with_action("app:open").with_hover_text("Open").with_feedback(false);
    let reach = host.view.camera().distance() - 20.0;
    host.assign_interaction(
        &a,
        Interaction::new([open.clone().with_max_distance(reach + 1.0), Trigger::new(Down)]),
    );
    host.assign_interaction(
        &b,
        Interaction::new([
            open.with_max_distance(reach - 1.0),
            Trigger::new(Click).with_button(Button::Other(4)),
        ]),
    );
    let pen = Event::PointerDown(Pointer::pen([100.0, 200.0], 0.5), Button::Primary);
    let events = host.send([pen, Event::KeyDown(Key::KeyO), Event::Axis(1, -0.25), Event::FocusLost]);
    assert!(events.iter().map(|event| event.value.unwrap()).eq([0.5, 1.0, -0.25]));
    assert!(
        host.view
            .hover_triggers(host.scene())
            .iter()
            .map(|(_, each)| (&*each.hover_text, each.shows_feedback))
            .eq([("Open", false), ("", true)])
    );

    assert_eq!(kinds(host.send(click([200.0, 200.0]).into_iter().chain([Event::KeyDown(Key::KeyO)]))), []);
    assert_eq!(kinds(host.send(drag(Button::Other(4), [200.0; 2], [201.0; 2]))), [Click]);
}

#[test]
fn a_still_pointer_enters_and_leaves_as_the_scene_moves_and_hover_never_outlives_it() {
    let (mut host, [_, b, _]) = TestHost::with_three_cubes();
    host.assign_interaction(&b, Interaction::new(ALL));
    assert_eq!(kinds(host.send([to([200.0, 200.0])])), [Enter]);
    type Change = fn(&mut pleach::Edit<'_>, &Instance) -> Result<(), pleach::SceneError>;
    let edits: [Change; 3] = [
        |edit, it| edit.delete([it], Scope::AllUses),
        |edit, it| edit.set_visible([it], false),
        |edit, it| edit.transform([it], at(0.0, 50.0, 0.0), Space::World, Scope::AllUses),
    ];
    for (index, change) in edits.into_iter().enumerate() {
        host.document.transaction("Away", |edit| change(edit, &b)).unwrap();
        assert!(
            host.view.needs_tick(host.scene()) && (index == 2 || host.view.hover(host.scene()).is_none())
        );
        assert_eq!((kinds(host.send([])), host.view.hover(host.scene())), (vec![Leave], None));
        host.document.undo();
        assert_eq!(kinds(host.send([])), [Enter]);
    }
    host.send([Event::KeyDown(Key::KeyD)]);
    host.now += std::time::Duration::from_millis(60);
    assert_eq!(kinds(host.send([Event::KeyUp(Key::KeyD)])), [Leave]);
    assert_eq!(kinds(host.send([to([160.0, 200.0])])), [Enter]);
    assert_eq!(kinds(host.send([Event::PointerLeft(PointerId::Mouse)])), [Leave]);
}

#[test]
fn a_part_reports_to_itself_or_to_a_container_above_it() {
    let (mut host, [a, b, _]) = TestHost::with_three_cubes();
    let group =
        host.document.transaction("Group", |edit| edit.group([&a, &b], "Pair", Scope::AllUses)).unwrap();
    let b = host.scene().follow(&b).unwrap();
    host.assign_interaction(&group, Interaction::new([Enter, Leave, Click]));
    assert_eq!(host.send(click([100.0, 200.0])), []);

    host.assign_interaction(&group, Interaction::new([Enter, Leave, Click]).container());
    host.assign_interaction(&b, Interaction::new([Click]));
    let events = host.send([click([100.0, 200.0]), click([200.0, 200.0]), click([300.0, 200.0])].concat());
    let told = events.iter().map(|event| (event.kind, &event.instance));
    assert!(told.eq([(Enter, &group), (Click, &group), (Click, &b), (Leave, &group)]));
}

#[test]
fn elements_on_the_screen_bubble_to_the_first_match_and_shield_the_scene() {
    let (mut host, [_, middle, _]) = TestHost::with_three_cubes();
    let mut segment = Segment::new(Placement::Screen);
    let built = segment.scene.edit(|edit| {
        let panel = edit.add_group("Panel")?;
        let row = edit.add_group("Row")?;
        let knob = Body::new(square(1.0).build()?, None).with_collider(Collider::sphere(DVec3::ZERO, 5.0)?);
        let bodies = [
            ("Plate", Body::new(square(20.0).build()?, None), 0.0),
            ("Knob", knob, 10.0),
            ("Wire", Body::new(line([0.0; 3], [0.0, -60.0, 0.0]), None), 0.0),
        ];
        for (name, body, x) in bodies {
            let part = edit.add_part(name, [body])?;
            edit.add_child(row, part, at(x, 0.0, 0.0))?;
        }
        let knob = edit.children(row)?.nth(1).unwrap().1.child();
        Interaction::new([Click]).assign(edit, knob)?;
        Interaction::new([Click, Down]).assign(edit, panel)?;
        edit.add_child(panel, row, DAffine3::IDENTITY)?;
        edit.add_child(edit.root(), panel, at(200.0, 200.0, 0.0))?;
        let veil = edit.add_part("Veil", [Body::new(cube(999.0), None)])?;
        edit.add_child(edit.root(), veil, DAffine3::IDENTITY)
    });
    built.unwrap();
    let id = host.view.augmentations_mut().add(FixedSegment(segment));
    let mut told = |pixel| {
        let events = host.send(click(pixel));
        let screen: &Scene = &host.view.augmentations().get(id).unwrap().0.scene;
        let name = |event: &PointerEvent| screen.node(event.instance.node()).unwrap().name().to_owned();
        assert!(events.iter().all(|event| event.is_on_screen));
        (events.iter().map(name).collect::<Vec<_>>().join(" "), host.selected())
    };
    assert_eq!(told([193.0, 205.0]), ("Panel Panel".into(), vec![]));
    assert_eq!(told([207.0, 203.0]), ("Panel Knob".into(), vec![]));
    assert_eq!(told([203.0, 150.0]), ("Panel Panel".into(), vec![]));
    assert_eq!(told([214.0, 204.0]), (String::new(), vec![middle]));

    let segment = &mut host.view.augmentations_mut().get_mut(id).unwrap().0;
    let panel = segment.scene.find("/Panel").unwrap().link().unwrap();
    segment.clips.insert(panel, [DVec2::ZERO, DVec2::splat(200.0)]);
    assert_eq!([[193.0, 195.0], [193.0, 205.0]].map(|pixel| host.send(click(pixel)).len()), [2, 0]);
}

#[test]
fn a_locked_pointer_points_through_the_middle_and_looks_around() {
    let (mut host, [_, b, _]) = TestHost::with_three_cubes();
    host.assign_interaction(&b, Interaction::new([Enter, Leave, Click]));
    host.view.push_at(Event::PointerLocked(true), host.now).unwrap();
    assert_eq!(kinds(host.send([to([100.0, 200.0])].into_iter().chain(click([5.0; 2])))), [Enter, Click]);
    let eye = host.view.camera().eye();
    assert_eq!(
        kinds(host.send([down([5.0; 2])].into_iter().chain([Event::RawMotion(DVec2::new(0.0, -10.0)); 5]))),
        [Leave]
    );
    assert!(host.view.camera().eye().abs_diff_eq(eye, 1e-9) && host.view.camera().target().y > 100.0);
}

#[test]
fn an_interaction_that_cannot_be_read_is_ignored() {
    let (mut host, [a, ..]) = TestHost::with_three_cubes();
    host.document
        .transaction("Spoil", |edit| edit.set_attribute(a.node(), "pleach:interaction", true))
        .unwrap();
    assert!(Interaction::of(host.scene(), a.node()).is_err());
    assert_eq!((host.send(click([100.0, 200.0])), host.selected()), (vec![], vec![a]));
}

/// A button at (20, 20) that goes away once it has been clicked.
struct Dismissable(Segment, Vec<PointerEventKind>);

impl Augmentation for Dismissable {
    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        if let Signal::Element(event) = signal {
            self.1.push(event.kind);
            context.request_frame();
        }
        Ok(Response::Pass)
    }

    fn update(&mut self, _: &Update<'_>) -> Result<(), AugmentationError> {
        if self.1.contains(&Click) {
            self.0.scene.edit(|edit| edit.set_visible([edit.root()], false))?;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        std::slice::from_ref(&self.0)
    }
}

#[test]
fn a_button_on_the_screen_tells_its_owner_and_is_clicked_by_a_release_over_it() {
    let mut host = TestHost::with_three_cubes().0;
    let mut segment = Segment::new(Placement::Screen);
    let button = crate::scenes::place(&mut segment.scene, square(40.0).build().unwrap(), at(20.0, 20.0, 0.0));
    segment.scene.edit(|edit| Interaction::new([Enter, Leave, Click]).assign(edit, button.node())).unwrap();
    let id = host.view.augmentations_mut().add(Dismissable(segment, Vec::new()));
    let camera = host.view.camera();
    host.send([down([39.0, 9.0]), up([41.0, 9.0]), to([5.0; 2]), Event::Wheel(Wheel::Lines(DVec2::Y))]);
    host.send(drag(Button::Primary, [5.0, 9.0], [30.0, 9.0]));
    while host.draw_if_needed() || host.view.needs_tick(host.scene()) {
        host.send([]);
    }
    assert_eq!(host.view.augmentations().get(id).unwrap().1, [Enter, Leave, Enter, Click, Leave]);
    assert!(host.view.camera() == camera && host.view.hover_triggers(host.scene()).is_empty());
}
