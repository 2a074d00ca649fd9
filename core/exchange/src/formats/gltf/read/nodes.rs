use petgraph::graph::{DiGraph, NodeIndex};
use pleach_geometry::glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use pleach_scene::{Edit, NodeId};
use rustc_hash::FxHashMap;

use super::accessors::Accessor;
use super::json::{self, Int};
use super::meshes::Meshes;
use super::pose::Pose;
use super::{Context, cameras_and_lights};
use crate::product_data::ProductData;
use crate::reader::{ReadError, WithLocation};
use crate::warnings::Warnings;

/// What a link costs against a file's budget, in values.
const LINK_COST: usize = 4;

/// A glTF node combines content with its placement, so it becomes a scene node and a link to that node.
#[derive(Clone, Copy)]
struct Placement<'a> {
    node: NodeId,
    transform: DAffine3,
    /// Set only where the node is shared, and so cannot carry the name itself.
    link_name: Option<&'a str>,
    /// Set only where the shared node has product data already.
    link_data: Option<&'a ProductData>,
}

struct Builder<'a, 'b, 'c> {
    context: &'b mut Context<'a>,
    edit: &'b mut Edit<'c>,
    meshes: Meshes,
    /// Cameras and lights, or `None` for those that are left out.
    cameras_and_lights: FxHashMap<(&'static str, Int), Option<NodeId>>,
    placements: Vec<Option<Placement<'a>>>,
    /// The world transform of each node. Empty unless the file has skins.
    world_transforms: Vec<DAffine3>,
}

pub(super) fn add_default_scene(
    context: &mut Context<'_>,
    meshes: Meshes,
    edit: &mut Edit<'_>,
) -> Result<(), ReadError> {
    let file = context.file;
    let order = topological_order(&file.nodes)?;
    let roots = roots(context, edit)?;
    let mut parent_counts = vec![0_usize; file.nodes.len()];
    for root in &roots {
        parent_counts[root.0] += 1;
    }
    for &index in &order {
        if parent_counts[index] > 0 {
            for child in &file.nodes[index].children {
                parent_counts[child.0] += 1;
            }
        }
    }
    if let Some(index) = parent_counts.iter().position(|&count| count > 1) {
        context
            .warnings
            .add(format!("node {index} has several parents, which glTF forbids; it is shared by them"));
    }

    let world_transforms =
        if file.skins.is_empty() { Vec::new() } else { world_transforms(&file.nodes, &order)? };
    let placements = vec![None; file.nodes.len()];
    let mut builder = Builder {
        context,
        edit,
        meshes,
        cameras_and_lights: FxHashMap::default(),
        placements,
        world_transforms,
    };
    for index in order.into_iter().rev().filter(|&index| parent_counts[index] > 0) {
        builder.meshes.advance(builder.context, 1)?;
        builder.placements[index] = Some(builder.add(index).at("node", index)?);
    }
    builder.link_all(builder.edit.root(), &roots)
}

fn topological_order(nodes: &[json::Node]) -> Result<Vec<usize>, ReadError> {
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in nodes {
        graph.add_node(());
    }
    for (parent, node) in nodes.iter().enumerate() {
        for child in &node.children {
            child.of(nodes, "node").at("node", parent)?;
            graph.add_edge(NodeIndex::new(parent), NodeIndex::new(child.0), ());
        }
    }
    match petgraph::algo::toposort(&graph, None) {
        Ok(order) => Ok(order.into_iter().map(NodeIndex::index).collect()),
        Err(cycle) => {
            Err(ReadError::malformed(format!("the nodes form a cycle at node {}", cycle.node_id().index())))
        }
    }
}

fn world_transforms(nodes: &[json::Node], parents_first: &[usize]) -> Result<Vec<DAffine3>, ReadError> {
    let mut world_transforms = vec![DAffine3::IDENTITY; nodes.len()];
    for &index in parents_first {
        let world = world_transforms[index] * transform(&nodes[index]).at("node", index)?;
        world_transforms[index] = world;
        for child in &nodes[index].children {
            world_transforms[child.0] = world;
        }
    }
    Ok(world_transforms)
}

