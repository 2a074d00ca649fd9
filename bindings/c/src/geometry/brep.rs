//! Curves and surfaces, for a kernel that has no mesher.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, PoisonError};

use pleach::glam::{DAffine3, DMat3};
use pleach::interop::{Error, ErrorCode, Result};
use pleach::nurbs::{Brep, Curve, EdgeUse, Knots, NurbsError, Surface, Tolerance};

use crate::handles::{Handled, PleachMesh, free, get};
use crate::status::{PleachStatus, call};
use crate::values::choices::{choices, chosen};
use crate::values::numbers::{PleachVec3, points};
use crate::values::pointers::{array, required, result};

/// A solid or a sheet of exact surfaces, while it is put together. pleach_brep_free() ends it.
pub struct PleachBrep(Mutex<Brep>);

impl Handled for PleachBrep {
    const NOUN: &str = "the B-rep";
}

/// Where a curve or a surface lies.
#[repr(C)]
pub struct PleachFrame {
    pub origin: PleachVec3,
    /// The direction of a line or an extrusion, the normal of a plane or a circle, or the axis of something round.
    pub axis: PleachVec3,
    /// Where angles start. If it is zero, Pleach chooses.
    pub x: PleachVec3,
}

/// The knots of a B-spline in one direction, each as often as its multiplicity.
#[repr(C)]
pub struct PleachKnots {
    pub degree: usize,
    pub values: *const f64,
    pub count: usize,
}

/// The control points of a B-spline. Those of a surface come in rows, each of which runs along v.
#[repr(C)]
pub struct PleachControlPoints {
    pub points: *const PleachVec3,
    /// One for each point, or null if the spline is not rational.
    pub weights: *const f64,
    pub count: usize,
}

/// What a curve is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachCurveKind {
    Line,
    Circle,
    Ellipse,
    Spline,
}
choices! { PleachCurveKind, "the kind of curve", Line, Circle, Ellipse, Spline }

/// A curve. The fields that its kind does not need may be zero.
#[repr(C)]
pub struct PleachCurve {
    pub kind: MaybeUninit<PleachCurveKind>,
    pub frame: PleachFrame,
    pub radius: f64,
    pub minor_radius: f64,
    pub knots: PleachKnots,
    pub control: PleachControlPoints,
}

/// What a surface is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachSurfaceKind {
    Plane,
    Cylinder,
    /// It has `radius` at the origin, and widens along the axis.
    Cone,
    Sphere,
    Torus,
    /// The profile, moved along the axis.
    Extrusion,
    /// The profile, turned about the axis.
    Revolution,
    Spline,
}
choices! { PleachSurfaceKind, "the kind of surface", Plane, Cylinder, Cone, Sphere, Torus, Extrusion, Revolution, Spline }

/// A surface. The fields that its kind does not need may be zero.
#[repr(C)]
pub struct PleachSurface {
    pub kind: MaybeUninit<PleachSurfaceKind>,
    pub frame: PleachFrame,
    pub radius: f64,
    /// That of the tube of a torus.
    pub minor_radius: f64,
    /// That of a cone.
    pub half_angle: f64,
    pub profile: *const PleachCurve,
    /// For u and for v.
    pub knots: [PleachKnots; 2],
    pub control: PleachControlPoints,
    /// Whether the front is the other side, as the inside of a cylinder is for a hole.
    pub is_reversed: bool,
}

/// An edge in a loop of a face.
#[repr(C)]
pub struct PleachEdgeUse {
    pub edge: u64,
    pub is_reversed: bool,
    /// Whether another loop starts with this edge.
    pub starts_loop: bool,
}

impl PleachFrame {
    fn get(&self) -> Result<DAffine3> {
        let z = self
            .axis
            .get()?
            .try_normalize()
            .ok_or_else(|| Error::invalid("the axis of a frame must not be zero"))?;
        let x = self
            .x
            .get()?
            .reject_from_normalized(z)
            .try_normalize()
            .unwrap_or_else(|| z.any_orthonormal_vector());
        Ok(DAffine3::from_mat3_translation(DMat3::from_cols(x, z.cross(x), z), self.origin.get()?))
    }
}

impl PleachKnots {
    fn get(&self) -> Result<Knots> {
        // SAFETY: the caller has `count` knots.
        Ok(Knots::new(
            self.degree,
            unsafe { array(self.values, self.count, "the array of knots") }?.to_vec(),
        )?)
    }
}

impl PleachControlPoints {
    fn get(&self) -> Result<(Vec<pleach::glam::DVec3>, Option<&[f64]>)> {
        // SAFETY: the caller has `count` points, and as many weights unless those are null.
        unsafe {
            let weights =
                (!self.weights.is_null()).then(|| array(self.weights, self.count, "the array of weights"));
            Ok((
                points(array(self.points, self.count, "the array of control points")?)?,
                weights.transpose()?,
            ))
        }
    }
}

impl PleachCurve {
    fn get(&self) -> Result<Curve> {
        Ok(match chosen(self.kind)? {
            PleachCurveKind::Line => Curve::line(self.frame.origin.get()?, self.frame.axis.get()?),
            PleachCurveKind::Circle => Curve::circle(self.frame.get()?, self.radius),
            PleachCurveKind::Ellipse => Curve::ellipse(self.frame.get()?, [self.radius, self.minor_radius]),
            PleachCurveKind::Spline => {
                let (points, weights) = self.control.get()?;
                Curve::spline(self.knots.get()?, &points, weights)
            }
        }?)
    }
}

