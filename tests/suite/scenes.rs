//! Small scenes, and helpers that inspect frames.

use std::sync::Arc;

use pleach::frame::{DepthPolicy, Draw};
use pleach::glam::{DAffine3, DVec3, Vec3};
use pleach::{
    Augmentation, AugmentationError, Body, Camera, Color, DisplayMode, Frame, Instance, LinkId, Material,
    Mesh, MeshBuilder, Projection, Scene, Segment, Topology, Update, View, primitives,
};

pub(crate) const SIDE: u32 = 64;
pub(crate) const PROJECTIONS: [Projection; 2] = [Projection::Perspective, Projection::Orthographic];
pub(crate) const RED: Color = Color::linear(1.0, 0.0, 0.0);
pub(crate) const GREEN: Color = Color::linear(0.0, 1.0, 0.0);
pub(crate) const BLUE: Color = Color::linear(0.0, 0.0, 1.0);

/// Draws no edges, so that each body is one draw in its own colour.
pub(crate) fn shaded_view(size: [u32; 2]) -> View {
    let mut view = View::new(size);
    view.set_display(DisplayMode::Shaded).unwrap();
    view
}

/// Looks down z at the origin, on black, with one unit to a pixel.
pub(crate) fn flat_view() -> View {
    view_from_above(SIDE, Projection::Orthographic)
}

/// `flat_view` at any size. In perspective, a unit is a pixel where z is zero.
pub(crate) fn view_from_above(side: u32, projection: Projection) -> View {
    let camera = Camera::default().looking_at(DVec3::Z, DVec3::ZERO, DVec3::Y).unwrap();
    let mut view = shaded_view([side, side]);
    view.set_camera(camera.with_projection(projection).with_height(side.into()).unwrap());
    view.set_background(Color::BLACK).unwrap();
    view
}

pub(crate) fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

pub(crate) fn cube(side: f64) -> Arc<Mesh> {
    primitives::cuboid(DVec3::splat(side)).unwrap()
}

pub(crate) fn line(start: [f64; 3], end: [f64; 3]) -> Arc<Mesh> {
    MeshBuilder::from_f64(Topology::Lines, &[start.into(), end.into()]).build().unwrap()
}

pub(crate) fn dot() -> Arc<Mesh> {
    MeshBuilder::new(Topology::Points, vec![Vec3::ZERO]).build().unwrap()
}

/// A cube of side 30, with a hole of 10 by 10 along z.
pub(crate) fn cube_with_a_hole() -> Arc<Mesh> {
    let profile = [[15.0, -15.0], [15.0, 15.0], [5.0, 15.0], [5.0, -15.0], [15.0, -15.0]];
    let sides = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]];
    let corner = |[half, z]: [f64; 2], [x, y]: [f64; 2]| DVec3::new(x * half, y * half, z);
    let quads = profile.array_windows().flat_map(|&[low, high]| {
        sides.array_windows().map(move |&[from, to]| {
            [corner(low, from), corner(low, to), corner(high, to), corner(high, from)]
        })
    });
    let corners: Vec<_> = quads.flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
    MeshBuilder::from_f64(Topology::Triangles, &corners).build().unwrap()
}

/// A housing of radius 60 and height 100 around z, and a shaft of radius 20 that it hides.
pub(crate) fn housed_shaft() -> (Scene, [Instance; 2]) {
    let profile = [[20.0, -50.0], [60.0, -50.0], [60.0, 50.0], [20.0, 50.0], [20.0, -50.0]].map(Into::into);
    let mut scene = Scene::new();
    let meshes = [primitives::revolve(&profile, 32), primitives::cylinder(20.0, 80.0, 32)];
    let parts = meshes.map(|mesh| place(&mut scene, mesh.unwrap(), DAffine3::IDENTITY));
    (scene, parts)
}

/// A mesh's triangles with no shared vertices, as an STL file has them.
pub(crate) fn triangle_soup(mesh: &Mesh) -> Arc<Mesh> {
    MeshBuilder::from_f64(Topology::Triangles, &mesh.corners().collect::<Vec<_>>()).build().unwrap()
}

/// A square that faces +z. Its corners run counter-clockwise from the bottom left.
pub(crate) fn square(side: f32) -> MeshBuilder {
    let corners =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| Vec3::new(x, y, 0.0) * side / 2.0);
    MeshBuilder::new(Topology::Triangles, corners.into()).indices(vec![0, 1, 2, 0, 2, 3])
}

/// Adds one part, and places it in the root once for each transform.
pub(crate) fn add_uses(
    scene: &mut Scene,
    mesh: Arc<Mesh>,
    material: Material,
    transforms: impl IntoIterator<Item = DAffine3>,
) -> Vec<LinkId> {
    let links = scene.edit(|edit| {
        let body = Body::new(mesh, edit.add_material(material)?);
        let part = edit.add_part("Part", [body])?;
        transforms.into_iter().map(|transform| edit.add_child(edit.root(), part, transform)).collect()
    });
    links.unwrap()
}

/// Adds one part in the default material, and places it in the root.
pub(crate) fn place(scene: &mut Scene, mesh: Arc<Mesh>, transform: DAffine3) -> Instance {
    let links = add_uses(scene, mesh, Material::default(), [transform]);
    scene.instance(links).unwrap()
}

pub(crate) fn scene_of(
    mesh: Arc<Mesh>,
    material: Material,
    transforms: impl IntoIterator<Item = DAffine3>,
) -> Scene {
    let mut scene = Scene::new();
    add_uses(&mut scene, mesh, material, transforms);
    scene
}

