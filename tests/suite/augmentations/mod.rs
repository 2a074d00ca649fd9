//! Tests each augmentation by what its segments hold, with pointer events. None needs a renderer.

mod annotations;
mod appearance;
mod assemblies;
mod gizmos;
mod highlight;
mod measuring;
mod orientation;
mod overlays;
mod random_input;
mod sections;
mod snapping;

use pleach::glam::{DVec2, DVec3};
use pleach::{Aabb, Augmentation, AugmentationId, Placement, Revision, Segment};

use crate::interaction::{TestHost, down, to, up};

impl TestHost {
    pub(crate) fn add<A: Augmentation>(&mut self, augmentation: A) -> AugmentationId<A> {
        let id = self.view.augmentations_mut().add(augmentation);
        self.draw_if_needed();
        id
    }

    pub(crate) fn get<A: Augmentation>(&self, id: AugmentationId<A>) -> &A {
        self.view.augmentations().get(id).unwrap()
    }

    pub(crate) fn get_mut<A: Augmentation>(&mut self, id: AugmentationId<A>) -> &mut A {
        self.view.augmentations_mut().get_mut(id).unwrap()
    }

    /// The name and the corners of each part in the augmentation's screen segments in the next frame, from the bottom
    /// up.
    pub(crate) fn screen_parts<A: Augmentation>(
        &mut self,
        id: AugmentationId<A>,
    ) -> Vec<(String, Vec<DVec3>)> {
        self.draw_if_needed();
        self.get(id)
            .segments()
            .iter()
            .filter(|each| each.placement == Placement::Screen)
            .flat_map(parts)
            .collect()
    }

    fn names<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Vec<String> {
        let mut names: Vec<_> = self.screen_parts(id).into_iter().map(|(name, _)| name).collect();
        names.retain(|name| !name.is_empty() && name != "Shadow");
        names.dedup();
        names
    }

    /// The bounding box of the first screen part with this name.
    #[track_caller]
    fn extent<A: Augmentation>(&mut self, id: AugmentationId<A>, name: &str) -> Aabb {
        Aabb::around(self.screen_parts(id).into_iter().find(|(own, _)| own == name).expect(name).1)
    }

    /// The revisions of the augmentation's segments, which stay the same until it rebuilds them.
    fn revisions<A: Augmentation>(&mut self, id: AugmentationId<A>) -> Vec<Revision> {
        self.view.frame(self.document.scene()).unwrap();
        self.get(id).segments().iter().map(|segment| segment.scene.revision()).collect()
    }

    /// Moves the pointer to a pixel and clicks, and draws the frames that a host would.
    pub(crate) fn click_at(&mut self, pixel: DVec2) {
        for event in [to(pixel), down(pixel), up(pixel)] {
            self.send([event]);
            self.draw_if_needed();
        }
    }

    pub(crate) fn look_along(&mut self, direction: [f64; 3]) {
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
