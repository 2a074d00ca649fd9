//! Closed meshes of simple solids, with outward normals and numbered faces, and dashed lines.
//!
//! Round solids have z as their axis and are divided into `slices` around it, from 3 to 4,096.
//! [`Mesh::transformed`] moves a solid elsewhere.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, dvec2};

use crate::error::{GeometryError, require, require_positive};
use crate::mesh::{Face, Mesh, MeshBuilder, Topology};

/// Dashed lines between pairs of points. Dashes are about `dash` long and gaps half that, so that each line starts and
/// ends with a dash. A line has at most 1,000 dashes.
pub fn dashed_lines(
    lines: impl IntoIterator<Item = [DVec3; 2]>,
    dash: f64,
) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(dash, "a dash's length")?;
    let dashes_of = |[start, end]: [DVec3; 2]| {
        let count = (((start.distance(end) / dash + 0.5) / 1.5).round() as u32).clamp(1, 1000);
        let at = move |thirds: u32| start.lerp(end, f64::from(thirds) / f64::from(count * 3 - 1));
        (0..count).flat_map(move |dash| [at(dash * 3), at(dash * 3 + 2)])
    };
    MeshBuilder::from_f64(Topology::Lines, &Vec::from_iter(lines.into_iter().flat_map(dashes_of))).build()
}

/// A box with these side lengths, centred on the origin. Faces 0 to 5 have the normals −x, +x, −y, +y, −z and +z.
#[doc(alias("box", "BoxGeometry", "BRepPrimAPI_MakeBox", "SoCube"))]
pub fn cuboid(size: DVec3) -> Result<Arc<Mesh>, GeometryError> {
    size.to_array().into_iter().try_for_each(|side| require_positive(side, "a box's side"))?;
    let mut solid = SolidBuilder::default();
    for axis in 0..3 {
        for sign in [-1.0, 1.0] {
            let [normal, u, v] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(a, b)| {
                solid.vertex((normal * sign + u * a * sign + v * b) * size * 0.5, normal * sign)
            });
            solid.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner]));
            solid.end_face();
        }
    }
    solid.build()
}

/// A cylinder about z, centred on the origin.
#[doc(alias("CylinderGeometry", "BRepPrimAPI_MakeCylinder", "SoCylinder"))]
pub fn cylinder(radius: f64, height: f64, slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(radius, "a cylinder's radius")?;
    require_positive(height, "a cylinder's height")?;
    let top = height / 2.0;
    revolve(&[dvec2(0.0, -top), dvec2(radius, -top), dvec2(radius, top), dvec2(0.0, top)], slices)
}

/// A cone with its base on the origin and its tip at z = `height`.
#[doc(alias("ConeGeometry", "BRepPrimAPI_MakeCone", "SoCone"))]
pub fn cone(radius: f64, height: f64, slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(radius, "a cone's radius")?;
    require_positive(height, "a cone's height")?;
    revolve_faces(&flat_faces(&[DVec2::ZERO, dvec2(radius, 0.0), dvec2(0.0, height)]), slices)
}

/// A sphere centred on the origin.
#[doc(alias("SphereGeometry", "BRepPrimAPI_MakeSphere", "SoSphere"))]
pub fn sphere(radius: f64, slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(radius, "a sphere's radius")?;
    check_slices(slices)?;
    let rings = slices.div_ceil(2);
    let meridian = (0..=rings).map(|ring| {
        let mut normal = DVec2::from_angle(PI * f64::from(ring) / f64::from(rings) - FRAC_PI_2);
        if ring % rings == 0 {
            normal.x = 0.0;
        }
        ProfilePoint { position: normal * radius, normal }
    });
    revolve_faces(&[meridian.collect()], slices)
}

/// A torus about z, centred on the origin: a tube of `tube_radius` around a circle of `radius`.
#[doc(alias("TorusGeometry", "BRepPrimAPI_MakeTorus"))]
pub fn torus(radius: f64, tube_radius: f64, slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(tube_radius, "a torus's tube radius")?;
    require_positive(radius - tube_radius, "the radius of a torus's hole")?;
    check_slices(slices)?;
    let sides = slices.div_ceil(2).max(3);
    let tube = (0..=sides).map(|side| {
        let normal = direction(side, sides);
        ProfilePoint { position: dvec2(radius, 0.0) + normal * tube_radius, normal }
    });
    revolve_faces(&[tube.collect()], slices)
}

/// An arrow from the origin to z = `length`. Its head is three times as wide as its shaft.
pub fn arrow(length: f64, shaft_radius: f64, slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    require_positive(length, "an arrow's length")?;
    require_positive(shaft_radius, "an arrow's radius")?;
    let neck = length - (9.0 * shaft_radius).min(length / 2.0);
    let outline =
        [(0.0, 0.0), (shaft_radius, 0.0), (shaft_radius, neck), (3.0 * shaft_radius, neck), (0.0, length)];
    revolve_faces(&flat_faces(&outline.map(DVec2::from)), slices)
}

/// A surface of revolution: a profile of (radius, z) points revolved around the z axis.
///
/// The profile runs counter-clockwise round the material: upward on the outside. The result is closed if the
/// profile ends where it starts, or starts and ends on the axis. A turn of more than 30° begins a new face,
/// and lesser ones are shaded smoothly.
#[doc(alias("lathe", "LatheGeometry", "BRepPrimAPI_MakeRevol"))]
pub fn revolve(profile: &[DVec2], slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    let valid = |point: &DVec2| point.is_finite() && point.x >= 0.0;
    require(profile.iter().all(valid), "a profile's points", "finite, with no negative radius")?;
    let mut faces: Vec<Vec<ProfilePoint>> = Vec::new();
    for segment in flat_faces(profile) {
        if let Some(face) = faces.last_mut()
            && let Some(joint) = face.last_mut()
            && joint.normal.dot(segment[0].normal) > (PI / 6.0).cos()
        {
            joint.normal = (joint.normal + segment[0].normal).normalize();
            face.push(segment[1]);
        } else {
            faces.push(segment);
        }
    }
    revolve_faces(&faces, slices)
}