impl PleachSurface {
    fn get(&self) -> Result<Surface> {
        // SAFETY: a profile that is not null lasts for the call.
        let profile = || required(unsafe { self.profile.as_ref() }, "the profile")?.get();
        let surface = match chosen(self.kind)? {
            PleachSurfaceKind::Plane => Surface::plane(self.frame.get()?),
            PleachSurfaceKind::Cylinder => Surface::cylinder(self.frame.get()?, self.radius),
            PleachSurfaceKind::Cone => Surface::cone(self.frame.get()?, self.radius, self.half_angle),
            PleachSurfaceKind::Sphere => Surface::sphere(self.frame.get()?, self.radius),
            PleachSurfaceKind::Torus => Surface::torus(self.frame.get()?, self.radius, self.minor_radius),
            PleachSurfaceKind::Extrusion => Surface::extrusion(&profile()?, self.frame.axis.get()?),
            PleachSurfaceKind::Revolution => {
                Surface::revolution(&profile()?, self.frame.origin.get()?, self.frame.axis.get()?)
            }
            PleachSurfaceKind::Spline => {
                let (points, weights) = self.control.get()?;
                Surface::spline([self.knots[0].get()?, self.knots[1].get()?], &points, weights)
            }
        }?;
        Ok(if self.is_reversed { surface.reversed() } else { surface })
    }
}

fn with(brep: *const PleachBrep, change: impl FnOnce(&mut Brep) -> Result<()>) -> PleachStatus {
    call(|| change(&mut get(brep)?.0.lock().unwrap_or_else(PoisonError::into_inner)))
}

/// Makes an empty B-rep. The caller chooses the ids of its vertices, edges and faces.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_new(brep: Option<&mut MaybeUninit<*mut PleachBrep>>) -> PleachStatus {
    call(|| result(brep)?(PleachBrep(Mutex::default()).into_handle()))
}

/// Ends a B-rep, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_free(brep: *mut PleachBrep) -> PleachStatus {
    call(|| free(brep))
}

/// Adds a vertex.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_add_vertex(brep: *mut PleachBrep, id: u64, point: PleachVec3) -> PleachStatus {
    with(brep, |own| Ok(own.add_vertex(id, point.get()?)?))
}

/// Adds the piece of a curve from one vertex to another. Two faces meet without a crack only if both use the same edge.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_add_edge(
    brep: *mut PleachBrep,
    id: u64,
    curve: Option<&PleachCurve>,
    start: u64,
    end: u64,
) -> PleachStatus {
    with(brep, |own| Ok(own.add_edge(id, &required(curve, "the curve")?.get()?, [start, end])?))
}

/// Adds all of a closed curve as an edge, and its start as a vertex, both with this id.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_add_closed_edge(
    brep: *mut PleachBrep,
    id: u64,
    curve: Option<&PleachCurve>,
) -> PleachStatus {
    with(brep, |own| Ok(own.add_closed_edge(id, &required(curve, "the curve")?.get()?)?))
}

/// Adds a face, with `count` edges in all its loops. Seen from the front, the face lies to the left of each loop. A loop may wind
/// round a closed surface, which needs no seam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_brep_add_face(
    brep: *mut PleachBrep,
    id: u64,
    surface: Option<&PleachSurface>,
    edges: *const PleachEdgeUse,
    count: usize,
) -> PleachStatus {
    with(brep, |own| {
        // SAFETY: the caller has `count` edges.
        let loops =
            unsafe { array(edges, count, "the array of edges") }?.chunk_by(|_, next| !next.starts_loop);
        let used = |own: &PleachEdgeUse| {
            if own.is_reversed { EdgeUse::backward(own.edge) } else { EdgeUse::forward(own.edge) }
        };
        Ok(own.add_face(
            id,
            &required(surface, "the surface")?.get()?,
            loops.map(|edges| edges.iter().map(used)),
        )?)
    })
}

/// Says that the faces from now on enclose a void within the solid.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_begin_void(brep: *mut PleachBrep) -> PleachStatus {
    with(brep, |own| {
        own.begin_void();
        Ok(())
    })
}

/// Meshes a B-rep to a greatest distance from its surfaces, or with 0 to a thousandth of its size. The mesh keeps the B-rep, so it is
/// measured exactly, refined for close-ups, and exported to STEP as a solid. A face that cannot be meshed is an error.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_brep_tessellate(
    brep: *const PleachBrep,
    tolerance: f64,
    mesh: Option<&mut MaybeUninit<*mut PleachMesh>>,
) -> PleachStatus {
    with(brep, |own| {
        let give = result(mesh)?;
        let made = own.tessellate(if tolerance == 0.0 {
            Tolerance::default()
        } else {
            Tolerance::absolute(tolerance)?
        })?;
        if let Some(&(id, defect)) =
            made.defects().iter().find(|(_, defect)| *defect != pleach::nurbs::Defect::Rough)
        {
            return Err(NurbsError::DefectiveFace { id, defect }.into());
        }
        give(
            PleachMesh(Arc::clone(
                made.mesh()
                    .ok_or_else(|| Error::new(ErrorCode::InvalidArgument, "the B-rep has no faces"))?,
            ))
            .into_handle(),
        )
    })
}
