//! Encodes a B-rep as `docs/file-format.md` specifies. Decoding goes through the constructors, which validate it.

use bytemuck::{Pod, bytes_of, cast_slice};
use pleach_geometry::Unpacker;
use rustc_hash::FxHashMap;

use super::{Brep, EdgeUse};
use crate::error::{NurbsError, require};
use crate::geometry::{
    Conic, ControlPoints, Curve, CurveDefinition, Elementary, Knots, Surface, SurfaceDefinition, cost_of,
};

const CONICS: [Conic; 3] = [Conic::Ellipse, Conic::Hyperbola, Conic::Parabola];
/// The first tag of a surface. The tags below it are those of curves.
const FIRST_SURFACE: u8 = 16;

/// Writes each curve and surface once, after those that it is made of.
#[derive(Default)]
struct Encoder {
    geometry: Bytes,
    /// The index of each curve among the curves, by its address.
    curves: FxHashMap<usize, u32>,
    surfaces: FxHashMap<usize, u32>,
}

#[derive(Default)]
struct Bytes(Vec<u8>);

struct Decoder<'a> {
    bytes: Unpacker<'a>,
    curves: Vec<Curve>,
    surfaces: Vec<Surface>,
}

impl Brep {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut encoder = Encoder::default();
        let mut topology = Bytes::default();
        topology.put(u8::from(self.is_sheet)).count(self.vertices.len());
        for &(id, point) in &self.vertices {
            topology.put(id).put(point);
        }
        topology.count(self.edges.len());
        for edge in &self.edges {
            topology
                .put(edge.id)
                .put(encoder.curve(&edge.curve))
                .count(edge.vertices[0])
                .count(edge.vertices[1]);
        }
        topology.count(self.faces.len());
        let mut shell = 0;
        for face in &self.faces {
            topology.put(face.id).put(u8::from(std::mem::replace(&mut shell, face.shell) != face.shell));
            topology.surface(encoder.surface(&face.surface), &face.surface).count(face.loops.len());
            for coedges in &face.loops {
                topology.list(&Vec::from_iter(
                    coedges.iter().map(|each| 2 * each.edge as u32 + u32::from(!each.is_forward)),
                ));
            }
            topology.list(&Vec::from_iter(face.vertex_loops.iter().map(|&vertex| vertex as u32)));
        }
        let count = (encoder.curves.len() + encoder.surfaces.len()) as u32;
        [bytes_of(&count), &encoder.geometry.0, &topology.0].concat()
    }

    /// The B-rep that [`ExactGeometry::brep`](pleach_geometry::ExactGeometry::brep) holds.
    #[doc(hidden)]
    pub fn decode(bytes: &[u8]) -> Result<Self, NurbsError> {
        let mut decoder = Decoder { bytes: Unpacker(bytes), curves: Vec::new(), surfaces: Vec::new() };
        // A chain of a few bytes can repeat a large curve many times.
        let mut budget = (1usize << 22).saturating_add(bytes.len().saturating_mul(8));
        for _ in 0..decoder.read::<u32>()? {
            match decoder.read()? {
                tag @ ..FIRST_SURFACE => {
                    let curve = decoder.curve_definition(tag)?.build()?;
                    budget = budget.saturating_sub(cost_of(&curve));
                    decoder.curves.push(curve);
                }
                tag => {
                    let surface = decoder.surface_definition(tag - FIRST_SURFACE)?.build()?;
                    decoder.surfaces.push(surface);
                }
            }
            require(budget > 0, "the curves of a B-rep", "in proportion to its bytes")?;
        }
        decoder.topology()
    }
}

impl Bytes {
    fn put(&mut self, value: impl Pod) -> &mut Self {
        self.0.extend_from_slice(bytes_of(&value));
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.put(count as u32)
    }

    fn list(&mut self, values: &[impl Pod]) -> &mut Self {
        self.count(values.len()).0.extend_from_slice(cast_slice(values));
        self
    }

    fn knots(&mut self, knots: &Knots) -> &mut Self {
        self.count(knots.degree()).list(knots.values())
    }

    fn points(&mut self, points: &ControlPoints) -> &mut Self {
        self.list(&points.positions).list(points.weights.as_deref().unwrap_or_default())
    }

