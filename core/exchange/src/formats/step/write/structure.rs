//! Plans the products of a file. Uses of a node share a product unless they show different children, or are scaled or
//! mirrored differently. Where they only differ in colour, they get styles of their own.

use std::collections::BTreeSet;

use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_scene::resolved::Child;
use pleach_scene::{MaterialId, format_number};
use rustc_hash::FxHashMap;

use crate::writer::{ExportModel, WriteError};

pub(super) struct Product {
    /// The index of the product's [`Class`].
    pub(super) class: usize,
    /// The scale or mirror that is applied to all the product's geometry.
    pub(super) map: DMat3,
    /// For each child of the class's variant, its product and its rigid placement.
    pub(super) components: Vec<(usize, DAffine3)>,
}

/// The variants of a node that show the same children.
pub(super) struct Class {
    pub(super) variants: Vec<usize>,
    /// The material that replaces those of a part's bodies in its product.
    pub(super) material: Option<MaterialId>,
    /// The styles of occurrences below a group that hold in all its uses.
    pub(super) styles: BTreeSet<Style>,
}

/// The indices of the components that lead to an occurrence, and its material.
pub(super) type Style = (Vec<usize>, MaterialId);

pub(super) struct Structure {
    /// The first is the top-level product.
    pub(super) products: Vec<Product>,
    pub(super) classes: Vec<Class>,
}

impl Structure {
    /// `is_wrapper` tells whether a group says nothing that its only child does not, and so needs no product.
    pub(super) fn new(
        model: &ExportModel<'_>,
        to_file: DMat3,
        is_wrapper: impl Fn(usize) -> bool,
    ) -> Result<Self, WriteError> {
        let mut class_of = Vec::<usize>::new();
        let mut classes = Vec::new();
        let mut known = FxHashMap::default();
        // The variant that stands for each variant.
        let mut written = Vec::<usize>::new();
        for (index, variant) in model.variants.iter().enumerate() {
            if let [only] = variant.children[..]
                && is_wrapper(index)
            {
                written.push(written[only.variant]);
                class_of.push(class_of[only.variant]);
                continue;
            }
            let children =
                Vec::from_iter(variant.children.iter().map(|child| (child.id, class_of[child.variant])));
            let class = *known.entry((variant.id, children)).or_insert_with(|| {
                classes.push(Class { variants: Vec::new(), material: None, styles: BTreeSet::new() });
                classes.len() - 1
            });
            classes[class].variants.push(index);
            class_of.push(class);
            written.push(index);
        }
        assign_styles(model, &mut classes, &written)?;

        let mut products =
            vec![Product { class: class_of[model.root()], map: to_file, components: Vec::new() }];
        let mut known = FxHashMap::default();
        let mut links = 0;
        let mut done = 0;
        while let Some(&Product { class, map, .. }) = products.get(done) {
            let children = &model.variants[classes[class].variants[0]].children;
            links += children.len() as u64;
            model.check_budget(links, 0)?;
            for Child { link, variant, .. } in children {
                let (rotation, rest) = split(map * link.transform().matrix3);
                let key = (class_of[*variant], rest.to_cols_array().map(f64::to_bits));
                let product = *known.entry(key).or_insert_with(|| {
                    products.push(Product { class: key.0, map: rest, components: Vec::new() });
                    products.len() - 1
                });
                let placement = DAffine3::from_mat3_translation(rotation, map * link.transform().translation);
                products[done].components.push((product, placement));
            }
            done += 1;
        }
        Ok(Self { products, classes })
    }
}

/// Each style goes to the innermost product in all of whose uses it holds. The classes come children first.
fn assign_styles(
    model: &ExportModel<'_>,
    classes: &mut [Class],
    written: &[usize],
) -> Result<(), WriteError> {
    // For each variant: the styles that its product lacks, and the material of all its parts if they have the same.
    let mut missing = vec![BTreeSet::<Style>::new(); model.variants.len()];
    let mut uniform = vec![None; model.variants.len()];
    let mut count = 0;
    for class in classes {
        let first = &model.variants[class.variants[0]];
        let is_same = class.variants.iter().all(|&index| model.variants[index].material == first.material);
        class.material = if is_same { first.material } else { first.node.look().material };
        for &index in &class.variants {
            let variant = &model.variants[index];
            let children = Vec::from_iter(variant.children.iter().map(|child| written[child.variant]));
            let mut styles = BTreeSet::new();
            if variant.node.is_part() {
                uniform[index] = variant.material;
                styles.extend(
                    variant.material.filter(|&own| Some(own) != class.material).map(|own| (Vec::new(), own)),
                );
            } else if children.iter().all(|&child| uniform[child] == uniform[children[0]]) {
                uniform[index] = children.first().and_then(|&child| uniform[child]);
            }
            for (at, &child) in children.iter().enumerate() {
                count += missing[child].len() as u64;
                model.check_budget(count, 0)?;
                styles.extend(
                    missing[child].iter().map(|(path, material)| ([&[at], &path[..]].concat(), *material)),
                );
            }
            missing[index] = styles;
        }
        class.styles = missing[class.variants[0]].clone();
        class.styles.retain(|style| class.variants.iter().all(|&index| missing[index].contains(style)));
        for &index in &class.variants {
            missing[index].retain(|style| !class.styles.contains(style));
            if let Some(material) = uniform[index].filter(|_| !missing[index].is_empty()) {
                missing[index] = [(Vec::new(), material)].into();
            }
        }
    }
    Ok(())
}

/// A rotation, and the map that must come before it. That map is rounded, so that uses which differ only in their
/// rotation get the same.
fn split(map: DMat3) -> (DMat3, DMat3) {
    let x = map.x_axis.normalize_or(DVec3::X);
    let z = x.cross(map.y_axis).normalize_or(x.any_orthonormal_vector());
    let rotation = DMat3::from_cols(x, z.cross(x), z);
    let rest = match affine::uniform_scale(&map) {
        Some(scale) => {
            DMat3::from_diagonal(DVec3::new(scale, scale, if affine::mirrors(&map) { -scale } else { scale }))
        }
        None => rotation.transpose() * map,
    };
    let noise = affine::largest_entry(&rest) * 1e-12;
    let rounded = |entry: f64| {
        if entry.abs() < noise { 0.0 } else { format_number(entry, 12).parse().unwrap_or(entry) }
    };
    (
        rotation,
        if rest == DMat3::IDENTITY {
            rest
        } else {
            DMat3::from_cols_array(&rest.to_cols_array().map(rounded))
        },
    )
}
