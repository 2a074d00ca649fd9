use glam::DVec3;

use crate::mesh::Mesh;

impl Mesh {
    /// Points that are spread evenly over the triangles, each with its triangle's unit normal. They are the same in every
    /// call. A mesh without any area has none.
    pub fn surface_samples(&self, count: usize) -> Vec<(DVec3, DVec3)> {
        let step = self.area() / count as f64;
        let (mut samples, mut passed) = (Vec::new(), 0.0);
        for &indices in self.triangles().iter().filter(|_| step > 0.0) {
            let normal = self.area_normal(indices);
            passed += normal.length() * 0.5;
            while (samples.len() as f64 + 0.5) * step < passed {
                // The R2 sequence covers the unit square evenly, and is folded into the triangle.
                let [u, v] =
                    [0.754_877_666, 0.569_840_291].map(|step| (0.3 + step * samples.len() as f64).fract());
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                let [a, b, c] = indices.map(|index| self.origin() + self.offset(index));
                samples.push((a + (b - a) * u + (c - a) * v, normal.normalize()));
            }
        }
        samples
    }
}
