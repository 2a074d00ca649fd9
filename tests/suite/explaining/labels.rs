use pleach::glam::{DAffine3, DVec2, DVec3, UVec2};
use pleach::{
    Anchor, Appearance, Augmentation, AugmentationId, Balloons, Event, Fonts, Instance, Label, Labels,
    PartsLayout, PickOptions, PlacedLabel, Plane, Projection, Scene, View, ViewError,
};

use crate::interaction::TestHost;
use crate::scenes::{cube, fitted_view, grid, housed_shaft, parts_of};

fn labelled(texts: &[&str]) -> (TestHost, AugmentationId<Labels>, [Instance; 3]) {
    let (mut host, cubes) = TestHost::with_three_cubes();
    let labels = cubes
        .iter()
        .zip(texts)
        .map(|(cube, text)| Label::new(Anchor::new(cube.clone(), DVec3::Y * 20.0), *text));
    let id = host.add(Labels::new(labels));
    (host, id, cubes)
}

fn placed(host: &mut TestHost, id: AugmentationId<Labels>) -> Vec<PlacedLabel> {
    host.draw_if_needed();
    host.get(id).placed().to_vec()
}

fn texts(host: &mut TestHost, id: AugmentationId<Labels>) -> Vec<String> {
    placed(host, id).into_iter().map(|own| own.text).collect()
}

fn names_of(scene: &Scene) -> Labels {
    Labels::new(parts_of(scene).into_iter().map(|part| {
        Label::new(Anchor::in_middle(scene, part.clone(), None).unwrap(), scene.path(&part).unwrap())
    }))
}

#[track_caller]
fn assert_well_placed(view: &View, scene: &Scene, all: &[PlacedLabel], must_be_beside: bool) {
    let picked = |pixel: DVec2| {
        view.lens().pick(scene, pixel, &PickOptions::default()).unwrap().map(|hit| hit.instance)
    };
    for (index, own) in all.iter().enumerate() {
        let [min, max] = own.corners;
        assert!(
            !all[..index]
                .iter()
                .any(|other| min.cmplt(other.corners[1]).all() && other.corners[0].cmplt(max).all())
        );
        assert!(!all.iter().any(|other| other.tip.cmpge(min).all() && other.tip.cmple(max).all()));
        assert!(view.lens().contains(min) && view.lens().contains(max));
        assert!(picked(own.tip).is_none_or(|part| part == own.instance), "{}", own.text);
        assert!(!must_be_beside || picked(min.midpoint(max)).is_none(), "{}", own.text);
    }
}

#[test]
fn labels_keep_up_with_the_camera_and_go_with_what_is_hidden_or_cut_away() {
    let (mut host, id, cubes) = labelled(&["left", "middle", "right"]);
    host.view.set_camera(host.view.camera().with_projection(Projection::Perspective));
    for (direction, order) in
        [([1.0, 0.3, -1.0], ["left", "middle", "right"]), ([-1.0, 0.3, -1.0], ["right", "middle", "left"])]
    {
        host.look_along(direction);
        assert_eq!(texts(&mut host, id), order);
        let left = placed(&mut host, id).into_iter().find(|own| own.text == "left").unwrap();
        assert_eq!(left.tip, host.pixel_of([-100.0, 20.0, 0.0]));
    }
    host.view.set_clip_planes(Plane::new(DVec3::X * -50.0, DVec3::X)).unwrap();
    assert_eq!(texts(&mut host, id), ["right", "middle"]);
    host.document.transaction("Hide", |edit| edit.set_visible([&cubes[1]], false)).unwrap();
    host.get_mut(id).labels_mut()[2].text = "new".into();
    assert_eq!(texts(&mut host, id), ["new"]);
}

#[test]
fn labels_lie_beside_the_model_never_overlap_and_name_only_what_shows() {
    let car = pleach::sample::car();
    let mut view = fitted_view(&car);
    view.set_size([1600, 1000]);
    view.set_camera(view.camera().with_height(view.camera().height() * 1.5).unwrap());
    let id = view.augmentations_mut().add(names_of(&car));
    view.frame(&car).unwrap();
    let all = view.augmentations().get(id).unwrap().placed();
    assert!((12..parts_of(&car).len()).contains(&all.len()), "{}", all.len());
    assert_well_placed(&view, &car, all, true);

    let (scene, [housing, shaft]) = housed_shaft();
    let mut host = TestHost::new(scene);
    let id = host.add(names_of(host.scene()));
    host.look_along([0.0, 1.0, 0.0]);
    assert!(placed(&mut host, id).iter().map(|own| &own.instance).eq([&housing]));
    host.view.set_appearance(Appearance::default().hiding([housing]));
    assert!(placed(&mut host, id).iter().map(|own| &own.instance).eq([&shaft]));
}

#[test]
fn two_thousand_labels_take_a_few_draws() {
    let (scene, _) = grid(2000);
    let mut view = fitted_view(&scene);
    view.set_size([1280, 800]);
    let before = view.frame(&scene).unwrap().draws().count();
    let id = view.augmentations_mut().add(names_of(&scene));
    assert_eq!(view.frame(&scene).unwrap().draws().count(), before + 5);
    let all = view.augmentations().get(id).unwrap().placed();
    assert!(all.len() > 20);
    assert_well_placed(&view, &scene, all, false);
}

