//! ID-buffer picks, compared with ray picks.

use pleach::frame::{Draw, Pass, Rect};
use pleach::glam::{DAffine3, DMat4, DVec2, DVec3, UVec2, Vec2};
use pleach::{
    AlphaMode, Color, Filter, Frame, IdHits, Material, PickOptions, Plane, Region, RenderError, Sampler,
    Scene, Scope, StandardView, Texture, View, sample,
};

use super::Backends;
use crate::scenes::{PROJECTIONS, RED, SIDE, add_uses, at, cube, dot, flat_view, line, place, square};

impl Backends {
    fn id_picks(&mut self, view: &View, scene: &Scene, region: &Region) -> Vec<IdHits> {
        let pick = || view.lens().id_pick_in(scene, region, &PickOptions::default()).unwrap();
        self.renderers.iter_mut().map(|renderer| pick().run(&mut **renderer).unwrap()).collect()
    }
}

fn everywhere() -> Region {
    Region::rectangle([0.0; 2], [1e4; 2]).unwrap()
}

/// Returns the fraction of pixels at which something was hit.
fn compare_with_rays(backends: &mut Backends, name: &str, scene: &Scene) -> f64 {
    let mut hits = 0;
    let mut pixels = 0;
    for (round, projection) in PROJECTIONS.repeat(2).into_iter().enumerate() {
        let mut view = View::new([201, 150]);
        view.set_scale_factor(1.5).unwrap();
        view.set_camera(view.camera().with_projection(projection));
        view.look_from(StandardView::Isometric, scene.up_axis());
        view.fit_all(scene).unwrap();
        let cut = Plane::new(view.camera().target(), DVec3::new(-1.0, 0.3, -0.2)).unwrap();
        view.set_clip_planes((round > 1).then_some(cut)).unwrap();
        let all = backends.id_picks(&view, scene, &everywhere());
        let exact = PickOptions::default().with_tolerance(0.0);
        let cast = |pixel: DVec2| view.lens().pick(scene, pixel, &exact).unwrap();

        let mut differing = 0;
        for pixel in (0..201 * 150)
            .map(|index| (DVec2::new(f64::from(index % 201), f64::from(index / 201)) + 0.5) / 1.5)
        {
            let hit = cast(pixel);
            hits += u32::from(hit.is_some());
            pixels += 1;
            for drawn in all
                .iter()
                .map(|ids| ids.at(pixel))
                .filter(|&drawn| drawn != hit.as_ref().map(|hit| &hit.instance))
            {
                // A rasteriser moves corners by up to 1/256 of a pixel, and cannot order surfaces that coincide.
                let beside =
                    (0..8).map(|turn| cast(pixel + DVec2::from_angle(f64::from(turn) * 0.785) * 0.01));
                let is_at_an_edge =
                    beside.into_iter().any(|other| other.as_ref().map(|other| &other.instance) == drawn);
                let level = |other: &pleach::Hit| {
                    hit.as_ref().is_some_and(|hit| {
                        (other.distance - hit.distance).abs() < view.camera().distance() * 1e-5
                    })
                };
                let others = view.lens().pick_all(scene, pixel, &exact).unwrap();
                let coincides = others.iter().any(|other| Some(&other.instance) == drawn && level(other));
                assert!(
                    is_at_an_edge || coincides,
                    "{name}, round {round}, at {pixel}: {drawn:?} is drawn and {hit:?} is hit"
                );
                differing += 1;
            }
        }
        println!(
            "{name}, round {round}: {differing} of 3 × 30,150 pixels differ, all at edges or on coincident surfaces"
        );
    }
    f64::from(hits) / f64::from(pixels)
}

#[test]
fn ids_and_rays_agree_at_every_pixel_of_the_car() {
    let mut car = sample::car();
    let [wheel, bolt] =
        [car.find("/Front axle/Right wheel").unwrap(), car.find("/Rear axle/Right wheel/Bolt[1]").unwrap()];
    car.edit(|edit| edit.set_pickable([wheel], false).and_then(|()| edit.set_visible([bolt], false)))
        .unwrap();
    assert!(compare_with_rays(&mut Backends::new(), "the car", &car) > 0.1);
}

#[test]
#[ignore = "it needs the folder of real models that PLEACH_MODELS names"]
fn ids_and_rays_agree_at_every_pixel_of_real_models() {
    let folder = std::path::PathBuf::from(std::env::var_os("PLEACH_MODELS").unwrap()).join("gltf");
    let mut backends = Backends::new();
    for name in [
        "2CylinderEngine.glb",
        "NegativeScaleTest.glb",
        "SimpleInstancing.glb",
        "VertexColorTest.glb",
        "pins.glb",
    ] {
        assert!(
            compare_with_rays(&mut backends, name, &pleach::import(folder.join(name)).unwrap().scene) > 0.01,
            "{name}"
        );
    }
}