/// Unit cubes two apart, a hundred to a row, all in the root.
pub(crate) fn grid(count: u32) -> (Scene, Vec<Instance>) {
    let places = (0..count).map(|index| at(f64::from(index % 100) * 2.0, f64::from(index / 100) * 2.0, 0.0));
    let scene = scene_of(cube(1.0), Material::default(), places);
    let instances = scene.child_instances(scene.root_instance()).unwrap().collect();
    (scene, instances)
}

/// Unit cubes two apart, in a square of 32,768 a side.
pub(crate) fn billion() -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let mut node = edit.add_part("Cube", [Body::new(cube(1.0), None)])?;
        for level in 0..30 {
            let group = edit.add_group("Pair")?;
            let step = DVec3::AXES[level % 2] * f64::from(2 << (level / 2));
            edit.add_child(group, node, DAffine3::IDENTITY)?;
            edit.add_child(group, node, DAffine3::from_translation(step))?;
            node = group;
        }
        edit.add_child(edit.root(), node, DAffine3::IDENTITY)
    });
    built.unwrap();
    scene
}

/// Seeds for a random test. `PLEACH_ROUNDS` multiplies their number.
pub(crate) fn rounds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PLEACH_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// The depth-tested draws of lines, which in these scenes are the highlight's.
pub(crate) fn line_draws(frame: &Frame) -> impl Iterator<Item = &Draw> {
    let passes = frame.passes.iter().filter(|pass| pass.depth == DepthPolicy::Test);
    passes.flat_map(|pass| &pass.draws).filter(|draw| draw.mesh.topology() == Topology::Lines)
}

/// The world position of the origin of each instance in these draws.
pub(crate) fn origins<'a>(view: &View, draws: impl Iterator<Item = &'a Draw>) -> Vec<DVec3> {
    let camera = view.camera();
    let to_world = camera.world_to_view().inverse() * DAffine3::from_scale(DVec3::splat(camera.distance()));
    let placed = |draw: &'a Draw| {
        let rows = &draw.block.rows()[draw.slots.start as usize..draw.slots.end as usize];
        rows.iter()
            .map(move |row| (to_world * draw.to_view).transform_point3(row.map(|row| row[3].into()).into()))
    };
    draws.flat_map(placed).collect()
}

/// An augmentation that shows one segment as it is.
pub(crate) struct FixedSegment(pub(crate) Segment);

impl Augmentation for FixedSegment {
    fn update(&mut self, _: &Update<'_>) -> Result<(), AugmentationError> {
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        std::slice::from_ref(&self.0)
    }
}

/// A small plant with z up: three decks of 40 by 40, each with a wall and 400 parts that all have meshes of their own,
/// and with 100 bolts that share one. One part in twenty is glass, and some have lines.
pub(crate) fn plant() -> Scene {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let mut paints = Vec::new();
        for color in [RED, GREEN, BLUE, Color::WHITE] {
            paints.push(edit.add_material(Material::new(color))?);
        }
        let glass = edit.add_material(Material::new(BLUE.with_alpha(0.4)))?;
        let bolt = edit.add_part("Bolt", [Body::new(primitives::cylinder(0.15, 0.3, 6)?, paints[3])])?;
        for level in 0..3 {
            let deck = edit.add_group("Deck")?;
            edit.add_child(edit.root(), deck, at(0.0, 0.0, 4.0 * f64::from(level)))?;
            let mut placed = vec![
                (primitives::cuboid(DVec3::new(40.0, 40.0, 0.2))?, paints[3], at(0.0, 0.0, 0.0)),
                (
                    primitives::cuboid(DVec3::new(30.0, 0.2, 3.8))?,
                    if level == 2 { glass } else { paints[3] },
                    at(0.0, -9.0, 2.0),
                ),
            ];
            for index in 0..400 {
                let [a, b] = [(); 2].map(|()| 0.3 + rng.f64());
                let mesh = match index % 40 {
                    0 => MeshBuilder::from_f64(Topology::Lines, &[DVec3::ZERO, DVec3::splat(a)]).build()?,
                    1..20 => primitives::cylinder(a / 2.0, b, 24)?,
                    _ => primitives::cuboid(DVec3::new(a, b, a))?,
                };
                let material = if index % 20 == 7 { glass } else { paints[index % 3] };
                let position = at(38.0 * rng.f64() - 19.0, 38.0 * rng.f64() - 19.0, 0.1 + 2.0 * rng.f64());
                placed.push((mesh, material, position * DAffine3::from_rotation_x(rng.f64())));
            }
            for (mesh, material, transform) in placed {
                let part = edit.add_part("Part", [Body::new(mesh, material)])?;
                edit.add_child(deck, part, transform)?;
            }
            for _ in 0..100 {
                edit.add_child(deck, bolt, at(38.0 * rng.f64() - 19.0, 38.0 * rng.f64() - 19.0, 0.1))?;
            }
        }
        Ok(())
    });
    built.map(|()| scene).unwrap()
}

/// Every placed part, depth first.
pub(crate) fn parts_of(scene: &Scene) -> Vec<Instance> {
    let mut cursor = scene.walk(scene.root_instance()).unwrap();
    let mut parts = Vec::new();
    while cursor.advance() {
        parts.extend(cursor.node().is_part().then(|| cursor.instance()));
    }
    parts
}

/// The isometric view that fits a scene.
pub(crate) fn fitted_view(scene: &Scene) -> View {
    let mut view = View::new([240, 160]);
    view.look_from(pleach::StandardView::Isometric, scene.up_axis());
    view.fit_all(scene).unwrap();
    view
}

/// The draws that the frame outlines.
pub(crate) fn outlined(frame: &Frame) -> impl Iterator<Item = &Draw> {
    frame.passes.iter().flat_map(|pass| match &pass.effect {
        Some(pleach::frame::Effect::Outline(outline)) => &outline.draws[..],
        _ => &[],
    })
}