    fn surface(&mut self, basis: u32, surface: &Surface) -> &mut Self {
        self.put(basis).put(surface.basis_offset()).put(u8::from(surface.is_reversed()))
    }
}

impl Encoder {
    fn curve(&mut self, curve: &Curve) -> u32 {
        if let Some(&known) = self.curves.get(&curve.address()) {
            return known;
        }
        match curve.definition() {
            CurveDefinition::Line { origin, direction } => self.geometry.put(0_u8).put([origin, direction]),
            CurveDefinition::Conic { kind, frame, radii } => {
                self.geometry.put(1 + kind as u8).put(frame).put(radii)
            }
            CurveDefinition::Spline { knots, points } => {
                self.geometry.put(4_u8).knots(&knots).points(&points)
            }
            CurveDefinition::Chain(pieces) => {
                let (curves, ends): (Vec<_>, Vec<_>) =
                    pieces.iter().map(|(piece, ends)| (self.curve(piece), *ends)).unzip();
                self.geometry.put(5_u8).list(&curves).list(&ends)
            }
            CurveDefinition::OnSurface { surface, pcurve } => {
                let basis = self.surface(&surface);
                let pcurve = self.curve(&pcurve);
                self.geometry.put(6_u8).surface(basis, &surface).put(pcurve)
            }
        };
        let index = self.curves.len() as u32;
        self.curves.insert(curve.address(), index);
        index
    }

    fn surface(&mut self, surface: &Surface) -> u32 {
        if let Some(&known) = self.surfaces.get(&surface.address()) {
            return known;
        }
        let tag = |kind: u8| FIRST_SURFACE + kind;
        match surface.definition() {
            SurfaceDefinition::Plane(frame) => self.geometry.put(tag(0)).put(frame),
            SurfaceDefinition::Elementary(frame, shape) => match shape {
                Elementary::Cylinder { radius } => self.geometry.put(tag(1)).put(frame).put(radius),
                Elementary::Cone { radius, half_angle } => {
                    self.geometry.put(tag(2)).put(frame).put([radius, half_angle])
                }
                Elementary::Sphere { radius } => self.geometry.put(tag(3)).put(frame).put(radius),
                Elementary::Torus { radius, tube_radius } => {
                    self.geometry.put(tag(4)).put(frame).put([radius, tube_radius])
                }
            },
            SurfaceDefinition::Revolution { profile, origin, axis } => {
                let profile = self.curve(&profile);
                self.geometry.put(tag(5)).put(profile).put([origin, axis])
            }
            SurfaceDefinition::Extrusion { profile, direction } => {
                let profile = self.curve(&profile);
                self.geometry.put(tag(6)).put(profile).put(direction)
            }
            SurfaceDefinition::Spline { knots: [u, v], points } => {
                self.geometry.put(tag(7)).knots(&u).knots(&v).points(&points)
            }
        };
        let index = self.surfaces.len() as u32;
        self.surfaces.insert(surface.address(), index);
        index
    }
}

