//! Faces, with their loops, edges and vertices.

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_nurbs::{Brep, Curve, EdgeUse, Surface};
use rustc_hash::FxHashMap;

use crate::formats::step::read::geometry::{GeometryReader, axes};
use crate::formats::step::read::syntax::Entity;
use crate::reader::ReadError;

/// Builds one B-rep. Faces, edges and vertices keep their instance ids.
pub(crate) struct BrepBuilder<'a> {
    pub(crate) geometry: &'a mut GeometryReader,
    pub(crate) brep: Brep,
    /// The use of each edge from its start to its end, which may be against the sense of its curve.
    edges: FxHashMap<u64, EdgeUse>,
    /// The edges of a `POLY_LOOP` have no ids, so they are keyed by the ids of their points.
    polygon_edges: FxHashMap<[u64; 2], u64>,
}

impl<'a> BrepBuilder<'a> {
    pub(crate) fn new(geometry: &'a mut GeometryReader) -> Self {
        Self { geometry, brep: Brep::new(), edges: FxHashMap::default(), polygon_edges: FxHashMap::default() }
    }

    /// Adds a face, or a bounded surface as a face.
    pub(crate) fn add_face(&mut self, face: Entity<'_>, is_forward: bool) -> Result<(), ReadError> {
        let (surface, mut loops) = match face.type_name() {
            "ADVANCED_FACE" | "FACE_SURFACE" => {
                let surface = self.geometry.surface(face.entity(2)?)?;
                (if face.get(3).flag() { surface } else { surface.reversed() }, self.bounds(face)?)
            }
            "FACE" => (self.plane_of(face)?, self.bounds(face)?),
            "CURVE_BOUNDED_SURFACE" => self.curve_bounded(face)?,
            "RECTANGULAR_TRIMMED_SURFACE" => self.rectangular_trimmed(face)?,
            _ => (self.geometry.surface(face)?, Vec::new()),
        };
        if !is_forward {
            for uses in &mut loops {
                reverse(uses);
            }
        }
        loops.retain(|uses| !uses.is_empty());
        self.brep.add_face(face.id(), &if is_forward { surface } else { surface.reversed() }, loops)?;
        let paths = face.get(1).entities().filter_map(|bound| bound.entity(1).ok());
        for vertex in paths.filter(|path| path.type_name() == "VERTEX_LOOP").flat_map(|path| path.entity(1)) {
            // The face is whole without such a loop.
            if let Ok(id) = vertex.entity(1).and_then(|point| self.vertex(vertex.id(), point)) {
                self.brep.add_vertex_loop(face.id(), id)?;
            }
        }
        Ok(())
    }

    fn bounds(&mut self, face: Entity<'_>) -> Result<Vec<Vec<EdgeUse>>, ReadError> {
        face.get(1).map(|bound| {
            let bound = bound.entity()?;
            let path = bound.entity(1)?;
            let mut uses = match path.type_name() {
                "EDGE_LOOP" => path.get(1).map(|edge| self.edge_use(edge.entity()?))?,
                "POLY_LOOP" => self.polygon(path)?,
                "VERTEX_LOOP" => Vec::new(),
                _ => return Err(path.unsupported_as("a loop")),
            };
            if !bound.get(2).flag() {
                reverse(&mut uses);
            }
            Ok(uses)
        })
    }

    fn edge_use(&mut self, mut edge: Entity<'_>) -> Result<EdgeUse, ReadError> {
        let mut is_forward = true;
        while edge.type_name() == "ORIENTED_EDGE" {
            is_forward = is_forward == edge.get(4).flag();
            edge = edge.entity(3)?;
        }
        let own = self.edges.get(&edge.id()).copied().map_or_else(|| self.add_edge(edge), Ok)?;
        Ok(if is_forward { own } else { own.reversed() })
    }

    fn add_edge(&mut self, edge: Entity<'_>) -> Result<EdgeUse, ReadError> {
        if edge.type_name() != "EDGE_CURVE" {
            return Err(edge.unsupported_as("an edge"));
        }
        let [start, end] = [1, 2].map(|index| {
            let vertex = edge.entity(index)?;
            self.vertex(vertex.id(), vertex.entity(1)?)
        });
        let [start, end] = [start?, end?];
        let (curve, same_sense) = self.geometry.basis_curve(edge.entity(3)?)?;
        let (ends, own) = if same_sense == edge.get(4).flag() {
            ([start, end], EdgeUse::forward(edge.id()))
        } else {
            ([end, start], EdgeUse::backward(edge.id()))
        };
        self.brep.add_edge(edge.id(), &curve, ends)?;
        self.edges.insert(edge.id(), own);
        Ok(own)
    }

