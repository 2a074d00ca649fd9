//! Reads a scene's file, whose layout `scenes/generate.py` defines, and builds the document from it.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::sync::Arc;

use bytemuck::Pod;
use pleach::glam::{DAffine3, DQuat, DVec3, Vec3};
use pleach::{Body, Camera, Document, LinkId, Mesh, MeshBuilder, NodeId, Ray, Scene, Topology};

use crate::measure::Outcome;

pub(crate) const SIZE: [u32; 2] = [1280, 720];
const FIELD_OF_VIEW: f64 = 40f64.to_radians();

/// The cameras, rays and edit of a scene.
pub(crate) struct Workload {
    radius: f64,
    closeup_target: DVec3,
    closeup_distance: f64,
    edit_offset: f64,
    mesh_count: usize,
    group_count: usize,
    pub(crate) rays: Vec<Ray>,
    pub(crate) warm_up_rays: Vec<Ray>,
    /// At the edited part in its first place, and in its moved place.
    pub(crate) probes: Vec<Ray>,
    /// Each starts just above one of the meshes.
    pub(crate) mesh_rays: Vec<Ray>,
}

/// What an application has before it builds a scene.
pub(crate) struct Arrays {
    meshes: Vec<MeshArrays>,
    groups: Vec<GroupArrays>,
}

struct MeshArrays {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    indices: Vec<u32>,
}

struct GroupArrays {
    /// Numbered through the meshes and on through the groups.
    children: Vec<u32>,
    poses: Vec<[f64; 7]>,
}

/// A document, and the handles that the operations need.
pub(crate) struct Model {
    pub(crate) document: Document,
    pub(crate) meshes: Vec<Arc<Mesh>>,
    /// `None` if the scene is one mesh.
    pub(crate) edited: Option<EditedLink>,
}

pub(crate) struct EditedLink {
    pub(crate) link: LinkId,
    /// Its first transform, and its moved one.
    pub(crate) transforms: [DAffine3; 2],
    pub(crate) ancestors: Vec<NodeId>,
}

pub(crate) struct SceneFile(BufReader<File>);

impl SceneFile {
    pub(crate) fn open(path: &str) -> Outcome<Self> {
        Ok(Self(BufReader::new(File::open(path)?)))
    }

    pub(crate) fn read_workload(&mut self) -> Outcome<Workload> {
        let [radius, x, y, z, closeup_distance, edit_offset, meshes, groups] = self.read_array::<f64>()?[..]
        else {
            return Err("this is not a scene's file".into());
        };
        Ok(Workload {
            radius,
            closeup_target: DVec3::new(x, y, z),
            closeup_distance,
            edit_offset,
            mesh_count: meshes as usize,
            group_count: groups as usize,
            rays: self.read_rays()?,
            warm_up_rays: self.read_rays()?,
            probes: self.read_rays()?,
            mesh_rays: self.read_rays()?,
        })
    }

    /// These follow the workload in the file.
    pub(crate) fn read_arrays(&mut self, workload: &Workload) -> Outcome<Arrays> {
        let mut meshes = Vec::with_capacity(workload.mesh_count);
        for _ in 0..workload.mesh_count {
            meshes.push(MeshArrays {
                positions: self.read_array()?,
                normals: self.read_array()?,
                indices: self.read_array()?,
            });
        }
        let mut groups = Vec::with_capacity(workload.group_count);
        for _ in 0..workload.group_count {
            groups.push(GroupArrays { children: self.read_array()?, poses: self.read_array()? });
        }
        Ok(Arrays { meshes, groups })
    }

    fn read_rays(&mut self) -> Outcome<Vec<Ray>> {
        let ray = |[origin, direction]: [Vec3; 2]| Ok(Ray::new(origin.as_dvec3(), direction.as_dvec3())?);
        self.read_array()?.into_iter().map(ray).collect()
    }

