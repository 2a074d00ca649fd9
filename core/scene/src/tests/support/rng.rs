use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use fastrand::Rng;
use pleach_geometry::glam::{DAffine3, DMat3, DQuat, DVec3};
use pleach_geometry::{Mesh, primitives};

use crate::model::{Body, MaterialId};

/// A seeded random number generator that also makes bodies, vectors and transforms.
pub(crate) struct TestRng {
    source: Rng,
    meshes: [Arc<Mesh>; 2],
}

impl TestRng {
    pub(crate) fn new(seed: u64) -> Self {
        let meshes = [primitives::cuboid(DVec3::new(1.0, 0.3, 2.0)), primitives::cone(0.5, 2.0, 4)];
        Self { source: Rng::with_seed(seed), meshes: meshes.map(Result::unwrap) }
    }

    pub(crate) fn bodies(&mut self, materials: &[Option<MaterialId>]) -> Vec<Body> {
        let count = self.choice([0, 1, 1, 1, 2, 3]).unwrap();
        let mut body =
            || Body::new(self.source.choice(&self.meshes).unwrap().clone(), *self.choice(materials).unwrap());
        (0..count).map(|_| body()).collect()
    }

    pub(crate) fn vector(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.f64() * 2.0 - 1.0))
    }

    /// A transform that is rigid, mirrored, or stretched and sheared.
    pub(crate) fn transform(&mut self) -> DAffine3 {
        let rotation = DMat3::from_quat(DQuat::from_scaled_axis(self.vector() * 3.0));
        let matrix = match self.u32(..4) {
            0 => -rotation,
            1 => rotation + DMat3::from_cols(self.vector(), self.vector(), self.vector()) * 0.3,
            _ => rotation,
        };
        DAffine3::from_mat3_translation(matrix, self.vector() * 6.0)
    }
}

impl Deref for TestRng {
    type Target = Rng;

    fn deref(&self) -> &Rng {
        &self.source
    }
}

impl DerefMut for TestRng {
    fn deref_mut(&mut self) -> &mut Rng {
        &mut self.source
    }
}
