//! Faces, with their loops, edges and vertices.

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_nurbs::{Brep, Curve, EdgeUse, Surface};
use rustc_hash::FxHashMap;

use crate::formats::step::read::geometry::{Geometry, axes};
use crate::formats::step::read::syntax::Entity;
use crate::reader::Fault;

/// Fills one B-rep. Faces, edges and vertices keep their numbers as ids.
pub(crate) struct Topology<'a> {
    geometry: &'a mut Geometry,
    pub(crate) brep: Brep,
    /// How each edge is run along from its start to its end, which may be against its curve.
    edges: FxHashMap<u64, EdgeUse>,
    /// The sides of polygons have no numbers, so they are known by those of their corners.
    sides: FxHashMap<[u64; 2], u64>,
}

impl<'a> Topology<'a> {
    pub(crate) fn new(geometry: &'a mut Geometry) -> Self {
        Self { geometry, brep: Brep::new(), edges: FxHashMap::default(), sides: FxHashMap::default() }
    }

    /// A face, or a bounded surface that stands for one.
    pub(crate) fn add_face(&mut self, face: Entity<'_>, is_forward: bool) -> Result<(), Fault> {
        let (surface, mut loops) = match face.kind() {
            "ADVANCED_FACE" | "FACE_SURFACE" => {
                let surface = self.geometry.surface(face.entity(2)?)?;
                (if face.get(3).flag() { surface } else { surface.reversed() }, self.bounds(face)?)
            }
            "FACE" => (self.plane_of(face)?, self.bounds(face)?),
            "CURVE_BOUNDED_SURFACE" => self.within_curves(face)?,
            "RECTANGULAR_TRIMMED_SURFACE" => self.within_rectangle(face)?,
            _ => (self.geometry.surface(face)?, Vec::new()),
        };
        if !is_forward {
            loops.iter_mut().for_each(|uses| reverse(uses));
        }
        Ok(self.brep.add_face(face.id(), &if is_forward { surface } else { surface.reversed() }, loops)?)
    }

    fn bounds(&mut self, face: Entity<'_>) -> Result<Vec<Vec<EdgeUse>>, Fault> {
        face.get(1).map(|bound| {
            let bound = bound.entity()?;
            let path = bound.entity(1)?;
            let mut uses = match path.kind() {
                "EDGE_LOOP" => path.get(1).map(|edge| self.edge_use(edge.entity()?))?,
                "POLY_LOOP" => self.polygon(path)?,
                "VERTEX_LOOP" => Vec::new(),
                _ => return Err(path.unknown("a loop")),
            };
            if !bound.get(2).flag() {
                reverse(&mut uses);
            }
            Ok(uses)
        })
    }

    fn edge_use(&mut self, mut edge: Entity<'_>) -> Result<EdgeUse, Fault> {
        let mut is_forward = true;
        while edge.kind() == "ORIENTED_EDGE" {
            (is_forward, edge) = (is_forward == edge.get(4).flag(), edge.entity(3)?);
        }
        let own = self.edges.get(&edge.id()).copied().map_or_else(|| self.add_edge(edge), Ok)?;
        Ok(if is_forward { own } else { own.reversed() })
    }

    fn add_edge(&mut self, edge: Entity<'_>) -> Result<EdgeUse, Fault> {
        if edge.kind() != "EDGE_CURVE" {
            return Err(edge.unknown("an edge"));
        }
        let [start, end] = [1, 2].map(|index| {
            let vertex = edge.entity(index)?;
            self.vertex(vertex.id(), vertex.entity(1)?)
        });
        let [start, end] = [start?, end?];
        let (curve, agrees) = self.geometry.carrier(edge.entity(3)?)?;
        let (ends, own) = match agrees == edge.get(4).flag() {
            true => ([start, end], EdgeUse::forward(edge.id())),
            false => ([end, start], EdgeUse::backward(edge.id())),
        };
        self.brep.add_edge(edge.id(), &curve, ends)?;
        self.edges.insert(edge.id(), own);
        Ok(own)
    }

    fn vertex(&mut self, id: u64, point: Entity<'_>) -> Result<u64, Fault> {
        if !self.brep.contains(SubshapeKind::Vertex, id) {
            self.brep.add_vertex(id, self.geometry.scale.point(point)?)?;
        }
        Ok(id)
    }

