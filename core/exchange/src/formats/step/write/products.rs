//! Writes the products, the usages that join them, and the styles of their occurrences.

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, SubshapeKind};
use pleach_scene::{Body, Holder, MaterialId, NodeId, Subshape, Target};
use rustc_hash::FxHashMap;

use super::item::{Item, ItemKind};
use super::joining::with_solids_joined;
use super::part21::{Id, Instances, List, Real, Text, add};
use super::properties::Units;
use super::shape::{Shape, write_body};
use super::structure::{Product, Structure};
use super::styles::Presentation;
use crate::product_data::ProductData;
use crate::warnings::Warnings;
use crate::writer::{ExportModel, WriteError};

pub(super) struct ProductWriter<'a, 'b> {
    out: Instances<'b>,
    model: &'a ExportModel<'a>,
    structure: &'a Structure,
    warnings: &'a mut Warnings,
    units: Units,
    presentation: Presentation,
    /// The contexts of products, of their definitions, and of properties and styles.
    contexts: [Id; 3],
    space: Space,
    /// The faces that have attributes, by their part.
    described_faces: FxHashMap<NodeId, Vec<Subshape>>,
    written: Vec<WrittenProduct>,
}

/// What all geometric contexts share.
struct Space {
    /// Those of length, of angle and of solid angle.
    units: [Id; 3],
    accuracy: f64,
}

impl Space {
    /// A solid is valid to a reader only if the context's accuracy spans the solid's largest gap.
    fn write(&self, out: &mut Instances<'_>, gap: f64) -> Id {
        let accuracy = Real(self.accuracy.max(2.0 * gap));
        let length = self.units[0];
        let accuracy = add!(
            out,
            "UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE({accuracy}),{length},'distance_accuracy_value','')"
        );
        add!(
            out,
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT(({accuracy}))\
             GLOBAL_UNIT_ASSIGNED_CONTEXT({})REPRESENTATION_CONTEXT('','3D'))",
            List(self.units)
        )
    }
}

struct WrittenProduct {
    product: Id,
    definition: Id,
    shape: Id,
    /// The product's origin, and then the placement of each component.
    placements: Vec<Id>,
    /// The item of each body, with its styled item if it has one.
    bodies: Vec<(Id, Option<Id>)>,
}

impl<'a, 'b> ProductWriter<'a, 'b> {
    /// `unit` is the symbol of the unit of length, and `accuracy` is in that unit.
    pub(super) fn new(
        mut out: Instances<'b>,
        model: &'a ExportModel<'a>,
        structure: &'a Structure,
        (unit, accuracy): (&str, f64),
        warnings: &'a mut Warnings,
    ) -> Self {
        let application = add!(out, "APPLICATION_CONTEXT('managed model based 3d engineering')");
        add!(
            out,
            "APPLICATION_PROTOCOL_DEFINITION('international standard','ap242_managed_model_based_3d_engineering',2014,{application})"
        );
        let mut units = Units::default();
        let [length, angle] = [unit, "rad"].map(|symbol| units.get(&mut out, symbol));
        let solid_angle = add!(out, "(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT())");
        let space = Space { units: [length, angle, solid_angle], accuracy };
        let contexts = [
            add!(out, "PRODUCT_CONTEXT('',{application},'mechanical')"),
            add!(out, "PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')"),
            space.write(&mut out, 0.0),
        ];
        let mut described_faces = FxHashMap::<_, Vec<_>>::default();
        for (holder, ..) in model.scene.all_attributes() {
            if let Holder::Subshape(part, face @ Subshape { kind: SubshapeKind::Face, .. }) = *holder {
                let faces = described_faces.entry(part).or_default();
                faces.extend(Some(face).filter(|face| faces.last() != Some(face)));
            }
        }
        let presentation = Presentation::default();
        Self {
            out,
            model,
            structure,
            warnings,
            units,
            presentation,
            contexts,
            space,
            described_faces,
            written: Vec::new(),
        }
    }