impl Decoder<'_> {
    fn topology(mut self) -> Result<Brep, NurbsError> {
        let mut brep = Brep { is_sheet: self.flag()?, ..Brep::new() };
        for _ in 0..self.read::<u32>()? {
            brep.add_vertex(self.read()?, self.read()?)?;
        }
        for _ in 0..self.read::<u32>()? {
            let id = self.read()?;
            let curve = self.curve()?;
            let [start, end] =
                self.read::<[u32; 2]>()?.map(|index| item(&brep.vertices, index).map(|vertex| vertex.0));
            brep.add_edge(id, &curve, [start?, end?])?;
        }
        for _ in 0..self.read::<u32>()? {
            let id = self.read()?;
            if self.flag()? {
                brep.begin_void();
            }
            let surface = self.surface()?;
            let edge_use = |code: u32| {
                Ok(EdgeUse { id: item(&brep.edges, code / 2)?.id, is_forward: code.is_multiple_of(2) })
            };
            let loops = (0..self.read::<u32>()?).map(|_| self.list()?.into_iter().map(edge_use).collect());
            let loops: Vec<Vec<_>> = loops.collect::<Result<_, NurbsError>>()?;
            brep.add_face(id, &surface, loops)?;
            for vertex in self.list()? {
                brep.add_vertex_loop(id, item(&brep.vertices, vertex)?.0)?;
            }
        }
        require(self.bytes.0.is_empty(), "the length of a B-rep", "that of its contents")?;
        Ok(brep)
    }

    fn curve_definition(&mut self, tag: u8) -> Result<CurveDefinition, NurbsError> {
        Ok(match tag {
            0 => CurveDefinition::Line { origin: self.read()?, direction: self.read()? },
            1..=3 => CurveDefinition::Conic {
                kind: CONICS[usize::from(tag - 1)],
                frame: self.read()?,
                radii: self.read()?,
            },
            4 => CurveDefinition::Spline { knots: self.knots()?, points: self.points()? },
            5 => {
                let curves: Vec<u32> = self.list()?;
                let ends: Vec<[f64; 2]> = self.list()?;
                require(curves.len() == ends.len(), "the pieces of a chain", "as many as their ranges")?;
                let piece = |(index, ends)| Ok((item(&self.curves, index)?.clone(), ends));
                CurveDefinition::Chain(
                    curves.into_iter().zip(ends).map(piece).collect::<Result<_, NurbsError>>()?,
                )
            }
            6 => CurveDefinition::OnSurface { surface: self.surface()?, pcurve: self.curve()? },
            _ => return Err(unknown("the kind of a curve")),
        })
    }

    fn surface_definition(&mut self, kind: u8) -> Result<SurfaceDefinition, NurbsError> {
        use SurfaceDefinition::Elementary as Round;
        Ok(match kind {
            0 => SurfaceDefinition::Plane(self.read()?),
            1 => Round(self.read()?, Elementary::Cylinder { radius: self.read()? }),
            2 => Round(self.read()?, Elementary::Cone { radius: self.read()?, half_angle: self.read()? }),
            3 => Round(self.read()?, Elementary::Sphere { radius: self.read()? }),
            4 => Round(self.read()?, Elementary::Torus { radius: self.read()?, tube_radius: self.read()? }),
            5 => SurfaceDefinition::Revolution {
                profile: self.curve()?,
                origin: self.read()?,
                axis: self.read()?,
            },
            6 => SurfaceDefinition::Extrusion { profile: self.curve()?, direction: self.read()? },
            7 => SurfaceDefinition::Spline { knots: [self.knots()?, self.knots()?], points: self.points()? },
            _ => return Err(unknown("the kind of a surface")),
        })
    }

    fn read<T: Pod>(&mut self) -> Result<T, NurbsError> {
        Ok(self.bytes.read()?)
    }

    fn flag(&mut self) -> Result<bool, NurbsError> {
        Ok(*item(&[false, true], self.read::<u8>()?.into())?)
    }

    fn list<T: Pod>(&mut self) -> Result<Vec<T>, NurbsError> {
        let count = self.read()?;
        Ok(self.bytes.read_array(count)?)
    }

    fn knots(&mut self) -> Result<Knots, NurbsError> {
        Knots::new(self.read::<u32>()? as usize, self.list()?)
    }

    fn points(&mut self) -> Result<ControlPoints, NurbsError> {
        Ok(ControlPoints {
            positions: self.list()?,
            weights: Some(self.list()?).filter(|all| !all.is_empty()),
        })
    }

    fn curve(&mut self) -> Result<Curve, NurbsError> {
        let index = self.read()?;
        item(&self.curves, index).cloned()
    }

    fn surface(&mut self) -> Result<Surface, NurbsError> {
        let index = self.read()?;
        let offset = self.read()?;
        let surface = item(&self.surfaces, index)?.offset(offset)?;
        Ok(if self.flag()? { surface.reversed() } else { surface })
    }
}

fn item<T>(items: &[T], index: u32) -> Result<&T, NurbsError> {
    items.get(index as usize).ok_or_else(|| unknown("an index in a B-rep"))
}

fn unknown(what: &'static str) -> NurbsError {
    pleach_geometry::GeometryError::OutOfRange { what, expected: "a known one" }.into()
}