#[test]
fn alpha_tested_holes_let_ids_and_rays_through_and_translucent_parts_do_not() {
    let mut sampler = Sampler::default();
    sampler.filter = Filter::Nearest;
    for sampler in [sampler, Sampler::default()] {
        let mut grille = Material::default();
        grille.texture =
            Some(Texture::new(UVec2::new(2, 1), vec![9, 9, 9, 255, 9, 9, 9, 0], sampler).unwrap());
        grille.alpha_mode = AlphaMode::Cutoff(0.3);
        let uvs = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0]].map(Vec2::from);
        let mut scene = Scene::new();
        let grille =
            add_uses(&mut scene, square(64.0).uvs(uvs.into()).build().unwrap(), grille, [at(0.0, 0.0, 9.0)]);
        let glass = add_uses(
            &mut scene,
            square(64.0).build().unwrap(),
            Material::new(RED.with_alpha(0.1)),
            [at(0.0, 0.0, 0.0)],
        );
        place(&mut scene, cube(64.0), at(0.0, 0.0, -50.0));
        let view = flat_view();
        for ids in Backends::new().id_picks(&view, &scene, &everywhere()) {
            assert_eq!(ids.instances(), [scene.instance(&grille).unwrap(), scene.instance(&glass).unwrap()]);
            for pixel in (0..SIDE).map(|x| [f64::from(x) + 0.5, 20.5]) {
                let hit = view.lens().pick(&scene, pixel, &PickOptions::default()).unwrap().unwrap();
                assert_eq!(ids.at(pixel), Some(&hit.instance), "{pixel:?}");
                let tiny_region = Region::circle(pixel, 0.1).unwrap();
                assert!(
                    view.lens().instances_in(&scene, &tiny_region, &PickOptions::default()).unwrap()
                        == [hit.instance]
                );
            }
        }
    }
}

#[test]
fn a_point_or_a_region_gets_exactly_its_own_pixels_with_lines_and_points() {
    let mut scene = Scene::new();
    let block = place(&mut scene, cube(20.0), at(-10.0, 10.0, 0.0));
    let wire = place(&mut scene, line([5.0, -30.0, 0.0], [5.0, 30.0, 0.0]), at(0.5, 0.0, 0.0));
    let point_part = place(&mut scene, dot(), at(20.0, -20.0, 0.0));
    let view = flat_view();
    let mut backends = Backends::new();
    for (pixel, expected) in [
        ([31.9, 31.9], Some(&block)),
        ([32.0, 31.9], None),
        ([12.0, 12.0], Some(&block)),
        ([12.0, 11.9], None),
        ([37.5, 40.0], Some(&wire)),
        ([38.5, 40.0], None),
        ([53.9, 50.0], Some(&point_part)),
        ([54.0, 50.0], None),
        ([-0.5, 20.0], None),
        ([f64::NAN, 20.0], None),
    ] {
        for renderer in &mut backends.renderers {
            let hits = view
                .lens()
                .id_pick_at(&scene, pixel, &PickOptions::default())
                .unwrap()
                .run(&mut **renderer)
                .unwrap();
            assert_eq!(
                (hits.at(pixel), hits.instances().first()),
                (expected, expected),
                "{} {pixel:?}",
                renderer.info()
            );
        }
    }
    let corner = Region::polygon([[64.0, 10.0], [64.0, 64.0], [10.0, 64.0]]).unwrap();
    backends
        .id_picks(&view, &scene, &corner)
        .iter()
        .for_each(|ids| assert_eq!(ids.instances(), [wire.clone(), point_part.clone()]));
}

#[test]
fn a_pick_can_be_polled_while_frames_are_drawn_and_the_scene_changes() {
    for renderer in &mut Backends::new().renderers {
        let mut scene = Scene::new();
        let mut view = flat_view();
        let renderer = &mut **renderer;
        let block = place(&mut scene, cube(20.0), DAffine3::IDENTITY);
        let picture = renderer.render(&view.frame(&scene).unwrap()).unwrap();
        let pick = || view.lens().id_pick_at(&scene, [32.0; 2], &PickOptions::default()).unwrap();
        let [replaced, pending] = [pick(), pick()].map(|pick| pick.start(renderer).unwrap());
        assert_eq!(replaced.poll(renderer).unwrap_err(), RenderError::Superseded);
        assert_eq!(renderer.read_image().unwrap(), picture);

        scene.edit(|edit| edit.delete([&block], Scope::AllUses)).unwrap();
        renderer.draw(&view.frame(&scene).unwrap()).unwrap();
        let hits = std::iter::repeat_with(|| pending.poll(renderer).unwrap()).flatten().next().unwrap();
        assert_eq!(hits.instances(), [block]);
    }
}

#[test]
fn ids_count_from_the_first_slot_of_each_draw() {
    let block = pleach::frame::Block::new([-0.75, -0.25, 0.25, 0.75].map(|x| at(x, 0.0, 0.5)));
    let mut frame = Frame::new(UVec2::new(4, 1), Color::WHITE);
    let pass = frame.passes.push_mut(Pass::new(Rect::of_size(frame.size), DMat4::IDENTITY));
    for slots in [2..4, 0..0, 0..1] {
        let draw =
            Draw::new(square(0.4).build().unwrap(), Default::default(), block.clone(), DAffine3::IDENTITY);
        pass.draws.push_mut(draw).slots = slots;
    }
    for renderer in &mut Backends::new().renderers {
        let ticket = renderer.draw_ids(&frame).unwrap();
        assert_eq!(renderer.read_ids(ticket).unwrap(), [3, 0, 1, 2], "{}", renderer.info());
    }
}
