//! Serialises exact geometry as `docs/file-format.md` specifies.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bytemuck::{bytes_of, cast_slice};
use glam::DVec3;

use super::{EdgeGeometry, EdgeShape, ExactGeometry, FaceGeometry, FaceShape, MassProperties};
use crate::error::{GeometryError, require};
use crate::packed::{Digest, Packed, StoredBytes, Unpacker, decode_enum};

const CONCAVE: u32 = 1;
const APPROXIMATE: u32 = 2;
const SOLID: u32 = 4;

/// One shape of each kind, in the order of their codes.
const FACE_KINDS: [FaceShape; 6] = {
    let any = DVec3::ZERO;
    [
        FaceShape::Other,
        FaceShape::Plane { origin: any, normal: any },
        FaceShape::Cylinder { origin: any, axis: any, radius: 0.0 },
        FaceShape::Cone { apex: any, axis: any, half_angle: 0.0, radii: [0.0; 2] },
        FaceShape::Sphere { center: any, radius: 0.0 },
        FaceShape::Torus { center: any, axis: any, radius: 0.0, tube_radius: 0.0 },
    ]
};

impl Packed for ExactGeometry {
    fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let flags = self.volume.map_or(0, |volume| SOLID | flag(volume.is_approximate, APPROXIMATE));
        let mut bytes = bytes_of(&[self.faces.len() as u32, self.edges.len() as u32, flags]).to_vec();
        if let Some(MassProperties { mass, centroid, second_moment, .. }) = self.volume {
            bytes.extend([bytes_of(&mass), bytes_of(&centroid), bytes_of(&second_moment)].concat());
        }
        let mut put_row = |id: u64, kind: usize, flags: u32, size: f64, numbers: &[f64]| {
            for field in
                [bytes_of(&id), bytes_of(&[kind as u32, flags]), bytes_of(&size), cast_slice(numbers)]
            {
                bytes.extend_from_slice(field);
            }
        };
        for &(id, FaceGeometry { shape, area, is_concave, is_approximate }) in &self.faces {
            let kind = FACE_KINDS.iter().position(|kind| kind.name() == shape.name()).unwrap_or(0);
            let flags = flag(is_concave, CONCAVE) | flag(is_approximate, APPROXIMATE);
            put_row(id, kind, flags, area, &shape.numbers());
        }
        for &(id, EdgeGeometry { shape, length, is_approximate }) in &self.edges {
            let (kind, numbers) = match shape {
                EdgeShape::Other => (0, Vec::new()),
                EdgeShape::Line { start, end } => (1, [start.to_array(), end.to_array()].concat()),
                EdgeShape::Circle { center, axis, radius } => {
                    (2, [&center.to_array()[..], &axis.to_array(), &[radius]].concat())
                }
            };
            put_row(id, kind, flag(is_approximate, APPROXIMATE), length, &numbers);
        }
        vec![bytes.into(), Cow::Borrowed(&self.brep)]
    }

    fn known_storage(&self) -> &OnceLock<Box<StoredBytes>> {
        &self.storage
    }

    fn known_digest(&self) -> &OnceLock<Digest> {
        &self.digest
    }

    fn weight(&self) -> usize {
        size_of_val(&*self.faces) + size_of_val(&*self.edges) + self.brep.len()
    }
}

impl ExactGeometry {
    /// Deserialises and validates the concatenated [`chunks`](Packed::chunks).
    #[doc(hidden)]
    pub fn from_chunks(bytes: &[u8]) -> Result<Arc<Self>, GeometryError> {
        let mut unpacker = Unpacker(bytes);
        let [faces, edges, flags] = unpacker.read::<[u32; 3]>()?;
        require(
            [0, SOLID, SOLID | APPROXIMATE].contains(&flags),
            "the flags of exact geometry",
            "known ones",
        )?;
        let mut volume = None;
        if flags & SOLID != 0 {
            volume = Some(MassProperties {
                mass: unpacker.read()?,
                centroid: unpacker.read()?,
                second_moment: unpacker.read()?,
                is_approximate: flags & APPROXIMATE != 0,
            });
        }
        let faces = read_rows(&mut unpacker, faces, CONCAVE | APPROXIMATE, |unpacker, kind, flags, area| {
            let kind = decode_enum(kind, &FACE_KINDS, "the kind of a face")?;
            let shape = kind.with_numbers(&unpacker.read_array(kind.numbers().len() as u32)?);
            let is_approximate = flags & APPROXIMATE != 0;
            Ok(FaceGeometry { shape, area, is_concave: flags & CONCAVE != 0, is_approximate })
        })?;
        let edges = read_rows(&mut unpacker, edges, APPROXIMATE, |unpacker, kind, flags, length| {
            let shape = match decode_enum(kind, &[0, 1, 2], "the kind of an edge")? {
                0 => EdgeShape::Other,
                1 => EdgeShape::Line { start: unpacker.read()?, end: unpacker.read()? },
                _ => EdgeShape::Circle {
                    center: unpacker.read()?,
                    axis: unpacker.read()?,
                    radius: unpacker.read()?,
                },
            };
            Ok(EdgeGeometry { shape, length, is_approximate: flags & APPROXIMATE != 0 })
        })?;
        Self::with_brep(faces, edges, volume, unpacker.0.to_vec())
    }
}

/// `read_shape` gets a row's kind, its flags, and its area or length.
fn read_rows<T>(
    unpacker: &mut Unpacker<'_>,
    count: u32,
    known_flags: u32,
    read_shape: impl Fn(&mut Unpacker<'_>, u32, u32, f64) -> Result<T, GeometryError>,
) -> Result<Vec<(u64, T)>, GeometryError> {
    let mut rows = Vec::new();
    for _ in 0..count {
        let id: u64 = unpacker.read()?;
        let [kind, flags] = unpacker.read::<[u32; 2]>()?;
        let size = unpacker.read()?;
        require(flags & !known_flags == 0, "the flags of a face or an edge", "known ones")?;
        rows.push((id, read_shape(unpacker, kind, flags, size)?));
    }
    require(rows.is_sorted_by_key(|row| row.0), "exact faces and edges", "in the order of their ids")?;
    Ok(rows)
}
