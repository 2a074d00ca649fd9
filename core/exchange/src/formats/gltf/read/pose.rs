//! Applies a mesh's default pose, without animation: first its morph weights, then its skin.

use pleach_geometry::affine::{cofactor, mirrors};
use pleach_geometry::glam::{DAffine3, DMat4, DVec3, Vec3};

use super::Context;
use super::accessors::Accessor;
use super::json::{self, Int};
use crate::reader::{ReadError, WithLocation};

#[derive(Default)]
pub(super) struct Pose<'a> {
    /// The weight of each morph target.
    pub(super) weights: &'a [f64],
    /// The matrix of each joint, from the mesh's space to its node's space.
    joints: Vec<DMat4>,
}

/// The vertices of one primitive that are in use.
pub(super) struct Vertices<'a> {
    /// The index of each vertex in the accessors.
    pub(super) used: &'a [u32],
    /// The number of elements in the accessors.
    pub(super) count: usize,
    pub(super) positions: &'a mut [Vec3],
    /// Empty if the primitive has no normals.
    pub(super) normals: &'a mut [Vec3],
}

impl<'a> Pose<'a> {
    /// `world_transforms` has the world transform of every node, and `world` is that of `node`.
    pub(super) fn of(
        context: &mut Context<'a>,
        node: &'a json::Node,
        mesh: &'a json::Mesh,
        world_transforms: &[DAffine3],
        world: DAffine3,
    ) -> Result<Self, ReadError> {
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let weights = if weights.iter().any(|&weight| weight != 0.0) { &weights[..] } else { &[] };
        let Some(index) = node.skin else { return Ok(Self { weights, joints: Vec::new() }) };
        let skin = index.of(&context.file.skins, "skin")?;
        // In glTF only the joints place a skinned mesh, so the node's own transform is cancelled.
        let into_node = world.inverse();
        if !into_node.is_finite() {
            context.warnings.add(format!("skin {index} is left out, since its node is flattened"));
            return Ok(Self { weights, joints: Vec::new() });
        }
        context.buffers.charge(16 * skin.joints.len())?;
        let inverse_binds = skin
            .inverse_bind_matrices
            .map(|index| Accessor::open(context.file, &context.buffers, index, 16..=16));
        let inverse_binds = inverse_binds.transpose().at("skin", index)?;
        if inverse_binds.as_ref().is_some_and(|inverse_binds| inverse_binds.count < skin.joints.len()) {
            return Err(ReadError::malformed("it has fewer inverse bind matrices than joints"))
                .at("skin", index);
        }
        let joint = |(number, joint): (usize, &Int)| {
            let inverse_bind =
                inverse_binds.as_ref().map_or(DMat4::IDENTITY, |inverse_binds| inverse_binds.matrix(number));
            Ok(DMat4::from(into_node * *joint.of(world_transforms, "node")?) * inverse_bind)
        };
        let joints = skin.joints.iter().enumerate().map(joint).collect::<Result<_, ReadError>>();
        Ok(Self { weights, joints: joints.at("skin", index)? })
    }

    pub(super) fn has_skin(&self) -> bool {
        !self.joints.is_empty()
    }

    pub(super) fn is_identity(&self) -> bool {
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
        context: &Context<'_>,
        primitive: &json::Primitive,
        vertices: &mut Vertices<'_>,
    ) -> Result<(), ReadError> {
        for (target, &weight) in
            primitive.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (name, values) in [("POSITION", &mut *vertices.positions), ("NORMAL", &mut *vertices.normals)]
            {
                let Some(&index) = target.get(name).filter(|_| !values.is_empty()) else { continue };
                let offsets = Accessor::open(context.file, &context.buffers, index, 3..=3)?;
                offsets.expect_count(index, vertices.count)?;
                context.buffers.charge(values.len())?;
                for (value, &vertex) in values.iter_mut().zip(vertices.used) {
                    *value += (offsets.get(vertex as usize).truncate() * weight).as_vec3();
                }
            }
        }
        Ok(())
    }

    /// Skins the vertices. Returns whether most were mirrored, which reverses the winding of their triangles.
    pub(super) fn skin(
        &self,
        sets: &[[Accessor<'_>; 2]],
        vertices: &mut Vertices<'_>,
    ) -> Result<bool, ReadError> {
        if sets.is_empty() {
            return Ok(false);
        }
        let mut mirrored = 0;
        for (at, &vertex) in vertices.used.iter().enumerate() {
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
            // Quantised weights do not add up to exactly one.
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