#[derive(Clone, Copy)]
struct ProfilePoint {
    position: DVec2,
    normal: DVec2,
}

/// One face for each segment of the outline.
fn flat_faces(outline: &[DVec2]) -> Vec<Vec<ProfilePoint>> {
    let face = |ends: &[DVec2]| {
        let normal = -(ends[1] - ends[0]).try_normalize()?.perp();
        Some(ends.iter().map(|&position| ProfilePoint { position, normal }).collect())
    };
    outline.windows(2).filter_map(face).collect()
}

fn revolve_faces(faces: &[Vec<ProfilePoint>], slices: u32) -> Result<Arc<Mesh>, GeometryError> {
    check_slices(slices)?;
    let quads = faces.iter().map(|face| face.len() as u64 - 1).sum::<u64>() * u64::from(slices);
    require(quads * 6 < 1 << 30, "the number of a mesh's indices", "below 2³⁰")?;
    let mut solid = SolidBuilder::default();
    for face in faces {
        let first = solid.positions.len() as u32;
        for point in face {
            for slice in 0..slices {
                let rotate = |flat: DVec2| (direction(slice, slices) * flat.x).extend(flat.y);
                solid.vertex(rotate(point.position), rotate(point.normal));
            }
        }
        for (ring, ends) in (0..).zip(face.windows(2)) {
            for slice in 0..slices {
                let at = |up: u32, along: u32| first + (ring + up) * slices + (slice + along) % slices;
                // On the axis a quad narrows to a triangle.
                if ends[0].position.x > 0.0 {
                    solid.indices.extend([at(0, 0), at(0, 1), at(1, 1)]);
                }
                if ends[1].position.x > 0.0 {
                    solid.indices.extend([at(0, 0), at(1, 1), at(1, 0)]);
                }
            }
        }
        solid.end_face();
    }
    solid.build()
}

/// A full turn gives exactly the first direction again, which closes the seam.
fn direction(step: u32, steps: u32) -> DVec2 {
    DVec2::from_angle(TAU * f64::from(step % steps) / f64::from(steps))
}

fn check_slices(slices: u32) -> Result<(), GeometryError> {
    require((3..=4096).contains(&slices), "the number of slices", "from 3 to 4,096")
}

#[derive(Default)]
struct SolidBuilder {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    indices: Vec<u32>,
    faces: Vec<Face>,
}

impl SolidBuilder {
    fn vertex(&mut self, position: DVec3, normal: DVec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal.as_vec3());
        self.positions.len() as u32 - 1
    }

    fn end_face(&mut self) {
        let triangles = self.faces.last().map_or(0, |face| face.triangles.end)..self.indices.len() as u32 / 3;
        if !triangles.is_empty() {
            self.faces.push(Face { id: self.faces.len() as u64, triangles });
        }
    }

    fn build(self) -> Result<Arc<Mesh>, GeometryError> {
        let Self { positions, normals, indices, faces } = self;
        MeshBuilder::from_f64(Topology::Triangles, &positions)
            .indices(indices)
            .normals(normals)
            .faces(faces)
            .build()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::enclosed_volume;

    #[test]
    fn every_solid_is_closed_faces_outward_and_matches_its_formulas() {
        let slant = |radius: f64, height: f64| PI * radius * radius.hypot(height);
        let solids = [
            ("box", cuboid(DVec3::new(1.0, 2.0, 3.0)), 6, 22.0, 6.0),
            ("cylinder", cylinder(2.0, 3.0, 256), 3, 20.0 * PI, 12.0 * PI),
            ("cone", cone(2.0, 3.0, 256), 2, 4.0 * PI + slant(2.0, 3.0), 4.0 * PI),
            ("sphere", sphere(2.0, 256), 1, 16.0 * PI, 32.0 / 3.0 * PI),
            ("torus", torus(3.0, 1.0, 256), 1, 12.0 * PI * PI, 6.0 * PI * PI),
            ("arrow", arrow(20.0, 1.0, 256), 4, 31.0 * PI + slant(3.0, 9.0), 38.0 * PI),
        ];
        for (name, mesh, faces, area, volume) in solids {
            let mesh = mesh.unwrap();
            assert_eq!(mesh.listed_faces().len(), faces, "{name}");
            assert!((mesh.area() / area - 1.0).abs() < 1e-3, "{name}: area {}", mesh.area());
            let enclosed = enclosed_volume(&[&mesh]).expect(name);
            assert!((enclosed / volume - 1.0).abs() < 1e-3, "{name}: volume {enclosed}");
            for triangle in mesh.indices().as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| mesh.offsets()[index as usize]);
                let flat = (b - a).cross(c - a).normalize();
                assert!(
                    triangle.iter().all(|&index| mesh.normals().unwrap()[index as usize].dot(flat) > 0.99),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn impossible_sizes_are_refused() {
        assert!(cuboid(DVec3::new(1.0, 0.0, 1.0)).is_err());
        assert!(cylinder(f64::NAN, 1.0, 8).is_err());
        assert!(sphere(1.0, u32::MAX).is_err());
        assert!(torus(1.0, 2.0, 8).is_err());
        assert!(revolve(&[DVec2::X], 8).is_err());
        assert!(revolve(&Vec::from_iter((0..50_000).map(|z| dvec2(1.0, z.into()))), 4096).is_err());
    }
}