    fn vertex(&mut self, id: u64, point: Entity<'_>) -> Result<u64, ReadError> {
        if !self.brep.contains(SubshapeKind::Vertex, id) {
            self.brep.add_vertex(id, self.geometry.scale.point(point)?)?;
        }
        Ok(id)
    }

    fn polygon(&mut self, path: Entity<'_>) -> Result<Vec<EdgeUse>, ReadError> {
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
            let new_id = u64::MAX - self.polygon_edges.len() as u64;
            let id = *self.polygon_edges.entry(ends).or_insert(new_id);
            if id == new_id {
                self.brep.add_edge(id, &Curve::line(start, end - start)?, ends)?;
            }
            uses.push(if from.id() < to.id() { EdgeUse::forward(id) } else { EdgeUse::backward(id) });
        }
        Ok(uses)
    }

    /// The plane of a face's largest polygon.
    fn plane_of(&self, face: Entity<'_>) -> Result<Surface, ReadError> {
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

    fn curve_bounded(&mut self, face: Entity<'_>) -> Result<(Surface, Vec<Vec<EdgeUse>>), ReadError> {
        let basis = face.entity(1)?;
        let (surface, mut loops) = match face.get(3).flag() {
            true if basis.type_name() == "RECTANGULAR_TRIMMED_SURFACE" => self.rectangular_trimmed(basis)?,
            true => {
                let surface = self.geometry.surface(basis)?;
                let ends = surface.ranges().map(|range| [*range.start(), *range.end()]);
                (surface.clone(), vec![self.rectangle(face.id(), &surface, ends)?])
            }
            false => (self.geometry.surface(basis)?, Vec::new()),
        };
        for boundary in face.get(2).map(|boundary| boundary.entity())? {
            let curve = self.geometry.curve(boundary)?;
            loops.push(self.closed_loop(boundary.id(), &curve)?);
        }
        Ok((surface, loops))
    }

    fn rectangular_trimmed(&mut self, face: Entity<'_>) -> Result<(Surface, Vec<Vec<EdgeUse>>), ReadError> {
        let basis = face.entity(1)?;
        let surface = self.geometry.surface(face)?;
        let factors = self.geometry.parameter_scales(basis)?;
        let [u, v] = [0, 1].map(|axis| {
            let [from, to] =
                [2, 3].map(|first| face.get(first + 2 * axis).real().map(|end| end * factors[axis]));
            let from = from?;
            let to = to?;
            let is_forward = face.get(6 + axis).flag();
            // Limits in the wrong order mean that the range crosses the seam.
            let (start, end) = surface.ranges()[axis].clone().into_inner();
            let period =
                if (from < to) != is_forward && (end - start).is_finite() { end - start } else { 0.0 };
            Ok::<_, ReadError>([from, to + if is_forward { period } else { -period }])
        });
        let outline = self.rectangle(face.id(), &surface, [u?, v?])?;
        Ok((surface, vec![outline]))
    }

    fn rectangle(
        &mut self,
        id: u64,
        surface: &Surface,
        [u, v]: [[f64; 2]; 2],
    ) -> Result<Vec<EdgeUse>, ReadError> {
        let corners =
            [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(right, top)| DVec3::new(u[right], v[top], 0.0));
        self.closed_loop(id, &Curve::on_surface(surface, &Curve::polyline(&corners)?)?)
    }

    fn closed_loop(&mut self, id: u64, curve: &Curve) -> Result<Vec<EdgeUse>, ReadError> {
        if !self.brep.contains(SubshapeKind::Edge, id) {
            self.brep.add_closed_edge(id, curve)?;
        }
        Ok(vec![EdgeUse::forward(id)])
    }
}

fn reverse(uses: &mut [EdgeUse]) {
    uses.reverse();
    for each in uses {
        *each = each.reversed();
    }
}