fn roots(context: &mut Context<'_>, edit: &mut Edit<'_>) -> Result<Vec<Int>, ReadError> {
    let file = context.file;
    if file.scenes.is_empty() && file.scene.is_none() {
        context.warnings.add("the file has no scene, so its nodes are shown as they are");
        let mut is_root = vec![true; file.nodes.len()];
        for child in file.nodes.iter().flat_map(|node| &node.children) {
            is_root[child.0] = false;
        }
        return Ok((0..file.nodes.len()).filter(|&index| is_root[index]).map(Int).collect());
    }
    let index = file.scene.unwrap_or_default();
    let scene = index.of(&file.scenes, "scene")?;
    if file.scenes.len() > 1 {
        context.warnings.add(format!("of {} scenes, only the default one is read", file.scenes.len()));
    }
    for root in &scene.nodes {
        root.of(&file.nodes, "node").at("scene", index)?;
    }
    if let Some(name) = &scene.name {
        edit.rename_node(edit.root(), name)?;
    }
    if let Some(data) = &scene.extras.0 {
        data.set_on(edit, edit.root())?;
    }
    Ok(scene.nodes.clone())
}

impl<'a> Builder<'a, '_, '_> {
    fn add(&mut self, index: usize) -> Result<Placement<'a>, ReadError> {
        let from = &self.context.file.nodes[index];
        let name = from.name.as_deref();
        let transform = transform(from)?;
        let mut part = from.mesh.map(|mesh| self.part(index, mesh)).transpose()?;
        let instanced =
            from.extensions.instancing.as_ref().and_then(|instancing| Some((part.take()?, instancing)));
        let contents =
            [part, self.camera(from)?, self.light(from)?].into_iter().flatten().collect::<Vec<_>>();
        if let ([node], [], None) = (&contents[..], &from.children[..], instanced) {
            return Ok(Placement {
                node: *node,
                transform,
                link_name: name,
                link_data: self.assign_data(*node, from)?,
            });
        }