    fn polygon(&mut self, path: Entity<'_>) -> Result<Vec<EdgeUse>, Fault> {
        let corners = path.get(1).map(|corner| corner.entity())?;
        let mut uses = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [low, high] = if from.id() < to.id() { [from, to] } else { [to, from] };
            let start = self.geometry.scale.point(low)?;
            let end = self.geometry.scale.point(high)?;
            if start == end {
                continue;
            }
            let ends = [self.vertex(low.id(), low)?, self.vertex(high.id(), high)?];
            let fresh = u64::MAX - self.sides.len() as u64;
            let id = *self.sides.entry(ends).or_insert(fresh);
            if id == fresh {
                self.brep.add_edge(id, &Curve::line(start, end - start)?, ends)?;
            }
            uses.push(if from.id() < to.id() { EdgeUse::forward(id) } else { EdgeUse::backward(id) });
        }
        Ok(uses)
    }

    /// The plane of a face's largest polygon.
    fn plane_of(&self, face: Entity<'_>) -> Result<Surface, Fault> {
        let planes = face.get(1).map(|bound| {
            let bound = bound.entity()?;
            let corners =
                bound.entity(1)?.get(1).map(|corner| self.geometry.scale.point(corner.entity()?))?;
            let first = corners.first().copied().unwrap_or_default();
            let normal: DVec3 = corners.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
            Ok((first, if bound.get(2).flag() { normal } else { -normal }))
        })?;
        let (origin, normal) =
            planes.into_iter().max_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap_or_default();
        Ok(Surface::plane(DAffine3::from_mat3_translation(axes(normal.try_normalize(), None), origin))?)
    }

    fn within_curves(&mut self, face: Entity<'_>) -> Result<(Surface, Vec<Vec<EdgeUse>>), Fault> {
        let basis = face.entity(1)?;
        let (surface, mut loops) = match face.get(3).flag() {
            true if basis.kind() == "RECTANGULAR_TRIMMED_SURFACE" => self.within_rectangle(basis)?,
            true => {
                let surface = self.geometry.surface(basis)?;
                let ends = surface.ranges().map(|range| [*range.start(), *range.end()]);
                (surface.clone(), vec![self.rectangle(face.id(), &surface, ends)?])
            }
            false => (self.geometry.surface(basis)?, Vec::new()),
        };
        for boundary in face.get(2).map(|boundary| boundary.entity())? {
            let curve = self.geometry.curve(boundary)?;
            loops.push(self.closed(boundary.id(), &curve)?);
        }
        Ok((surface, loops))
    }

    fn within_rectangle(&mut self, face: Entity<'_>) -> Result<(Surface, Vec<Vec<EdgeUse>>), Fault> {
        let basis = face.entity(1)?;
        let surface = self.geometry.surface(face)?;
        let factors = self.geometry.parameter_scales(basis)?;
        let [u, v] = [0, 1].map(|axis| {
            let [from, to] =
                [2, 3].map(|first| face.get(first + 2 * axis).real().map(|end| end * factors[axis]));
            let from = from?;
            let to = to?;
            let is_forward = face.get(6 + axis).flag();
            // Ends in the wrong order mean that it passes the seam.
            let (start, end) = surface.ranges()[axis].clone().into_inner();
            let lap = if (from < to) != is_forward && (end - start).is_finite() { end - start } else { 0.0 };
            Ok::<_, Fault>([from, to + if is_forward { lap } else { -lap }])
        });
        let outline = self.rectangle(face.id(), &surface, [u?, v?])?;
        Ok((surface, vec![outline]))
    }

    fn rectangle(
        &mut self,
        id: u64,
        surface: &Surface,
        [u, v]: [[f64; 2]; 2],
    ) -> Result<Vec<EdgeUse>, Fault> {
        let corners =
            [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(right, top)| DVec3::new(u[right], v[top], 0.0));
        self.closed(id, &Curve::on_surface(surface, &Curve::polyline(&corners)?)?)
    }

    fn closed(&mut self, id: u64, curve: &Curve) -> Result<Vec<EdgeUse>, Fault> {
        if !self.brep.contains(SubshapeKind::Edge, id) {
            self.brep.add_closed_edge(id, curve)?;
        }
        Ok(vec![EdgeUse::forward(id)])
    }
}

fn reverse(uses: &mut [EdgeUse]) {
    uses.reverse();
    uses.iter_mut().for_each(|each| *each = each.reversed());
}
