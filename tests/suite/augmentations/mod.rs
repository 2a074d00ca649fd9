//! Each augmentation, by what its segments hold and with real pointer events. None needs a renderer.

mod appearance;
mod gizmos;
mod highlight;
mod measuring;
mod orientation;
mod overlays;
mod random_input;
mod sections;

use pleach::glam::{DVec2, DVec3};
use pleach::{Aabb, Augmentation, AugmentationId, Placement, Revision, Segment};

use crate::interaction::{Desk, down, to, up};

impl Desk {
    fn add<A: Augmentation>(&mut self, augmentation: A) -> AugmentationId<A> {
        let id = self.view.augmentations_mut().add(augmentation);
        self.draws();
        id
    }

    fn get<A: Augmentation>(&self, id: AugmentationId<A>) -> &A {
        self.view.augmentations().get(id).unwrap()
    }

    fn change<A: Augmentation>(&mut self, id: AugmentationId<A>) -> &mut A {
        self.view.augmentations_mut().get_mut(id).unwrap()
    }

    /// The name and the corners of each part that it has on the screen in the next frame, from the bottom up.
    fn on_screen<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Vec<(String, Vec<DVec3>)> {
        self.draws();
        self.get(id)
            .segments()
            .iter()
            .filter(|each| each.placement == Placement::Screen)
            .flat_map(parts)
            .collect()
    }

    fn names<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Vec<String> {
        let mut names: Vec<_> = self.on_screen(id).into_iter().map(|(name, _)| name).collect();
        names.retain(|name| !name.is_empty() && name != "Shadow");
        names.dedup();
        names
    }

    /// Around the first part on the screen with this name.
    #[track_caller]
    fn extent<A: Augmentation>(&mut self, id: AugmentationId<A>, name: &str) -> Aabb {
        Aabb::around(self.on_screen(id).into_iter().find(|(own, _)| own == name).expect(name).1)
    }

    /// They stay the same for as long as it builds nothing.
    fn revisions<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Vec<Revision> {
        self.view.frame(self.document.scene()).unwrap();
        self.get(id).segments().iter().map(|segment| segment.scene.revision()).collect()
    }

    /// Moves there and clicks, with the frames that a host would draw.
    fn tap(&mut self, pixel: DVec2) {
        for event in [to(pixel), down(pixel), up(pixel)] {
            self.send([event]);
            self.draws();
        }
    }

    fn look_along(&mut self, direction: [f64; 3]) {
        self.view.set_camera(self.view.camera().looking_along(direction.into(), DVec3::Z).unwrap());
    }
}

fn parts(Segment { scene, .. }: &Segment) -> Vec<(String, Vec<DVec3>)> {
    let part = |(_, link): (_, &pleach::Link)| {
        let node = scene.node(link.child()).unwrap();
        let corners = node.bodies()[0].mesh().unwrap().corners();
        (node.name().to_owned(), corners.map(|corner| link.transform().transform_point3(corner)).collect())
    };
    scene.children(scene.root()).unwrap().map(part).collect()
}

#[track_caller]
fn assert_near(found: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-9), "{found} is not {expected}");
}
