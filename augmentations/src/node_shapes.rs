use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_geometry::{Color, GeometryError, Material, Mesh, MeshBuilder, Projection, Topology};
use pleach_scene::{ChangeKind, Content, Instance, LightKind, Scene};
use pleach_view::{Augmentation, AugmentationError, Lens, Segment, StandIn, StandIns, Update, Watch};

/// Further cameras and lights get no shape, nor does one that has more uses than this by itself.
const MAX_SHAPES: usize = 4096;

/// Shows a scene's cameras and lights as shapes of a constant size. They are picked and highlighted as parts are.
#[derive(Debug)]
#[non_exhaustive]
pub struct NodeShapes {
    /// The colour of cameras.
    pub camera_color: Color,
    /// The colour of lights.
    pub light_color: Color,
    /// How many pixels long they are.
    pub size: f64,
    /// Whether they are shown.
    pub is_visible: bool,
    shapes: Vec<Shape>,
    watch: Watch<(Option<Lens>, [Color; 2], f64)>,
    segment: [Segment; 1],
}

#[derive(Debug)]
struct Shape {
    instance: Instance,
    /// It points along −z, and is 1 long.
    mesh: Arc<Mesh>,
    /// In the node's own space.
    pose: DAffine3,
    is_light: bool,
}

impl Default for NodeShapes {
    fn default() -> Self {
        let (shapes, watch, segment) = Default::default();
        let camera_color = Color::hex(0xe3e8ef);
        let light_color = Color::hex(0xffe08a);
        Self { camera_color, light_color, size: 48.0, is_visible: true, shapes, watch, segment }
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
        let seen = (Some(lens.clone()).filter(|_| !self.shapes.is_empty()), colors, self.size);
        let has_moved = !self.shapes.is_empty() && update.changes.affect_geometry();
        if !self.watch.has_changed(update, seen) && !has_moved {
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
                let half = (camera.field_of_view() * 0.5).tan().clamp(0.2, 0.8);
                let at_eye = if camera.projection() == Projection::Orthographic { 1.0 } else { 0.0 };
                (
                    frustum(half, at_eye),
                    DAffine3::from_rotation_translation(camera.rotation(), camera.eye()),
                    false,
                )
            }
            Content::Light(light) => (lamp(light.kind), DAffine3::IDENTITY, true),
            _ => continue,
        };
        let mesh = mesh_of(&lines)?;
        let room = MAX_SHAPES - shapes.len();
        let instances = scene.instances_of(id)?.into_iter().take(room);
        shapes.extend(instances.map(|instance| Shape { instance, mesh: mesh.clone(), pose, is_light }));
    }
    Ok(shapes)
}

/// With a triangle over its top. Its picture is `half` high to each side, and `at_eye` times that at the eye.
fn frustum(half: f64, at_eye: f64) -> Vec<Vec<DVec3>> {
    let rim =
        [[-1.5, 1.0], [1.5, 1.0], [1.5, -1.0], [-1.5, -1.0], [-1.5, 1.0]].map(|at| DVec2::from(at) * half);
    let far = rim.map(|at| at.extend(-1.0));
    let near = rim.map(|at| (at * at_eye).extend(0.0));
    let top =
        [[-0.8, 1.2], [0.0, 2.0], [0.8, 1.2], [-0.8, 1.2]].map(|at| (DVec2::from(at) * half).extend(-1.0));
    let sides = (0..4).map(|corner| vec![near[corner], far[corner]]);
    sides.chain([far.to_vec(), near.to_vec(), top.to_vec()]).collect()
}

fn lamp(kind: LightKind) -> Vec<Vec<DVec3>> {
    let around =
        |count: u32| (0..=count).map(move |step| DVec2::from_angle(f64::from(step) / f64::from(count) * TAU));
    let circle = |radius: f64, z: f64| around(24).map(move |at| (at * radius).extend(z));
    let turned = |turn: fn(DVec3) -> DVec3| circle(0.13, 0.0).map(turn).collect();
    let mut lines: Vec<Vec<_>> = vec![
        turned(|at| at),
        turned(|at| at.with_y(0.0).with_z(at.y)),
        turned(|at| at.with_x(0.0).with_z(at.x)),
    ];
    match kind {
        LightKind::Directional => {
            lines.extend(around(8).skip(1).map(|at| vec![(at * 0.22).extend(0.0), (at * 0.36).extend(0.0)]));
            lines.extend(around(4).skip(1).map(|at| vec![DVec3::NEG_Z, (at * 0.07).extend(-0.84)]));
            lines.push(vec![DVec3::Z * -0.13, DVec3::NEG_Z]);
        }
        LightKind::Spot { outer, .. } => {
            let (radius, length) = outer.min(PI * 0.45).sin_cos();
            lines.extend(around(4).skip(1).map(|at| vec![DVec3::ZERO, (at * radius).extend(-length)]));
            lines.push(circle(radius, -length).collect());
        }
        _ => lines.extend(
            DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|out| vec![out * 0.22, out * 0.42]),
        ),
    }
    lines
}

fn mesh_of(lines: &[Vec<DVec3>]) -> Result<Arc<Mesh>, GeometryError> {
    let stretches = lines.iter().flat_map(|line| line.array_windows()).filter(|[start, end]| start != end);
    MeshBuilder::from_f64(Topology::Lines, &Vec::from_iter(stretches.flatten().copied())).build()
}