    /// The products must be added in order.
    pub(super) fn add_product(&mut self, product: &Product, fallback_name: &str) -> Result<(), WriteError> {
        let class = &self.structure.classes[product.class];
        let variant = &self.model.variants[class.variants[0]];
        let name = if variant.node.name().is_empty() { fallback_name } else { variant.node.name() };
        let mut data = self.model.product_data(variant.id, self.warnings);
        let mut bodies = Vec::new();
        for body in
            &with_solids_joined(self.model.bodies(class.variants[0])).map_err(WriteError::too_large)?
        {
            let mut own = self.model.product_data(Target::Body(variant.id, body.id()), self.warnings);
            let materials = class.material.into_iter().chain(body.material());
            let of_material =
                materials.filter_map(|id| self.model.product_data(id, self.warnings).density).next();
            own.density = own.density.or(of_material.filter(|_| data.density.is_none()));
            bodies.extend(self.add_body(product, name, body)?.map(|(item, styled)| (item, styled, own)));
        }
        // Other programs look for a density only on the product.
        if let [(.., own)] = &mut bodies[..] {
            data.density = own.density.take().or(data.density);
        }

        let [product_context, definition_context, context] = self.contexts;
        let out = &mut self.out;
        let frames = [DAffine3::IDENTITY]
            .into_iter()
            .chain(product.components.iter().map(|&(_, placement)| placement));
        let placements = Vec::from_iter(frames.map(|frame| out.placement(frame)));
        // Each product has its own coordinate system, which is what a context stands for.
        let space = self.space.write(out, bodies.iter().map(|(item, ..)| item.gap).fold(0.0, f64::max));
        let shape = Shape::write(
            out,
            name,
            &placements,
            &Vec::from_iter(bodies.iter().map(|(item, ..)| item)),
            space,
        );
        let number = if data.part_number.is_empty() { name } else { &data.part_number };
        let id = add!(
            out,
            "PRODUCT({},{},{},({product_context}))",
            Text(number),
            Text(name),
            Text(&data.description)
        );
        let version = add!(out, "PRODUCT_DEFINITION_FORMATION({},'',{id})", Text(&data.revision));
        let definition = add!(out, "PRODUCT_DEFINITION('design','',{version},{definition_context})");
        let definition_shape = add!(out, "PRODUCT_DEFINITION_SHAPE('','',{definition})");
        add!(out, "SHAPE_DEFINITION_REPRESENTATION({definition_shape},{})", shape.main);
        self.units.write_properties(out, definition, &data, context);
        self.presentation.add_to_layers(shape.main, &data.layers);
        for (item, _, own) in &mut bodies {
            self.presentation.add_to_layers(item.id, &std::mem::take(&mut own.layers));
            if !own.is_empty() {
                let aspect = add!(out, "SHAPE_ASPECT('','',{definition_shape},.T.)");
                add!(
                    out,
                    "GEOMETRIC_ITEM_SPECIFIC_USAGE('','',{aspect},{},{})",
                    shape.representation_of(item),
                    item.id
                );
                self.units.write_properties(out, aspect, &own.clone().with_identity_as_properties(), context);
            }
        }
        let bodies = bodies.into_iter().map(|(item, styled, _)| (item.id, styled)).collect();
        self.written.push(WrittenProduct { product: id, definition, shape: shape.main, placements, bodies });
        Ok(out.check()?)
    }

    /// Returns the body's item, and its styled item.
    fn add_body(
        &mut self,
        product: &Product,
        part: &str,
        body: &Body,
    ) -> Result<Option<(Item, Option<Id>)>, WriteError> {
        let class = &self.structure.classes[product.class];
        let node = self.model.variants[class.variants[0]].id;
        let described = self.described_faces.get(&node).map_or(&[][..], Vec::as_slice);
        let described = &described[described.partition_point(|face| face.body < body.id())..];
        let described = &described[..described.partition_point(|face| face.body == body.id())];
        let face_materials = body.face_materials().filter(|_| class.material.is_none());
        let mut own_faces = Vec::from_iter(
            face_materials.clone().map(|(id, _)| id).chain(described.iter().map(|face| face.id)),
        );
        own_faces.sort_unstable();
        own_faces.dedup();
        let Some(item) =
            write_body(&mut self.out, part, body, product.map, own_faces.into_iter(), self.warnings)?
        else {
            return Ok(None);
        };

        let material = class.material.or(body.material());
        // A body that came without a colour goes without one.
        let has_color = |id: &MaterialId| self.model.material(Some(*id)).color != Material::default().color;
        let material = material.filter(has_color).filter(|_| item.kind != ItemKind::Wireframe);
        let styled = material
            .map(|id| self.presentation.style(&mut self.out, item.id, self.model.material(Some(id)), None));
        let face_items = FxHashMap::from_iter(item.faces.iter().copied());
        for (face, material) in
            face_materials.filter_map(|(id, material)| Some((*face_items.get(&id)?, material)))
        {
            self.presentation.style(&mut self.out, face, self.model.material(Some(material)), styled);
        }
        for (&face, id) in described.iter().filter_map(|face| Some((face, *face_items.get(&face.id)?))) {
            let data = self.model.product_data(Target::Subshape(node, face), self.warnings);
            self.presentation.add_to_layers(id, &data.layers);
            if !(ProductData { layers: Vec::new(), ..data }).is_empty() {
                self.warnings.add("the attributes of faces are left out, but for their layers");
            }
        }
        Ok(Some((item, styled)))
    }

