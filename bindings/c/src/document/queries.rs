//! Picks by ray, measures and clashes.

use std::mem::MaybeUninit;

use pleach::interop::{Error, ErrorCode, Result};
use pleach::{ClashCheck, ClashKind, ClashOptions, Ray, Reading};

use super::query;
use crate::geometry::PleachFaceGeometry;
use crate::handles::{PleachDocument, give_list};
use crate::status::PleachStatus;
use crate::values::ids::{PleachElement, PleachHit, PleachInstance};
use crate::values::numbers::PleachVec3;

/// The result of a measurement.
#[repr(C)]
pub struct PleachReading {
    pub value: f64,
    /// Whether it comes from a mesh, for lack of exact geometry.
    pub is_approximate: bool,
}

/// The solids in an instance, at a density of one.
#[repr(C)]
pub struct PleachVolume {
    pub volume: f64,
    pub area: f64,
    pub centroid: PleachVec3,
    pub is_approximate: bool,
}

/// How two parts clash.
#[repr(C)]
pub enum PleachClashKind {
    Interference,
    Contact,
    Clearance,
}

/// Two parts that interfere, touch or come too close.
#[repr(C)]
pub struct PleachClash {
    pub parts: [PleachInstance; 2],
    pub kind: PleachClashKind,
    pub distance: f64,
    /// The closest point of each part, or a point inside the overlap.
    pub points: [PleachVec3; 2],
}

/// A list of clashes. pleach_free() frees its `items`.
#[repr(C)]
pub struct PleachClashes {
    items: *const PleachClash,
    count: usize,
}

impl From<&Reading> for PleachReading {
    fn from(own: &Reading) -> Self {
        Self { value: own.value, is_approximate: own.is_approximate }
    }
}

/// The nearest hit of a ray.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_pick(
    document: *const PleachDocument,
    origin: PleachVec3,
    direction: PleachVec3,
    hit: Option<&mut MaybeUninit<PleachHit>>,
) -> PleachStatus {
    query(document, hit, |shared, scene| {
        PleachHit::of(shared, scene.pick(&Ray::new(origin.get()?, direction.get()?)?)?)
    })
}

/// The shape of a face, in the world.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_face(
    document: *const PleachDocument,
    face: PleachElement,
    geometry: Option<&mut MaybeUninit<PleachFaceGeometry>>,
) -> PleachStatus {
    query(document, geometry, |shared, scene| {
        let (part, face) = face.subshape(shared)?;
        Ok(PleachFaceGeometry::of(face.id, &scene.face_geometry(&part, face)?))
    })
}

/// The volume and the area of an instance. They are exact for exact solids.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_volume(
    document: *const PleachDocument,
    instance: PleachInstance,
    volume: Option<&mut MaybeUninit<PleachVolume>>,
) -> PleachStatus {
    query(document, volume, |shared, scene| {
        let instance = shared.instance(instance)?;
        let own = scene.volume_properties(&instance)?;
        let centroid = own.centroid().unwrap_or_default().into();
        Ok(PleachVolume {
            volume: own.mass(),
            area: scene.area(&instance)?,
            centroid,
            is_approximate: own.is_approximate(),
        })
    })
}

/// The least distance between two elements. It is 0 if they overlap.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_document_distance(
    document: *const PleachDocument,
    first: PleachElement,
    second: PleachElement,
    distance: Option<&mut MaybeUninit<PleachReading>>,
) -> PleachStatus {
    query(document, distance, |shared, scene| {
        let found = pleach::least_distance(scene, first.get(shared)?, second.get(shared)?)?;
        let found = found.ok_or_else(|| Error::new(ErrorCode::Refused, "one of the two has no geometry"))?;
        Ok(PleachReading { value: found.length, is_approximate: found.is_approximate })
    })
}

/// The pairs of parts in an instance that interfere, touch, or are apart by less than `clearance`.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_instance_clashes(
    document: *const PleachDocument,
    instance: PleachInstance,
    clearance: f64,
    clashes: Option<&mut MaybeUninit<PleachClashes>>,
) -> PleachStatus {
    query(document, clashes, |shared, scene| {
        let report = ClashCheck::among(
            scene,
            [shared.instance(instance)?],
            &ClashOptions::default().with_clearance(clearance),
        )?
        .run()?;
        let all = report.clashes().iter().map(|own| {
            let kind = match own.kind {
                ClashKind::Interference => PleachClashKind::Interference,
                ClashKind::Contact => PleachClashKind::Contact,
                ClashKind::Clearance => PleachClashKind::Clearance,
            };
            Ok(PleachClash {
                parts: [shared.id_of(&own.parts[0])?, shared.id_of(&own.parts[1])?],
                kind,
                distance: own.distance,
                points: own.points.map(Into::into),
            })
        });
        let all = all.collect::<Result<Vec<_>>>()?;
        Ok(PleachClashes { count: all.len(), items: give_list(all) })
    })
}
