//! Views of documents whose meshes are read on demand, and the frame budget on devices that tell their own time.

use std::io;
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use pleach::document::ByteSource;
use pleach::glam::DQuat;
use pleach::render::DeviceTime;
use pleach::{Detail, Document, DrawStats, Frame, RendererOptions, View};

use crate::conformance::differing_pixels;
use crate::scenes::{fitted_view, plant};

const FRAME_TIME: Duration = Duration::from_millis(20);

/// Bytes whose readers wait for as long as the test holds the lock.
struct Gated(Arc<RwLock<Vec<u8>>>);

impl ByteSource for Gated {
    fn size(&self) -> io::Result<u64> {
        self.0.read().unwrap().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read().unwrap().read_at(offset, buffer)
    }
}

fn triangles(frame: &Frame) -> usize {
    frame.draws().map(|draw| draw.slots.len() * draw.mesh.triangle_count()).sum()
}

fn orbit(view: &mut View) {
    let camera = view.camera();
    let rotation = DQuat::from_rotation_z(0.03) * camera.rotation();
    view.set_camera(camera.with_pose(camera.target(), rotation, camera.distance()).unwrap());
}

#[test]
fn a_view_with_a_frame_time_never_waits_for_its_file_and_ends_with_the_exact_picture() {
    let original = Document::new(plant());
    let mut renderer = pleach::headless_renderer(&RendererOptions::default()).unwrap();
    let expected = renderer.render(&fitted_view(original.scene()).frame(original.scene()).unwrap()).unwrap();
    let bytes = Arc::new(RwLock::new(original.snapshot().to_bytes()));
    let mut document = Document::open_source(Gated(Arc::clone(&bytes))).unwrap();
    // The picture needs more than the budget.
    document.set_mesh_budget(100_000);
    let mut view = fitted_view(document.scene());
    view.set_detail(Detail::default().with_frame_time(FRAME_TIME).with_resting_time(Duration::MAX)).unwrap();

    let gate = bytes.write().unwrap();
    let first = view.frame(document.scene()).unwrap();
    // Fitting the view has read the outermost parts.
    assert!(first.is_interactive && triangles(&first) < 1000 && view.is_loading());
    drop(gate);

    while view.needs_frame(document.scene()) || view.needs_tick(document.scene()) {
        view.tick(&mut document, Instant::now()).unwrap();
        if view.needs_frame(document.scene()) {
            let stats = renderer.draw(&view.frame(document.scene()).unwrap()).unwrap();
            // Frames seem slow, so that the one at rest is drawn in parts.
            view.note_drawn(stats, FRAME_TIME * 9);
        } else {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    assert_eq!(view.drawn_error(), 0.0);
    let image = renderer.read_image().unwrap();
    assert!(image == renderer.render(&view.complete_frame(document.scene()).unwrap()).unwrap());
    // Another document blends its edges in another order, and so rounds differently.
    assert_eq!(differing_pixels(&image, &expected), 0);
}

#[test]
fn a_single_picture_waits_for_its_meshes_and_reads_none_that_is_hidden() {
    let original = Document::new(plant());
    let expected = triangles(&fitted_view(original.scene()).frame(original.scene()).unwrap());
    let bytes = original.snapshot().to_bytes();
    let [plain, moving, unculled] = [(); 3].map(|()| Document::open_source(bytes.clone()).unwrap());
    assert_eq!(triangles(&fitted_view(plain.scene()).frame(plain.scene()).unwrap()), expected);

    let mut view = fitted_view(moving.scene());
    view.set_detail(Detail::default().with_frame_time(FRAME_TIME)).unwrap();
    view.set_moving(true);
    assert_eq!(triangles(&view.complete_frame(moving.scene()).unwrap()), expected);

    let mut view = fitted_view(unculled.scene());
    view.set_detail(Detail::default().with_occlusion_culling(false)).unwrap();
    view.frame(unculled.scene()).unwrap();
    assert!(plain.mesh_bytes() * 3 < unculled.mesh_bytes() * 2);
}

#[test]
#[cfg(feature = "stl")]
fn a_damaged_mesh_is_left_out_of_pictures_and_fails_an_export_by_the_name_of_its_part() {
    let mut bytes = Document::new(pleach::sample::car()).snapshot().to_bytes();
    let sound = Document::read(&bytes[..]).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    let damaged = Document::read(&bytes[..]).unwrap();
    let [all, rest] =
        [&sound, &damaged].map(|each| triangles(&fitted_view(each.scene()).frame(each.scene()).unwrap()));
    assert!((1..all).contains(&rest));

    let [cause] = &damaged.read_errors()[..] else { panic!("{:?}", damaged.read_errors()) };
    let folder = tempfile::tempdir().unwrap();
    let error = pleach::export(damaged.scene(), folder.path().join("car.stl")).unwrap_err();
    assert!(error.to_string().contains(&cause.to_string()), "{error}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// Orbits with a display that takes 33 ms for each frame, on a device that takes `time_of` its triangles and tells that
/// one frame late. Returns the errors of the last frames.
fn errors_with_vsync(time_of: impl Fn(usize) -> Duration) -> Vec<f64> {
    let scene = plant();
    let mut view = fitted_view(&scene);
    view.set_detail(Detail::default().with_frame_time(FRAME_TIME).with_occlusion_culling(false)).unwrap();
    view.set_size([1280, 720]);
    view.set_moving(true);
    let mut stats = DrawStats::default();
    let mut errors = Vec::new();
    let mut last = None;
    for number in 1..=120 {
        orbit(&mut view);
        let frame = view.frame(&scene).unwrap();
        stats.number = number;
        let elements = frame.draws().map(|draw| draw.slots.len() * draw.mesh.element_count()).sum();
        stats.device_time = last.replace(DeviceTime { number, time: time_of(elements) });
        view.note_drawn(stats, Duration::from_millis(33));
        errors.push(view.drawn_error());
    }
    errors.split_off(80)
}

#[test]
fn waiting_for_the_display_costs_no_detail_and_late_times_do_not_make_it_swing() {
    assert!(errors_with_vsync(|_| Duration::from_micros(100)).iter().all(|&error| error <= 1.0));
    let errors = errors_with_vsync(|elements| Duration::from_nanos(500) * elements as u32);
    let changes = errors.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(errors.iter().all(|&error| error > 1.0) && changes <= 4, "{errors:?}");
}
