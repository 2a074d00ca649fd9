use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Color, GeometryError, Material, Mesh, MeshBuilder, Projection, Topology};
use pleach_scene::{ChangeKind, Content, Instance, LightKind, Scene};
use pleach_view::{Augmentation, AugmentationError, Lens, Segment, StandIn, StandIns, Update, Watch};

/// The limit on shapes. Further cameras and lights get none, and neither does a node that has more instances than this.
const MAX_SHAPES: usize = 4096;

/// Draws proxy geometry of a constant screen size for a scene's cameras and lights. The shapes are picked and
/// highlighted like parts.
#[derive(Debug)]
#[non_exhaustive]
pub struct NodeShapes {
    /// The colour of cameras.
    pub camera_color: Color,
    /// The colour of lights.
    pub light_color: Color,
    /// The length of a shape, in pixels.
    pub size: f64,
    /// Whether the shapes are drawn.
    pub is_visible: bool,
    shapes: Vec<Shape>,
    watch: Watch<(Option<Lens>, [Color; 2], f64)>,
    segment: [Segment; 1],
}

#[derive(Debug)]
struct Shape {
    instance: Instance,
    /// The mesh points along −z, and has unit length.
    mesh: Arc<Mesh>,
    /// The transform of the mesh in the node's local coordinates.
    pose: DAffine3,
    is_light: bool,
}

impl Default for NodeShapes {
    fn default() -> Self {
        Self {
            camera_color: Color::hex(0xe3e8ef),
            light_color: Color::hex(0xffe08a),
            size: 48.0,
            is_visible: true,
            shapes: Vec::new(),
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for NodeShapes {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let scene = update.scene;
        let colors = [self.camera_color, self.light_color];
        if update.changes.includes(ChangeKind::Structure) {
            self.shapes = shapes(scene)?;
        }
        let key = (Some(lens.clone()).filter(|_| !self.shapes.is_empty()), colors, self.size);
        let has_moved = !self.shapes.is_empty() && update.changes.affect_geometry();
        if !self.watch.has_changed(update, key) && !has_moved {
            return Ok(());
        }
        let materials = colors.map(|color| Arc::new(Material::unlit(color)));
        let stand_in = |shape: &Shape| {
            let world = scene.world_transform(&shape.instance).ok()? * shape.pose;
            // A camera that is being looked through has no shape.
            let at = lens
                .project(world.translation)
                .filter(|at| at.depth.abs() > lens.camera().distance() * 1e-6)?;
            let back = world.matrix3.z_axis.normalize_or(DVec3::Z);
            let up =
                world.matrix3.y_axis.reject_from_normalized(back).normalize_or(back.any_orthonormal_vector());
            let matrix3 = DMat3::from_cols(up.cross(back), up, back) * self.size * lens.pixel_size(at.depth);
            let stand_in =
                StandIn::new(shape.instance.clone(), shape.mesh.clone(), DAffine3 { matrix3, ..world });
            Some(stand_in.with_material(materials[usize::from(shape.is_light)].clone()))
        };
        self.segment[0].stand_ins = StandIns::new(self.shapes.iter().filter_map(stand_in))?;
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn shapes(scene: &Scene) -> Result<Vec<Shape>, AugmentationError> {
    let mut shapes = Vec::new();
    for (id, node) in scene.nodes() {
        let (lines, pose, is_light) = match node.content() {
            _ if shapes.len() == MAX_SHAPES => break,
            Content::Camera(_) | Content::Light(_) if scene.instance_count(id)? > MAX_SHAPES as u64 => {
                continue;
            }
            Content::Camera(camera) => {
                let half_height = (camera.field_of_view() * 0.5).tan().clamp(0.2, 0.8);
                let near_scale = if camera.projection() == Projection::Orthographic { 1.0 } else { 0.0 };
                (
                    camera_shape(half_height, near_scale),
                    DAffine3::from_rotation_translation(camera.rotation(), camera.eye()),
                    false,
                )
            }
            Content::Light(light) => (light_shape(light.kind), DAffine3::IDENTITY, true),
            _ => continue,
        };
        let mesh = mesh_of(&lines)?;
        let remaining = MAX_SHAPES - shapes.len();
        let instances = scene.instances_of(id)?.into_iter().take(remaining);
        shapes.extend(instances.map(|instance| Shape { instance, mesh: mesh.clone(), pose, is_light }));
    }
    Ok(shapes)
}

/// The polylines of a camera's frustum, with a triangle that marks up. The far rectangle has the half height
/// `half_height`, and the near one `near_scale` times that.
fn camera_shape(half_height: f64, near_scale: f64) -> Vec<Vec<DVec3>> {
    let rim = [[-1.5, 1.0], [1.5, 1.0], [1.5, -1.0], [-1.5, -1.0], [-1.5, 1.0]]
        .map(|at| DVec2::from(at) * half_height);
    let far = rim.map(|at| at.extend(-1.0));
    let near = rim.map(|at| (at * near_scale).extend(0.0));
    let top = [[-0.8, 1.2], [0.0, 2.0], [0.8, 1.2], [-0.8, 1.2]]
        .map(|at| (DVec2::from(at) * half_height).extend(-1.0));
    let sides = (0..4).map(|corner| vec![near[corner], far[corner]]);
    sides.chain([far.to_vec(), near.to_vec(), top.to_vec()]).collect()
}

fn light_shape(kind: LightKind) -> Vec<Vec<DVec3>> {
    let unit_circle =
        |count: u32| (0..=count).map(move |step| DVec2::from_angle(f64::from(step) / f64::from(count) * TAU));
    let circle = |radius: f64, z: f64| unit_circle(24).map(move |at| (at * radius).extend(z));
    let turned = |turn: fn(DVec3) -> DVec3| circle(0.13, 0.0).map(turn).collect();
    let mut lines: Vec<Vec<_>> = vec![
        turned(|at| at),
        turned(|at| at.with_y(0.0).with_z(at.y)),
        turned(|at| at.with_x(0.0).with_z(at.x)),
    ];
    match kind {
        LightKind::Directional => {
            lines.extend(
                unit_circle(8).skip(1).map(|at| vec![(at * 0.22).extend(0.0), (at * 0.36).extend(0.0)]),
            );
            lines.extend(unit_circle(4).skip(1).map(|at| vec![DVec3::NEG_Z, (at * 0.07).extend(-0.84)]));
            lines.push(vec![DVec3::Z * -0.13, DVec3::NEG_Z]);
        }
        LightKind::Spot { outer, .. } => {
            let (radius, length) = outer.min(PI * 0.45).sin_cos();
            lines.extend(unit_circle(4).skip(1).map(|at| vec![DVec3::ZERO, (at * radius).extend(-length)]));
            lines.push(circle(radius, -length).collect());
        }
        _ => lines.extend(
            DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|out| vec![out * 0.22, out * 0.42]),
        ),
    }
    lines
}

fn mesh_of(lines: &[Vec<DVec3>]) -> Result<Arc<Mesh>, GeometryError> {
    let sides = lines.iter().flat_map(|line| line.array_windows()).filter(|[start, end]| start != end);
    MeshBuilder::from_f64(Topology::Lines, &Vec::from_iter(sides.flatten().copied())).build()
}
