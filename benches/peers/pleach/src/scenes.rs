//! The scenes, cameras and rays of the comparison, as `benches/peers/README.md` defines them.

use std::f64::consts::{FRAC_PI_4, TAU};

use pleach::glam::{DAffine3, DQuat, DVec3, Vec3};
use pleach::{Body, Camera, Document, LinkId, MeshBuilder, Plane, Ray, Scene, Topology};

use crate::Outcome;

pub(crate) const SIZE: [u32; 2] = [1280, 720];
pub(crate) const RAYS: usize = 128 * 128;
const FIELD_OF_VIEW: f64 = 40f64.to_radians();
const ASPECT: f64 = SIZE[0] as f64 / SIZE[1] as f64;

/// What an application has before it builds a scene.
pub(crate) struct Arrays {
    meshes: Vec<Torus>,
    /// Each placement uses one of the meshes in turn, or after the first level, the level before.
    levels: Vec<Vec<Pose>>,
}

struct Torus {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    indices: Vec<u32>,
}

type Pose = (DQuat, DVec3);

/// Where the cameras and rays of a scene go.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    radius: f64,
    closeup: (DVec3, f64),
    /// The placement that is edited, and where the first leaf is in the world.
    pub(crate) first_use: DAffine3,
    first_leaf: DAffine3,
}

pub(crate) fn named(name: &str) -> Outcome<(Arrays, Stage)> {
    let part = |number: u32| torus([10, 5], 0.4 - 0.0015 * f64::from(number), 0.0);
    let (meshes, levels, radius, closeup) = match name {
        "nested-5" | "nested-6" | "nested-9" => {
            let depth = name["nested-".len()..].parse()?;
            (vec![part(0)], (1..=depth).map(nested_level).collect(), 2.9f64.powi(depth), None)
        }
        "flat-100000" => {
            ((0..100).map(part).collect(), vec![flat_level()], 102.0, Some((DVec3::Z * 50.0, 30.0)))
        }
        "scan" => {
            (vec![torus([1000, 500], 0.35, 0.1)], Vec::new(), 1.0, Some((DVec3::new(0.7, 0.0, 0.2), 0.6)))
        }
        _ => return Err(format!("there is no scene {name}").into()),
    };
    let first_use = levels.first().map_or(DAffine3::IDENTITY, |level| affine(level[0]));
    let first_leaf = levels.iter().fold(DAffine3::IDENTITY, |inner, level| affine(level[0]) * inner);
    let closeup = closeup.unwrap_or((first_leaf.translation, 30.0));
    Ok((Arrays { meshes, levels }, Stage { radius, closeup, first_use, first_leaf }))
}

fn torus([around, across]: [u32; 2], tube: f64, ripple: f64) -> Torus {
    let count = (around * across) as usize;
    let mut positions = Vec::with_capacity(count);
    let mut normals = Vec::with_capacity(count);
    let mut indices = Vec::with_capacity(count * 6);
    for (i, j) in (0..around).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let u = TAU * f64::from(i) / f64::from(around);
        let v = TAU * f64::from(j) / f64::from(across);
        let outward = DVec3::new(u.cos(), u.sin(), 0.0);
        let normal = outward * v.cos() + DVec3::Z * v.sin();
        let thickness = tube * (1.0 + ripple * (23.0 * u).sin() * (11.0 * v).cos());
        positions.push((outward * (1.0 - tube * (1.0 + ripple)) + normal * thickness).as_vec3());
        normals.push(normal.as_vec3());
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(di, dj)| (i + di) % around * across + (j + dj) % across);
        indices.extend([a, b, c, a, c, d]);
    }
    Torus { positions, normals, indices }
}

fn place(number: f64, translation: DVec3) -> Pose {
    let axis = DVec3::new((number + 1.0).sin(), (2.0 * number + 1.0).cos(), 0.5).normalize();
    (DQuat::from_axis_angle(axis, 0.7 * number + 0.3), translation)
}

fn affine((rotation, translation): Pose) -> DAffine3 {
    DAffine3::from_rotation_translation(rotation, translation)
}

