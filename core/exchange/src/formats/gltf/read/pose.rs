//! The pose that a mesh has when no animation runs: its default morph weights, and then its skin.

use pleach_geometry::affine::{cofactor, mirrors};
use pleach_geometry::glam::{DAffine3, DMat4, DVec3, Vec3};

use super::Source;
use super::accessors::Accessor;
use super::json::{self, Int};
use crate::reader::{Fault, Locate};

#[derive(Default)]
pub(super) struct Pose<'a> {
    /// For each morph target.
    pub(super) weights: &'a [f64],
    /// For each joint, from the space of the mesh to that of its node.
    joints: Vec<DMat4>,
}

/// The vertices of one primitive that are in use.
pub(super) struct Vertices<'a> {
    /// The index of each in the accessors.
    pub(super) used: &'a [u32],
    /// How many elements those have.
    pub(super) count: usize,
    pub(super) positions: &'a mut [Vec3],
    /// Empty without any.
    pub(super) normals: &'a mut [Vec3],
}

impl<'a> Pose<'a> {
    /// `worlds` has the transform of each node, and `world` is that of this one.
    pub(super) fn of(
        source: &mut Source<'a>,
        node: &'a json::Node,
        mesh: &'a json::Mesh,
        (worlds, world): (&[DAffine3], DAffine3),
    ) -> Result<Self, Fault> {
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let weights = if weights.iter().any(|&weight| weight != 0.0) { &weights[..] } else { &[] };
        let Some(index) = node.skin else { return Ok(Self { weights, joints: Vec::new() }) };
        let skin = index.of(&source.file.skins, "skin")?;
        // The joints alone place a skinned mesh, so what its node does is taken back.
        let into_node = world.inverse();
        if !into_node.is_finite() {
            source.warnings.add(format!("skin {index} is left out, since its node is flattened"));
            return Ok(Self { weights, joints: Vec::new() });
        }
        source.buffers.spend(16 * skin.joints.len())?;
        let binds = skin
            .inverse_bind_matrices
            .map(|index| Accessor::open(source.file, &source.buffers, index, 16..=16));
        let binds = binds.transpose().at("skin", index)?;
        if binds.as_ref().is_some_and(|binds| binds.count < skin.joints.len()) {
            return Err(Fault::malformed("it has fewer inverse bind matrices than joints")).at("skin", index);
        }
        let joint = |(number, joint): (usize, &Int)| {
            let bind = binds.as_ref().map_or(DMat4::IDENTITY, |binds| binds.matrix(number));
            Ok(DMat4::from(into_node * *joint.of(worlds, "node")?) * bind)
        };
        let joints = skin.joints.iter().enumerate().map(joint).collect::<Result<_, Fault>>();
        Ok(Self { weights, joints: joints.at("skin", index)? })
    }

    pub(super) fn has_skin(&self) -> bool {
        !self.joints.is_empty()
    }

    pub(super) fn is_plain(&self) -> bool {
        self.weights.is_empty() && !self.has_skin()
    }

    /// The names of the attributes that [`skin`](Self::skin) needs: each set of joints, followed by its weights.
    pub(super) fn skin_attributes(&self, primitive: &json::Primitive) -> Vec<String> {
        let sets = (0..).map(|set| [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")]);
        let is_there = |names: &[String; 2]| names.iter().all(|name| primitive.attributes.contains_key(name));
        sets.take_while(|names| self.has_skin() && is_there(names)).flatten().collect()
    }

    pub(super) fn morph(
        &self,
        source: &Source<'_>,
        primitive: &json::Primitive,
        vertices: &mut Vertices<'_>,
    ) -> Result<(), Fault> {
        for (target, &weight) in
            primitive.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (name, values) in [("POSITION", &mut *vertices.positions), ("NORMAL", &mut *vertices.normals)]
            {
                let Some(&index) = target.get(name).filter(|_| !values.is_empty()) else { continue };
                let offsets = Accessor::open(source.file, &source.buffers, index, 3..=3)?;
                offsets.expect_count(index, vertices.count)?;
                source.buffers.spend(values.len())?;
                for (value, &vertex) in values.iter_mut().zip(vertices.used) {
                    *value += (offsets.get(vertex as usize).truncate() * weight).as_vec3();
                }
            }
        }
        Ok(())
    }

    /// Returns whether it has mirrored most vertices, which turns their triangles over.
    pub(super) fn skin(
        &self,
        sets: &[[Accessor<'_>; 2]],
        vertices: &mut Vertices<'_>,
    ) -> Result<bool, Fault> {
        let mut mirrored = 0;
        for (at, &vertex) in vertices.used.iter().enumerate().filter(|_| !sets.is_empty()) {
            let mut blend = DMat4::ZERO;
            let mut total = 0.0;
            for [joints, weights] in sets {
                let [joints, weights] =
                    [joints, weights].map(|accessor| accessor.get(vertex as usize).to_array());
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    blend += *Int(joint as usize).of(&self.joints, "joint")? * weight;
                    total += weight;
                }
            }
            // Weights that were rounded do not add up to one.
            let blend = DAffine3::from_mat4(if total > 0.0 { blend / total } else { self.joints[0] });
            let sign = if mirrors(&blend.matrix3) { -1.0 } else { 1.0 };
            mirrored += usize::from(sign < 0.0);
            vertices.positions[at] = blend.transform_point3(vertices.positions[at].into()).as_vec3();
            if let Some(normal) = vertices.normals.get_mut(at) {
                *normal =
                    (cofactor(&blend.matrix3) * DVec3::from(*normal) * sign).normalize_or_zero().as_vec3();
            }
        }
        Ok(2 * mirrored > vertices.used.len())
    }
}
