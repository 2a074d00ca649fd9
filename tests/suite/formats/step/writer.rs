//! Writes STEP, one instance at a time. An instance is known by its name, such as `#7`.

use std::collections::HashMap;

use pleach::glam::{DAffine3, DVec3};

use crate::formats::{CUBE, corner};

pub(super) const MILLIMETRE: &str = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))";
const RADIAN: &str = "(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))";

pub(super) struct Step {
    instances: Vec<String>,
    /// The units of the representations that are written next.
    pub(super) context: String,
}

pub(super) struct Product {
    pub(super) definition: String,
    pub(super) shape: String,
    pub(super) origin: String,
}

impl Step {
    /// In millimetres and radians.
    pub(super) fn new() -> Self {
        let mut step = Self { instances: Vec::new(), context: String::new() };
        let units = [MILLIMETRE, RADIAN].map(|unit| step.add(unit));
        step.set_units(&units);
        step
    }

    pub(super) fn text(&self) -> String {
        let data =
            String::from_iter((1..).zip(&self.instances).map(|(id, each)| format!("#{id} = {each};\n")));
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\n\
             FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n"
        )
    }

    pub(super) fn add(&mut self, instance: impl Into<String>) -> String {
        self.instances.push(instance.into());
        format!("#{}", self.instances.len())
    }

    pub(super) fn get(&mut self, id: &str) -> &mut String {
        &mut self.instances[id[1..].parse::<usize>().unwrap() - 1]
    }

    pub(super) fn set_units(&mut self, units: &[String]) {
        self.context = self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({}))REPRESENTATION_CONTEXT('',''))",
            units.join(",")
        ));
    }

    pub(super) fn use_inches_and_degrees(&mut self) {
        let [millimetre, radian] = [MILLIMETRE, RADIAN].map(|unit| self.add(unit));
        let inch = self.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{millimetre})"));
        let degree = self
            .add(format!("PLANE_ANGLE_MEASURE_WITH_UNIT(PLANE_ANGLE_MEASURE(0.0174532925199433),{radian})"));
        let units = [
            self.add(format!("(CONVERSION_BASED_UNIT('INCH',{inch})LENGTH_UNIT()NAMED_UNIT(*))")),
            self.add(format!("(CONVERSION_BASED_UNIT('DEGREE',{degree})NAMED_UNIT(*)PLANE_ANGLE_UNIT())")),
        ];
        self.set_units(&units);
    }

    pub(super) fn point(&mut self, at: DVec3) -> String {
        self.add(format!("CARTESIAN_POINT('',({:.15},{:.15},{:.15}))", at.x, at.y, at.z))
    }

    pub(super) fn direction(&mut self, along: DVec3) -> String {
        self.add(format!("DIRECTION('',({:.15},{:.15},{:.15}))", along.x, along.y, along.z))
    }

    pub(super) fn line(&mut self, from: DVec3, to: DVec3) -> String {
        let start = self.point(from);
        let along = self.direction(to - from);
        let vector = self.add(format!("VECTOR('',{along},{:.15})", from.distance(to)));
        self.add(format!("LINE('',{start},{vector})"))
    }

    pub(super) fn placement(&mut self, placement: DAffine3) -> String {
        let origin = self.point(placement.translation);
        let z = self.direction(placement.z_axis);
        let x = self.direction(placement.x_axis);
        self.add(format!("AXIS2_PLACEMENT_3D('',{origin},{z},{x})"))
    }

    fn vertex(&mut self, at: DVec3) -> String {
        let point = self.point(at);
        self.add(format!("VERTEX_POINT('',{point})"))
    }

    /// A horizontal axis placement at this height, and a circular edge that runs anticlockwise round its axis.
    pub(super) fn circular_edge(&mut self, radius: f64, z: f64) -> (String, String) {
        let placement = self.placement(DAffine3::from_translation(DVec3::Z * z));
        let vertex = self.vertex(DVec3::new(radius, 0.0, z));
        let circle = self.add(format!("CIRCLE('',{placement},{radius:.15})"));
        (placement, self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)")))
    }

    /// Each loop lists its edges, each with whether the loop follows the edge's direction.
    pub(super) fn face(&mut self, surface: &str, agrees: bool, loops: &[&[(String, bool)]]) -> String {
        let bounds = Vec::from_iter(loops.iter().map(|edges| {
            let uses = edges
                .iter()
                .map(|(edge, along)| self.add(format!("ORIENTED_EDGE('',*,*,{edge},{})", flag(*along))));
            let uses = Vec::from_iter(uses).join(",");
            let path = self.add(format!("EDGE_LOOP('',({uses}))"));
            self.add(format!("FACE_BOUND('',{path},.T.)"))
        }));
        self.add(format!("ADVANCED_FACE('',({}),{surface},{})", bounds.join(","), flag(agrees)))
    }

    /// The six faces of a cube.
    pub(super) fn cube(&mut self, low: DVec3, side: f64) -> [String; 6] {
        let at = |number: usize| low + corner(number) * side;
        let vertices = Vec::from_iter((0..8).map(|number| self.vertex(at(number))));
        let mut edges = HashMap::new();
        CUBE.map(|corners| {
            let uses = [0, 1, 2, 3].map(|index| {
                let from = corners[index];
                let to = corners[(index + 1) % 4];
                let low = from.min(to);
                let high = from.max(to);
                let edge = edges.entry((low, high)).or_insert_with(|| {
                    let line = self.line(at(low), at(high));
                    self.add(format!("EDGE_CURVE('',{},{},{line},.T.)", vertices[low], vertices[high]))
                });
                (edge.clone(), from < to)
            });
            let [x, y] = [1, 3].map(|index| corner(corners[index]) - corner(corners[0]));
            let placement = self.placement(DAffine3::from_cols(x, y, x.cross(y), at(corners[0])));
            let plane = self.add(format!("PLANE('',{placement})"));
            self.face(&plane, true, &[&uses])
        })
    }

    /// The side, bottom and top of a solid round the z axis. `side` makes the side's surface from the bottom's axis
    /// placement.
    pub(super) fn revolved_solid(
        &mut self,
        radii: [f64; 2],
        height: f64,
        side: impl FnOnce(&mut Self, &str) -> String,
    ) -> [String; 3] {
        let [(placement, low, bottom), (_, high, top)] =
            [(radii[0], 0.0), (radii[1], height)].map(|(radius, z)| {
                let (placement, rim) = self.circular_edge(radius, z);
                let plane = self.add(format!("PLANE('',{placement})"));
                (placement, rim.clone(), self.face(&plane, z > 0.0, &[&[(rim, z > 0.0)]]))
            });
        let surface = side(self, &placement);
        [self.face(&surface, true, &[&[(low, true)], &[(high, false)]]), bottom, top]
    }

    pub(super) fn cylinder(&mut self, radius: f64, height: f64) -> [String; 3] {
        self.revolved_solid([radius; 2], height, |step, placement| {
            step.add(format!("CYLINDRICAL_SURFACE('',{placement},{radius:.15})"))
        })
    }

    pub(super) fn shell(&mut self, faces: &[String]) -> String {
        self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")))
    }

    pub(super) fn solid(&mut self, faces: &[String]) -> String {
        let shell = self.shell(faces);
        self.add(format!("MANIFOLD_SOLID_BREP('',{shell})"))
    }

    pub(super) fn sheet(&mut self, faces: &[String]) -> String {
        let shell = self.add(format!("OPEN_SHELL('',({}))", faces.join(",")));
        self.add(format!("SHELL_BASED_SURFACE_MODEL('',({shell}))"))
    }

    pub(super) fn product(&mut self, name: &str, items: &[String]) -> Product {
        let product = self.add(format!("PRODUCT('{name}','{name}','',())"));
        let version = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',{product})"));
        let definition = self.add(format!("PRODUCT_DEFINITION('design','',{version},$)"));
        let origin = self.placement(DAffine3::IDENTITY);
        let items = [std::slice::from_ref(&origin), items].concat().join(",");
        let shape = self.add(format!("SHAPE_REPRESENTATION('',({items}),{})", self.context));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{shape})"));
        Product { definition, shape, origin }
    }

    /// A product of one solid.
    pub(super) fn part(&mut self, name: &str, faces: impl FnOnce(&mut Self) -> Vec<String>) -> Product {
        let faces = faces(self);
        let solid = self.solid(&faces);
        self.product(name, &[solid])
    }

    pub(super) fn block(&mut self, name: &str) -> Product {
        self.part(name, |step| step.cube(DVec3::ZERO, 1.0).into())
    }

    pub(super) fn add_item(&mut self, product: &Product, item: &str) {
        let shape = self.get(&product.shape);
        *shape = shape.replacen("'',(", &format!("'',({item},"), 1);
    }

    /// A usage without a placement.
    pub(super) fn usage(&mut self, parent: &Product, child: &Product, name: &str) -> String {
        self.add(format!(
            "NEXT_ASSEMBLY_USAGE_OCCURRENCE('','{name}','',{},{},$)",
            parent.definition, child.definition
        ))
    }

    /// Returns the usage, and the relationship that places it.
    pub(super) fn place(
        &mut self,
        parent: &Product,
        child: &Product,
        name: &str,
        at: DAffine3,
    ) -> [String; 2] {
        let usage = self.usage(parent, child, name);
        let placement = self.placement(at);
        self.add_item(parent, &placement);
        let transformation =
            self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{},{placement})", child.origin));
        let relationship = self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{},{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})\
             SHAPE_REPRESENTATION_RELATIONSHIP())",
            child.shape, parent.shape
        ));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{usage})"));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{property})"));
        [usage, relationship]
    }

    /// A product whose shape is in another file.
    pub(super) fn external(&mut self, name: &str, file: &str) -> Product {
        let product = self.product(name, &[]);
        let document = self.add(format!("DOCUMENT_FILE('{file}','','',$,'',$)"));
        self.add(format!("APPLIED_DOCUMENT_REFERENCE({document},'',({}))", product.definition));
        product
    }

    /// A style of the colour `0xRRGGBBAA`.
    pub(super) fn style(&mut self, color: u32) -> String {
        let [red, green, blue, opacity] = color.to_be_bytes().map(|byte| f64::from(byte) / 255.0);
        let colour = self.add(format!("COLOUR_RGB('',{red:.6},{green:.6},{blue:.6})"));
        let fill = self.add(format!("FILL_AREA_STYLE_COLOUR('',{colour})"));
        let area = self.add(format!("FILL_AREA_STYLE('',({fill}))"));
        let mut elements = self.add(format!("SURFACE_STYLE_FILL_AREA({area})"));
        if opacity < 1.0 {
            let clear = self.add(format!("SURFACE_STYLE_TRANSPARENT({:.6})", 1.0 - opacity));
            let rendering = self
                .add(format!("SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,{colour},({clear}))"));
            elements = format!("{elements},{rendering}");
        }
        let side = self.add(format!("SURFACE_SIDE_STYLE('',({elements}))"));
        let usage = self.add(format!("SURFACE_STYLE_USAGE(.BOTH.,{side})"));
        self.add(format!("PRESENTATION_STYLE_ASSIGNMENT(({usage}))"))
    }

    pub(super) fn add_color(&mut self, item: &str, color: u32) -> String {
        let style = self.style(color);
        self.add(format!("STYLED_ITEM('',({style}),{item})"))
    }

    /// Colours the item only where it is reached through these relationships.
    pub(super) fn add_occurrence_color(&mut self, item: &str, context: &[&str], color: u32) -> String {
        let style = self.style(color);
        self.add(format!(
            "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',({style}),{item},$,({}))",
            context.join(",")
        ))
    }
}

fn flag(value: bool) -> &'static str {
    if value { ".T." } else { ".F." }
}