#[test]
fn balloons_carry_the_item_numbers_of_the_parts_list() {
    let car = pleach::sample::car();
    let list = car.parts_list(car.root_instance(), PartsLayout::Flat).unwrap();
    let mut view = View::new([1280, 800]);
    view.look_from(pleach::StandardView::Isometric, car.up_axis());
    view.set_appearance(
        Appearance::default().exploded(&pleach::explode(&car, car.root_instance()).unwrap(), 1.0),
    );
    view.fit_all(&car).unwrap();
    let id = view.augmentations_mut().add(Balloons::default());
    view.frame(&car).unwrap();
    let all = view.augmentations().get(id).unwrap().placed();
    // The cabin has come to lie in front of the grille.
    let missing = list.rows().iter().filter(|row| all.iter().all(|own| own.text != row.item.to_string()));
    assert!(missing.map(|row| &row.name).all(|name| name == "Grille"));
    assert!(all.iter().all(|own| list.row_of(&own.instance).unwrap().item.to_string() == own.text));
    assert_well_placed(&view, &car, all, true);
    let bolt = all
        .iter()
        .find(|own| car.node(own.instance.node()).unwrap().name() == "Bolt")
        .unwrap()
        .instance
        .clone();
    view.augmentations_mut().get_mut(id).unwrap().only = Some(vec![bolt.clone()]);
    view.frame(&car).unwrap();
    assert!(view.augmentations().get(id).unwrap().placed().iter().map(|own| &own.instance).eq([&bolt]));
}

fn texture(host: &mut TestHost, id: AugmentationId<Labels>) -> std::sync::Arc<pleach::Texture> {
    host.draw_if_needed();
    host.get(id).segments()[0].scene.materials().find_map(|(_, material)| material.texture.clone()).unwrap()
}

#[test]
fn text_lies_on_the_frames_own_pixels_and_is_rendered_once() {
    let (mut host, id, _) = labelled(&["⌀20 ±0.1"]);
    let extent = |host: &mut TestHost| pleach::Aabb::around(host.screen_parts(id).pop().unwrap().1);
    let width = extent(&mut host).size().x;
    for scale_factor in [1.25, 1.5, 2.0, 3.0] {
        host.send([Event::Resized { size: UVec2::splat((400.0 * scale_factor) as u32), scale_factor }]);
        let (first, extent) = (texture(&mut host, id), extent(&mut host));
        assert!((extent.size() * scale_factor).truncate().abs_diff_eq(first.image().size.as_dvec2(), 1e-3));
        assert!((extent.min * scale_factor).abs_diff_eq((extent.min * scale_factor).round(), 1e-3));
        assert!((extent.size().x - width).abs() < 2.0);
        host.look_along([0.1, scale_factor, -3.0]);
        assert_eq!(texture(&mut host, id).stamp(), first.stamp());
    }
}

#[test]
fn any_text_can_be_shown_and_fonts_can_be_added() {
    let long = "wide ".repeat(100_000) + &"\n".repeat(100_000);
    let (mut host, id, _) = labelled(&["", "\0\u{202e}a\u{301}\u{301}\t\r\n\u{2029}漢🙂", &long]);
    host.view.set_size([4000, 2000]);
    let sizes = Vec::from_iter(placed(&mut host, id).iter().map(|own| own.corners[1] - own.corners[0]));
    assert!(sizes.len() == 3 && sizes.iter().all(|size| size.x < 1500.0 && size.y < 700.0));

    let (mut host, id, _) = labelled(&["iiii"]);
    let narrow = texture(&mut host, id).image().size.x;
    host.view.set_fonts(Fonts::default().with_fallback(dejavu::sans_mono::regular()).unwrap());
    assert_eq!(texture(&mut host, id).image().size.x, narrow);
    host.view.set_fonts(Fonts::default().with_main(dejavu::sans_mono::regular().to_vec()).unwrap());
    assert!(texture(&mut host, id).image().size.x > narrow + 10);
    assert!(matches!(Fonts::default().with_main(&dejavu::sans::regular()[..99]), Err(ViewError::NotAFont)));
}

#[test]
fn the_systems_fonts_supply_chinese_japanese_and_korean() {
    let pixels = |text: &str, fonts: &Fonts| {
        let mut host = TestHost::new(crate::analysis::assembly([(cube(40.0), DAffine3::IDENTITY)]));
        host.view.set_fonts(fonts.clone());
        let id = host
            .add(Labels::new([Label::new(Anchor::new(parts_of(host.scene()).remove(0), DVec3::ZERO), text)]));
        texture(&mut host, id).image().rgba.clone()
    };
    let (all, own) = (Fonts::default(), Fonts::default().without_system_fonts());
    for [first, second] in [["螺", "栓"], ["ね", "じ"], ["볼", "트"]] {
        assert!(
            pixels(first, &all) != pixels(second, &all),
            "install a font with {first}, such as fonts-wqy-microhei"
        );
        assert!(pixels(first, &own) == pixels(second, &own));
    }
}