    fn read_array<T: Pod>(&mut self) -> Outcome<Vec<T>> {
        let mut word = [0; 8];
        self.0.read_exact(&mut word)?;
        let bytes = usize::try_from(u64::from_le_bytes(word))?;
        let mut array = vec![T::zeroed(); bytes / size_of::<T>()];
        self.0.read_exact(bytemuck::cast_slice_mut(&mut array))?;
        self.0.read_exact(&mut word[..bytes.next_multiple_of(8) - bytes])?;
        Ok(array)
    }
}

impl Arrays {
    pub(crate) fn build(self, workload: &Workload) -> Outcome<Model> {
        // The poses still count when the peak of memory is taken, as they do for the peers.
        let groups = self.groups.leak();
        let mut scene = Scene::new();
        let mut meshes = Vec::with_capacity(self.meshes.len());
        let mut nodes = Vec::new();
        let mut first_link = None;
        scene.edit(|edit| {
            for MeshArrays { positions, normals, indices } in self.meshes {
                let mesh = MeshBuilder::new(Topology::Triangles, positions)
                    .normals(normals)
                    .indices(indices)
                    .build()?;
                nodes.push(edit.add_part("", [Body::new(Arc::clone(&mesh), None)])?);
                meshes.push(mesh);
            }
            if groups.is_empty() {
                edit.add_child(edit.root(), nodes[0], DAffine3::IDENTITY)?;
            }
            for (number, arrays) in (1..).zip(groups.iter()) {
                let group = if number == groups.len() { edit.root() } else { edit.add_group("")? };
                for (&child, pose) in arrays.children.iter().zip(&arrays.poses) {
                    first_link.get_or_insert(edit.add_child(group, nodes[child as usize], affine(pose))?);
                }
                nodes.push(group);
            }
            Ok(())
        })?;
        let edited = first_link.map(|link| {
            let first = affine(&groups[0].poses[0]);
            let moved = DAffine3::from_translation(DVec3::Z * workload.edit_offset) * first;
            let ancestors = ancestors(groups, meshes.len()).into_iter().map(|number| nodes[number]).collect();
            EditedLink { link, transforms: [first, moved], ancestors }
        });
        Ok(Model { document: Document::new(scene), meshes, edited })
    }
}

fn affine(pose: &[f64; 7]) -> DAffine3 {
    DAffine3::from_rotation_translation(DQuat::from_slice(pose), DVec3::from_slice(&pose[4..]))
}

/// The numbers of the first group and of the groups above it.
fn ancestors(groups: &[GroupArrays], first_group: usize) -> Vec<usize> {
    let mut numbers = vec![first_group];
    for (number, group) in (first_group..).zip(groups).skip(1) {
        if group.children.contains(&(numbers[numbers.len() - 1] as u32)) {
            numbers.push(number);
        }
    }
    numbers
}

impl Workload {
    pub(crate) fn camera(&self, is_closeup: bool, frame: usize) -> Outcome<Camera> {
        let target = if is_closeup { self.closeup_target } else { DVec3::ZERO };
        let distance = if is_closeup { self.closeup_distance } else { 3.0 * self.radius };
        let turn = 0.6 + 0.02 * frame as f64;
        let back = DVec3::new(turn.cos(), turn.sin(), 0.0) * 0.4f64.cos() + DVec3::Z * 0.4f64.sin();
        let camera = Camera::default().with_field_of_view(FIELD_OF_VIEW)?.looking_at(
            target + back * distance,
            target,
            DVec3::Z,
        )?;
        Ok(camera.with_depth_range(Some((distance / 10.0, distance + 2.0 * self.radius)))?)
    }
}

impl Model {
    /// Writes the edges that Pleach traces, for the peers to draw: for each mesh, an array of pairs of indices.
    pub(crate) fn write_edges(&self, path: &str) -> Outcome {
        let mut file = BufWriter::new(File::create(path)?);
        for mesh in &self.meshes {
            let edges = mesh.subshapes().edges();
            let lines: Vec<[u32; 2]> =
                edges.iter().flat_map(|edge| edge.indices.array_windows()).copied().collect();
            let bytes: &[u8] = bytemuck::cast_slice(&lines);
            file.write_all(&(bytes.len() as u64).to_le_bytes())?;
            file.write_all(bytes)?;
        }
        Ok(file.flush()?)
    }
}
