//! What sharing depth must show in every host.

use pleach::glam::dcamera::rh::proj::directx;
use pleach::glam::{DMat4, DVec3, UVec2};
use pleach::{Appearance, Color, Frame, Image, Projection, Scene, View};

use super::{BLUE, INNER, ORIGIN, SIZE, YELLOW};
use crate::scenes::{at, cube, place, view_from_above};

/// A host whose picture and depth a test can set and read. Areas and rows count from the top left.
pub(super) trait DepthHost {
    fn fill(&mut self, area: [u32; 4], color: [f32; 3], depth: f32);

    /// Draws with depth and shows the picture, at `ORIGIN`.
    fn draw(&mut self, frame: &Frame, projection: DMat4);

    fn read(&mut self) -> (Vec<u8>, Vec<f32>);
}

/// The host's yellow wall lies in the plane z = 0, and covers the upper half of the picture. From the left, the columns are
/// an opaque cube before the wall, one behind it, a ghost before it with an opaque cube behind it, and a ghost behind it.
pub(super) fn assert_shares_depth(host: &mut impl DepthHost) {
    let columns = [-48.0, -16.0, 16.0, 48.0];
    let mut scene = Scene::new();
    let [front, back, ghost, far_ghost, behind_ghost] =
        [(0, 15.0), (1, -15.0), (2, 15.0), (3, -15.0), (2, -15.0)]
            .map(|(column, z)| place(&mut scene, cube(20.0), at(columns[column], 0.0, z)));
    for (kind, is_reversed) in [Projection::Orthographic, Projection::Perspective]
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let mut view: View = view_from_above(INNER.y, kind);
        view.set_size(INNER);
        view.set_appearance(
            Appearance::default().ghosting_all_but([&front, &back, &behind_ghost].map(Clone::clone)),
        );
        let mut view_cube = pleach::ViewCube::default();
        view_cube.inset.side = 24;
        view.augmentations_mut().add(view_cube);
        let frame = view.frame(&scene).unwrap();
        let camera = view.camera();
        let mut planes = [camera.distance() * 0.2, camera.distance() * 9.0];
        planes.rotate_left(is_reversed.into());
        let projection = match kind {
            Projection::Perspective => directx::perspective(1.0, 1.0, planes[0], planes[1]),
            _ => directx::orthographic(-1.0, 1.0, -1.0, 1.0, planes[0], planes[1]),
        };
        let depth_at = |z: f64| {
            projection.project_point3(camera.world_to_view().transform_point3(DVec3::Z * z)).z as f32
        };
        let far = f32::from(!is_reversed);
        host.fill([0, 0, SIZE.x, SIZE.y], BLUE, far);
        host.fill([0, 0, SIZE.x, ORIGIN.y + INNER.y / 2], YELLOW, depth_at(0.0));
        host.draw(&frame, projection);

        let (bytes, depths) = host.read();
        let picture = Image::new(SIZE, bytes).unwrap();
        let found = |part, y: f64| {
            let point = scene.world_transform(part).unwrap().translation + DVec3::new(0.0, y, 10.0);
            let pixel = ORIGIN + view.lens().project(point).unwrap().pixel.as_uvec2();
            (picture.pixel(pixel).unwrap(), depths[(pixel.y * SIZE.x + pixel.x) as usize])
        };
        let [yellow, blue] = [Color::hex(0xffff00), Color::hex(0x0000ff)].map(Color::to_srgb8);
        let is_grey = |[red, _, blue, _]: [u8; 4]| red.abs_diff(blue) < 40;
        let is_tinted = |pixel: [u8; 4], color| pixel != color && !is_grey(pixel);
        let check = |claim: &str,
                     (pixel, depth): ([u8; 4], f32),
                     is_right: &dyn Fn([u8; 4]) -> bool,
                     expected: f32| {
            let tolerance = (depth_at(0.0) - depth_at(0.1)).abs();
            assert!(
                is_right(pixel) && (depth - expected).abs() < tolerance,
                "{kind:?} {is_reversed}, {claim}: {pixel:?} at {depth}, not {expected}"
            );
        };
        check("a part hides the wall", found(&front, 5.0), &is_grey, depth_at(25.0));
        check("the wall hides a part", found(&back, 5.0), &|pixel| pixel == yellow, depth_at(0.0));
        check("that part shows below the wall", found(&back, -5.0), &is_grey, depth_at(-5.0));
        check(
            "the wall shows between a ghost and a part",
            found(&ghost, 5.0),
            &|pixel| is_tinted(pixel, yellow),
            depth_at(0.0),
        );
        check("the wall hides a ghost", found(&far_ghost, 5.0), &|pixel| pixel == yellow, depth_at(0.0));
        check("a ghost writes no depth", found(&far_ghost, -5.0), &|pixel| is_tinted(pixel, blue), far);
        let corner = (0..30).flat_map(|y| (0..40).map(move |x| ORIGIN + UVec2::new(INNER.x - 1 - x, y)));
        let overlaid = Vec::from_iter(corner.filter(|&pixel| picture.pixel(pixel) != Some(yellow)));
        assert!(overlaid.len() > 100, "the view cube lies over the wall");
        for pixel in overlaid {
            check(
                "an overlay writes no depth",
                (yellow, depths[(pixel.y * SIZE.x + pixel.x) as usize]),
                &|_| true,
                depth_at(0.0),
            );
        }
    }
}

pub(super) fn floats(bytes: Vec<u8>) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()
}