        let group = self.edit.add_group(name.unwrap_or_default())?;
        if let Some((part, instancing)) = instanced {
            self.link_instances(group, part, instancing)?;
        }
        for node in contents {
            self.edit.add_child(group, node, DAffine3::IDENTITY)?;
        }
        self.link_all(group, &from.children)?;
        Ok(Placement { node: group, transform, link_name: None, link_data: self.assign_data(group, from)? })
    }

    fn part(&mut self, node: usize, mesh: Int) -> Result<NodeId, ReadError> {
        let file = self.context.file;
        let world = self.world_transforms.get(node).copied().unwrap_or_default();
        let pose = Pose::of(
            self.context,
            &file.nodes[node],
            mesh.of(&file.meshes, "mesh")?,
            &self.world_transforms,
            world,
        )?;
        self.meshes.part(self.context, self.edit, mesh, &pose)
    }

    /// Gives the node its product data. If it has some already, returns the data for the link to carry what differs.
    fn assign_data(
        &mut self,
        node: NodeId,
        from: &'a json::Node,
    ) -> Result<Option<&'a ProductData>, ReadError> {
        let Some(data) = from.extras.0.as_deref() else { return Ok(None) };
        let own = ProductData::of(self.edit, node.into(), false, &mut Warnings::default());
        self.context.buffers.charge(own.size())?;
        if own.is_empty() {
            data.set_on(self.edit, node)?;
        }
        Ok(Some(data).filter(|_| !own.is_empty()))
    }

    fn link_all(&mut self, group: NodeId, children: &[Int]) -> Result<(), ReadError> {
        for child in children {
            let Placement { node, transform, link_name, link_data } =
                self.placements[child.0].expect("children are added first");
            let link = self.edit.add_child(group, node, transform)?;
            if let Some(name) = link_name {
                self.context.buffers.charge(name.len())?;
                self.edit.rename_link(link, name)?;
            }
            if let Some(data) = link_data {
                let own = ProductData::of(self.edit, node.into(), false, &mut Warnings::default());
                self.context.buffers.charge(data.size() + own.size())?;
                data.clone().without(&own).set_on(self.edit, link)?;
            }
        }
        Ok(())
    }

    fn link_instances(
        &mut self,
        group: NodeId,
        part: NodeId,
        instancing: &json::Instancing,
    ) -> Result<(), ReadError> {
        let Context { file, buffers, warnings, .. } = &mut *self.context;
        let mut count = None;
        let mut arrays = [None, None, None];
        for (name, &index) in &instancing.attributes {
            let found = index.of(&file.accessors, "accessor")?.count.0;
            if *count.get_or_insert(found) != found {
                return Err(ReadError::malformed("the attributes of its instances differ in length"));
            }
            match name.as_str() {
                "TRANSLATION" => arrays[0] = Some(Accessor::open(file, buffers, index, 3..=3)?),
                "ROTATION" => arrays[1] = Some(Accessor::open(file, buffers, index, 4..=4)?),
                "SCALE" => arrays[2] = Some(Accessor::open(file, buffers, index, 3..=3)?),
                other => warnings.add(format!("the attribute {other:?} of instances is left out")),
            }
        }
        let count = count.ok_or_else(|| ReadError::malformed("its instances have no attributes"))?;
        buffers.charge(count.saturating_mul(LINK_COST))?;
        for index in 0..count {
            let [translation, rotation, scale] =
                arrays.each_ref().map(|array| Some(array.as_ref()?.get(index)));
            let transform = compose(translation.map(DVec4::truncate), rotation, scale.map(DVec4::truncate));
            self.edit.add_child(group, part, transform.at("instance", index)?).at("instance", index)?;
        }
        Ok(())
    }

    fn camera(&mut self, from: &json::Node) -> Result<Option<NodeId>, ReadError> {
        let Some(index) = from.camera else { return Ok(None) };
        let camera = index.of(&self.context.file.cameras, "camera")?;
        Ok(self.add_once("camera", index, |edit| cameras_and_lights::add_camera(edit, camera)))
    }

    fn light(&mut self, from: &json::Node) -> Result<Option<NodeId>, ReadError> {
        let Some(json::NodeLight { light: index }) = from.extensions.punctual else { return Ok(None) };
        let light = index.of(&self.context.file.extensions.punctual.lights, "light")?;
        Ok(self.add_once("light", index, |edit| cameras_and_lights::add_light(edit, light)))
    }

    /// Adds a camera or a light once. Invalid values are only a warning.
    fn add_once(
        &mut self,
        what: &'static str,
        index: Int,
        add: impl FnOnce(&mut Edit<'_>) -> Result<NodeId, ReadError>,
    ) -> Option<NodeId> {
        *self.cameras_and_lights.entry((what, index)).or_insert_with(|| {
            let warn = |error: &ReadError| {
                self.context.warnings.add(format!("{what} {index} is left out: {}", error.message))
            };
            add(self.edit).inspect_err(warn).ok()
        })
    }
}

fn transform(node: &json::Node) -> Result<DAffine3, ReadError> {
    let parts = compose(
        node.translation.map(DVec3::from),
        node.rotation.map(DVec4::from),
        node.scale.map(DVec3::from),
    )?;
    match node.matrix.as_ref().map(DMat4::from_cols_array).filter(|matrix| *matrix != DMat4::IDENTITY) {
        None => Ok(parts),
        Some(matrix) if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-6) => {
            Err(ReadError::malformed("the last row of its matrix is not 0 0 0 1"))
        }
        Some(_) if parts != DAffine3::IDENTITY => {
            Err(ReadError::malformed("it has both a matrix and a translation, rotation or scale"))
        }
        Some(matrix) => Ok(DAffine3::from_mat4(matrix)),
    }
}

fn compose(
    translation: Option<DVec3>,
    rotation: Option<DVec4>,
    scale: Option<DVec3>,
) -> Result<DAffine3, ReadError> {
    let rotation = rotation.unwrap_or(DVec4::W).try_normalize();
    let rotation = DQuat::from_vec4(
        rotation.ok_or_else(|| ReadError::malformed("its rotation is not a unit quaternion"))?,
    );
    Ok(DAffine3::from_scale_rotation_translation(
        scale.unwrap_or(DVec3::ONE),
        rotation,
        translation.unwrap_or_default(),
    ))
}