    /// Writes the usages and all that is listed at the end, once all products are there.
    pub(super) fn finish(mut self) -> Result<(), WriteError> {
        let products = &self.structure.products;
        let mut relationships = Vec::new();
        let mut usages = 0;
        for (product, assembly) in products.iter().zip(&self.written) {
            let children = &self.model.variants[self.structure.classes[product.class].variants[0]].children;
            let mut own = Vec::new();
            for ((&child, &(component, _)), placement) in
                children.iter().zip(&product.components).zip(&assembly.placements[1..])
            {
                let out = &mut self.out;
                let WrittenProduct { definition, shape, ref placements, .. } = self.written[component];
                usages += 1;
                let name = Text(self.model.name(child));
                let usage = add!(
                    out,
                    "NEXT_ASSEMBLY_USAGE_OCCURRENCE('{usages}',{name},'',{},{definition},$)",
                    assembly.definition
                );
                let usage_shape = add!(out, "PRODUCT_DEFINITION_SHAPE('','',{usage})");
                let transformation =
                    add!(out, "ITEM_DEFINED_TRANSFORMATION('','',{},{placement})", placements[0]);
                let relationship = add!(
                    out,
                    "(REPRESENTATION_RELATIONSHIP('','',{shape},{})\
                     REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})SHAPE_REPRESENTATION_RELATIONSHIP())",
                    assembly.shape
                );
                add!(out, "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{usage_shape})");
                let data = self.model.product_data(child.id, self.warnings).with_identity_as_properties();
                self.units.write_properties(out, usage, &data, self.contexts[2]);
                own.push([relationship, usage_shape]);
            }
            relationships.push(own);
        }
        self.style_occurrences(&relationships);
        add!(
            self.out,
            "PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,{})",
            List(self.written.iter().map(|each| each.product))
        );
        self.presentation.finish(&mut self.out, self.contexts[2]);
        Ok(self.out.check()?)
    }

    /// `relationships` has the one that places each component of each product, and the shape of that usage.
    fn style_occurrences(&mut self, relationships: &[Vec<[Id; 2]>]) {
        let Structure { products, classes } = self.structure;
        for (index, product) in products.iter().enumerate() {
            for (path, material) in &classes[product.class].styles {
                let mut placed = index;
                let mut context = Vec::new();
                for &at in path {
                    context.push(relationships[placed][at][0]);
                    placed = products[placed].components[at].0;
                }
                // Open CASCADE ignores the styles of the recommended practice, so a component also gets one in its way.
                let usage = if let [at] = path[..] {
                    let placement = self.written[index].placements[1 + at];
                    let shape = add!(self.out, "SHAPE_REPRESENTATION('',({placement}),{})", self.contexts[2]);
                    add!(
                        self.out,
                        "SHAPE_DEFINITION_REPRESENTATION({},{shape})",
                        relationships[index][at][1]
                    );
                    Some(shape)
                } else {
                    None
                };
                let WrittenProduct { shape, bodies, .. } = &mut self.written[placed];
                // An assembly is styled as a whole.
                if bodies.is_empty() {
                    bodies.push((*shape, None));
                }
                for (item, styled) in bodies {
                    let base =
                        *styled.get_or_insert_with(|| self.presentation.unstyled(&mut self.out, *item));
                    let material = self.model.material(Some(*material));
                    self.presentation.style_occurrence(&mut self.out, [*item, base], material, &context);
                    if let Some(usage) = usage {
                        self.presentation.style_usage(&mut self.out, *item, material, usage);
                    }
                }
            }
        }
    }
}
