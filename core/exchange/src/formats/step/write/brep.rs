//! The topology of exact solids and sheets.

use petgraph::unionfind::UnionFind;
use pleach_geometry::glam::DVec2;
use pleach_nurbs::{Brep, BrepFace, NurbsError};
use rustc_hash::FxHashMap;

use super::item::{Item, ItemKind};
use super::part21::{Flag, Id, Instances, List, Text, add};

/// Writes each vertex, edge, curve and surface of one B-rep when it is first used.
struct BrepWriter<'a, 'b> {
    out: &'a mut Instances<'b>,
    brep: &'a Brep,
    vertices: Vec<Option<Id>>,
    edges: Vec<Option<Id>>,
    faces: Vec<(u64, Id)>,
}

/// `has_volume` says that the B-rep was found to be a solid when it was meshed.
pub(super) fn write(
    out: &mut Instances<'_>,
    brep: &Brep,
    has_volume: bool,
    name: &str,
) -> Result<Item, NurbsError> {
    let mut uses = vec![0_usize; brep.edges().len()];
    for coedge in brep.faces().iter().flat_map(|face| face.loops.iter().flatten()) {
        uses[coedge.edge] += 1;
    }
    // A face that could not be meshed is still part of its solid.
    let is_closed = uses.iter().all(|count| count.is_multiple_of(2)) && uses.contains(&2);
    let mut writer = BrepWriter {
        out,
        brep,
        vertices: vec![None; brep.vertices().len()],
        edges: vec![None; uses.len()],
        faces: Vec::new(),
    };
    let is_solid = has_volume || (is_closed && !brep.is_sheet());
    let id = if is_solid { writer.solid(name)? } else { writer.sheet(name)? };
    Ok(Item {
        id,
        kind: if is_solid { ItemKind::Solid } else { ItemKind::Sheet },
        faces: writer.faces,
        gap: brep.largest_gap()?,
    })
}

impl BrepWriter<'_, '_> {
    fn solid(&mut self, name: &str) -> Result<Id, NurbsError> {
        let mut shells = Vec::new();
        for faces in self.brep.faces().chunk_by(|a, b| a.shell == b.shell) {
            // A void is a shell that faces outward, and is then used in reverse.
            let is_void = !shells.is_empty();
            let ids = faces.iter().map(|face| self.face(face, is_void)).collect::<Result<Vec<_>, _>>()?;
            let shell = add!(self.out, "CLOSED_SHELL('',{})", List(&ids));
            shells.push(if is_void {
                add!(self.out, "ORIENTED_CLOSED_SHELL('',*,{shell},.F.)")
            } else {
                shell
            });
        }
        Ok(match &shells[..] {
            [outer, voids @ ..] if !voids.is_empty() => {
                add!(self.out, "BREP_WITH_VOIDS({},{outer},{})", Text(name), List(voids))
            }
            _ => add!(self.out, "MANIFOLD_SOLID_BREP({},{})", Text(name), shells[0]),
        })
    }

    /// A shell must be connected, so each set of faces that share edges is one.
    fn sheet(&mut self, name: &str) -> Result<Id, NurbsError> {
        let faces = self.brep.faces();
        let mut connected = UnionFind::new(faces.len());
        let mut face_at_edge = FxHashMap::default();
        for (index, face) in faces.iter().enumerate() {
            for coedge in face.loops.iter().flatten() {
                connected.union(index, *face_at_edge.entry(coedge.edge).or_insert(index));
            }
        }
        let mut ids = vec![Vec::new(); faces.len()];
        for (index, face) in faces.iter().enumerate() {
            ids[connected.find_mut(index)].push(self.face(face, false)?);
        }
        let shells = ids
            .iter()
            .filter(|ids| !ids.is_empty())
            .map(|ids| add!(self.out, "OPEN_SHELL('',{})", List(ids)));
        let shells = Vec::from_iter(shells);
        Ok(add!(self.out, "SHELL_BASED_SURFACE_MODEL({},{})", Text(name), List(&shells)))
    }

    fn face(&mut self, face: &BrepFace, is_reversed: bool) -> Result<Id, NurbsError> {
        let mut loops = Vec::new();
        for coedges in face.loops.iter().filter(|coedges| !coedges.is_empty()) {
            let mut uses = Vec::new();
            for coedge in coedges {
                let edge = self.edge(coedge.edge)?;
                uses.push(add!(self.out, "ORIENTED_EDGE('',*,*,{edge},{})", Flag(coedge.is_forward)));
            }
            loops.push(add!(self.out, "EDGE_LOOP('',{})", List(&uses)));
        }
        let mut vertices = Vec::from_iter(face.vertex_loops.iter().map(|&index| self.vertex(index)));
        // A face needs a bound, even if it is the whole of its surface.
        if loops.is_empty() && vertices.is_empty() {
            let start = face
                .surface
                .ranges()
                .map(|range| Some(*range.start()).filter(|at| at.is_finite()).unwrap_or(0.0));
            let point = self.out.point(face.surface.point(DVec2::from(start)));
            vertices.push(add!(self.out, "VERTEX_POINT('',{point})"));
        }
        loops.extend(vertices.into_iter().map(|vertex| add!(self.out, "VERTEX_LOOP('',{vertex})")));
        let bounds = Vec::from_iter(
            loops.iter().map(|path| add!(self.out, "FACE_BOUND('',{path},{})", Flag(!is_reversed))),
        );
        let surface = self.out.surface(&face.surface)?;
        let same_sense = Flag(face.surface.is_reversed() == is_reversed);
        let id = add!(self.out, "ADVANCED_FACE('',{},{surface},{same_sense})", List(&bounds));
        self.faces.push((face.id, id));
        Ok(id)
    }

    fn edge(&mut self, index: usize) -> Result<Id, NurbsError> {
        if let Some(known) = self.edges[index] {
            return Ok(known);
        }
        let edge = &self.brep.edges()[index];
        let [start, end] = edge.vertices.map(|vertex| self.vertex(vertex));
        let (curve, [from, to]) = edge.curve.to_simple(self.brep.range_of(edge))?;
        let curve = self.out.curve(&curve)?;
        Ok(*self.edges[index].insert(add!(
            self.out,
            "EDGE_CURVE('',{start},{end},{curve},{})",
            Flag(from <= to)
        )))
    }

    fn vertex(&mut self, index: usize) -> Id {
        *self.vertices[index].get_or_insert_with(|| {
            let point = self.out.point(self.brep.vertices()[index].1);
            add!(self.out, "VERTEX_POINT('',{point})")
        })
    }
}