fn nested_level(level: i32) -> Vec<Pose> {
    Vec::from_iter((0..10).map(|index| {
        let z: f64 = if index < 2 { 1.0 } else { 0.42 } * if index % 2 == 1 { -1.0 } else { 1.0 };
        let (sin, cos) = (f64::from(index) * FRAC_PI_4).sin_cos();
        let out = (1.0 - z * z).sqrt();
        place(
            f64::from(10 * level + index),
            DVec3::new(out * cos, out * sin, z) * 1.9 * 2.9f64.powi(level - 1),
        )
    }))
}

fn flat_level() -> Vec<Pose> {
    Vec::from_iter((0..100_000).map(|index: u32| {
        let cell = index * 7919 % 100_000;
        let middle = DVec3::from([cell % 50, cell / 50 % 50, cell / 2500].map(f64::from))
            - DVec3::new(24.5, 24.5, 19.5);
        place(index.into(), middle * 2.5 + (DVec3::new(3.0, 5.0, 7.0) * f64::from(index)).map(f64::sin) * 0.2)
    }))
}

impl Arrays {
    /// Gives the first link too.
    pub(crate) fn build(self) -> Outcome<(Document, Option<LinkId>)> {
        let mut scene = Scene::new();
        let mut first = None;
        scene.edit(|edit| {
            let mut below = Vec::new();
            for Torus { positions, normals, indices } in self.meshes {
                let mesh = MeshBuilder::new(Topology::Triangles, positions)
                    .normals(normals)
                    .indices(indices)
                    .build()?;
                below.push(edit.add_part("", [Body::new(mesh, None)])?);
            }
            if self.levels.is_empty() {
                edit.add_child(edit.root(), below[0], DAffine3::IDENTITY)?;
            }
            for (number, level) in (1..).zip(&self.levels) {
                let group = if number == self.levels.len() { edit.root() } else { edit.add_group("")? };
                for (&pose, &child) in level.iter().zip(below.iter().cycle()) {
                    first.get_or_insert(edit.add_child(group, child, affine(pose))?);
                }
                below = vec![group];
            }
            Ok(())
        })?;
        // The placements are still there when the peak of memory is taken, as they are for the peers.
        self.levels.leak();
        Ok((Document::new(scene), first))
    }
}

impl Stage {
    pub(crate) fn camera(&self, is_close: bool, frame: i32) -> Outcome<Camera> {
        let (target, distance) = if is_close { self.closeup } else { (DVec3::ZERO, 3.0 * self.radius) };
        let turn = 0.6 + 0.02 * f64::from(frame);
        let back = DVec3::new(turn.cos(), turn.sin(), 0.0) * 0.4f64.cos() + DVec3::Z * 0.4f64.sin();
        let camera = Camera::default().with_field_of_view(FIELD_OF_VIEW)?.looking_at(
            target + back * distance,
            target,
            DVec3::Z,
        )?;
        Ok(camera.with_depth_range(Some((distance / 10.0, distance + 2.0 * self.radius)))?)
    }

    pub(crate) fn rays(&self, frame: i32, count: usize) -> Outcome<Vec<Ray>> {
        let camera = self.camera(false, frame)?;
        let ray =
            |number: usize| {
                let cell = number * 9441 % RAYS;
                narrowed(camera.ray_through(
                    [cell % 128, cell / 128].map(|step| (step as f64 + 0.5) / 64.0 - 1.0).into(),
                )?)
            };
        (0..count).map(ray).collect()
    }

    /// A short ray at the part that is edited.
    pub(crate) fn probe(&self) -> Outcome<Ray> {
        narrowed(Ray::new(
            self.first_leaf.transform_point3(DVec3::new(0.6, 0.05, 0.7)),
            -self.first_leaf.z_axis,
        )?)
    }

    /// The sides of the middle quarter of the overview, facing inward.
    pub(crate) fn box_planes(&self) -> Outcome<Vec<Plane>> {
        let camera = self.camera(false, 0)?;
        let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]];
        let side = |ends: &[[f64; 2]; 2]| {
            let [from, to] = ends.map(|[x, y]| camera.ray_through([x * ASPECT, y].into()));
            Ok(Plane::new(camera.eye(), from?.direction().cross(to?.direction()))?)
        };
        corners.array_windows().map(side).collect()
    }
}

/// The peers' rays are f32.
fn narrowed(ray: Ray) -> Outcome<Ray> {
    Ok(Ray::new(ray.origin().as_vec3().as_dvec3(), ray.direction().as_vec3().as_dvec3())?)
}
