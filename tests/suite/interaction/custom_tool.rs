//! An application's own tool, built on `EditDrag`.

use pleach::Button::Primary;
use pleach::{
    Augmentation, AugmentationError, Context, Drag, EditDrag, Event, Instance, Key, Response, Scope, Signal,
    Space, ViewError,
};

use super::{TestHost, click, down, drag, to, up};
use crate::scenes::at;

/// Slides one instance along x, and fails past 90 pixels.
struct Slider(Instance, Option<EditDrag>);

impl Augmentation for Slider {
    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        if let Signal::Press(press) = signal
            && press.source == Primary.into()
        {
            self.1 =
                Drag::new(press, context.input).map(|drag| EditDrag::new("Slide", drag.with_threshold(2.0)));
        }
        let Some(editing) = &mut self.1 else { return Ok(Response::Pass) };
        editing.track(signal, context, |edit, drag, _| match drag.offset().x {
            90.0.. => Err("too far".into()),
            x => Ok(edit.transform([&self.0], at(x, 0.0, 0.0), Space::World, Scope::AllUses)?),
        })
    }
}

fn new_host() -> (TestHost, Instance) {
    let (mut host, [_, middle, _]) = TestHost::with_three_cubes();
    host.view.augmentations_mut().add(Slider(middle.clone(), None));
    (host, middle)
}

#[test]
fn each_move_starts_afresh_and_the_whole_is_one_step() {
    let (mut host, middle) = new_host();
    for (x, moved) in [(201.0, 0.0), (203.0, 3.0), (230.0, 30.0), (220.0, 20.0)] {
        host.send((x == 201.0).then(|| down([200.0, 200.0])).into_iter().chain([to([x, 200.0])]));
        assert_eq!(host.position_of(&middle).x, moved);
    }
    host.send([to([280.0, 200.0]), to([240.0, 200.0]), up([240.0, 200.0])]);
    assert_eq!(host.position_of(&middle).x, 40.0);

    host.send(drag(Primary, [200.0, 200.0], [200.0, 250.0]));
    host.send(click([240.0, 200.0]));
    assert!(host.document.undo_steps().map(|step| step.name()).eq(["Slide"]) && host.selected() == [middle]);
}

#[test]
fn esc_an_undo_or_an_error_ends_it_without_a_trace() {
    let endings: [fn(&mut TestHost); 3] = [
        |host| _ = host.send([Event::KeyDown(Key::Escape)]),
        |host| _ = host.document.undo(),
        |host| {
            host.view.push(to([300.0, 200.0])).unwrap();
            assert!(matches!(
                host.view.tick(&mut host.document, host.now),
                Err(ViewError::Augmentation { .. })
            ));
        },
    ];
    for (end, last) in endings.into_iter().flat_map(|end| [(end, 230.0), (end, 250.0)]) {
        let (mut host, middle) = new_host();
        host.send([down([200.0, 200.0]), to([230.0, 200.0])]);
        end(&mut host);
        host.send([up([last, 200.0])]);
        assert_eq!((host.position_of(&middle).x, host.document.undo_steps().len()), (0.0, 0));
    }
}

#[test]
fn a_slow_tick_loses_no_press() {
    let (mut host, _) = new_host();
    let keys = [Key::KeyZ, Key::KeyY, Key::KeyZ];
    host.send(keys.into_iter().flat_map(|key| [Event::KeyDown(key), Event::KeyUp(key)]));
    assert!(host.view.input().keys().pressed().eq(&keys));
}
