use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

use pleach_geometry::{Color, Material, Stamp};
use pleach_scene::batching::InstanceLabels;
use pleach_scene::{Holder, Instance, LinkId, Scene, SceneError, Value};
use rustc_hash::FxHashMap;

/// The colour ramp, from the lowest value to the highest. Its lightness rises steadily, so it suits colour-blind users.
const RAMP: [u32; 5] = [0x3b2f8f, 0x2e76b4, 0x25ab93, 0x8fd24d, 0xfde445];
/// The ramp is quantised, since instances of equal colour share their draws.
const RAMP_STEPS: f64 = 32.0;
const HUE_COUNT: usize = 64;
const UNCOLORED: Color = Color::linear(0.42, 0.43, 0.45);
const MAX_INSTANCES: usize = 1 << 20;

type PaletteFn = dyn Fn(&Value) -> Option<Color> + Send + Sync;

/// Colour by attribute: colours parts by an attribute of their nodes, links or instances. The deepest holder of the
/// attribute on a part's path decides, and a part with none is grey. At most about a million instances may have the
/// attribute.
#[derive(Clone)]
pub struct Coloring {
    pub(super) stamp: Stamp,
    key: Arc<str>,
    palette: Option<Arc<PaletteFn>>,
}

/// What a view puts in place of a material's own colour and opacity.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Tint {
    pub(crate) color: Option<Color>,
    pub(crate) opacity: Option<f32>,
}

/// An appearance's colours and opacities, resolved for one state of a scene.
#[derive(Debug)]
pub(crate) struct InstanceColors {
    /// The first is for the instances that have no label.
    pub(crate) palette: Vec<Tint>,
    /// Instances with their index in the palette.
    pub(crate) labels: InstanceLabels,
    of_instance: FxHashMap<Instance, u32>,
}

impl Coloring {
    /// Colours by the attribute `key`. Numbers run from blue for the lowest to yellow for the highest. Each distinct
    /// text or boolean gets one of 64 hues.
    pub fn by(key: &str) -> Self {
        Self { stamp: Stamp::fresh(), key: key.into(), palette: None }
    }

    /// Lets the application choose each value's colour, which may be translucent. `None` counts as no attribute.
    #[must_use]
    pub fn with_palette(self, palette: impl Fn(&Value) -> Option<Color> + Send + Sync + 'static) -> Self {
        Self { stamp: Stamp::fresh(), palette: Some(Arc::new(palette)), ..self }
    }

    /// The key of the attribute.
    pub fn key(&self) -> &str {
        &self.key
    }
}

impl fmt::Debug for Coloring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coloring").field("key", &self.key).finish_non_exhaustive()
    }
}

impl Coloring {
    fn colors(&self, scene: &Scene) -> Result<FxHashMap<Instance, Color>, SceneError> {
        // This call rejects an invalid key.
        scene.attribute(scene.root(), &self.key)?;
        let mut attributes: Vec<_> =
            scene.all_attributes().filter(|(_, key, _)| **key == *self.key).collect();
        // For one instance, the more specific holder comes later and wins.
        attributes.sort_by_key(|&(holder, ..)| (path_of(holder).len(), holder));
        let automatic = automatic_palette(attributes.iter().map(|&(.., value)| value));
        let mut of_instance = FxHashMap::default();
        let mut uses = FxHashMap::default();
        for &(holder, _, value) in &attributes {
            let color = self.palette.as_ref().map_or_else(|| automatic(value), |palette| palette(value));
            let start = match (holder, path_of(holder)) {
                (Holder::Node(node), _) => *node,
                (_, [first, ..]) => scene.link(*first)?.parent(),
                _ => continue,
            };
            let Some(color) = color else { continue };
            Material::new(color).validate()?;
            let starts = match uses.entry(start) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(scene.instances_of(start)?),
            };
            for start in starts.iter() {
                of_instance.insert(scene.instance(start.links().iter().chain(path_of(holder)))?, color);
            }
            if of_instance.len() > MAX_INSTANCES {
                return Err(SceneError::OverBudget { what: "a colouring" });
            }
        }
        Ok(of_instance)
    }
}

impl Tint {
    pub(crate) fn is_opaque(self) -> bool {
        self.opacity.or(self.color.map(|color| color.a)).is_none_or(|opacity| opacity >= 1.0)
    }
}

impl InstanceColors {
    pub(super) fn new(
        scene: &Scene,
        coloring: Option<&Coloring>,
        colors: &[(Instance, Color)],
        opacities: &[(Instance, f32)],
    ) -> Result<Self, SceneError> {
        let mut all_colors = coloring.map(|own| own.colors(scene)).transpose()?.unwrap_or_default();
        all_colors.extend(colors.iter().filter_map(|(own, color)| Some((scene.follow(own).ok()?, *color))));
        let opacities = FxHashMap::from_iter(
            opacities.iter().filter_map(|(own, opacity)| Some((scene.follow(own).ok()?, *opacity))),
        );
        let mut palette = vec![Tint { color: coloring.map(|_| UNCOLORED), opacity: None }];
        let mut indices = FxHashMap::default();
        let mut of_instance = FxHashMap::default();
        for instance in all_colors.keys().chain(opacities.keys()) {
            let color =
                instance.ancestors().find_map(|each| all_colors.get(each).copied()).or(palette[0].color);
            let opacity = instance.ancestors().find_map(|each| opacities.get(each).copied());
            let key = (color.map(|color| color.to_array().map(f32::to_bits)), opacity.map(f32::to_bits));
            let index = *indices.entry(key).or_insert_with(|| {
                palette.push(Tint { color, opacity });
                palette.len() as u32 - 1
            });
            of_instance.insert(instance.clone(), index);
        }
        let labels =
            InstanceLabels::new(of_instance.iter().map(|(instance, &index)| (instance.clone(), index)));
        Ok(Self { palette, labels, of_instance })
    }

    pub(crate) fn index_of(&self, instance: &Instance) -> Option<u32> {
        instance.ancestors().find_map(|each| self.of_instance.get(each).copied())
    }
}

fn path_of(holder: &Holder) -> &[LinkId] {
    match holder {
        Holder::Link(link) => std::slice::from_ref(link),
        Holder::Instance(path) => path,
        _ => &[],
    }
}

fn automatic_palette<'a, I: Iterator<Item = &'a Value> + Clone>(
    values: I,
) -> impl Fn(&Value) -> Option<Color> + use<'a, I> {
    let numbers = values.clone().filter_map(Value::as_f64);
    let min = numbers.clone().fold(f64::MAX, f64::min);
    let max = numbers.fold(f64::MIN, f64::max);
    let labels = Vec::from_iter(values.filter_map(label_of).collect::<BTreeSet<_>>());
    move |value| match value.as_f64() {
        // The values are halved, so that the difference of any two is finite.
        Some(number) if max > min => Some(ramp((number / 2.0 - min / 2.0) / (max / 2.0 - min / 2.0))),
        Some(_) => Some(ramp(0.5)),
        None => labels.binary_search(&label_of(value)?).ok().map(hue),
    }
}

fn label_of(value: &Value) -> Option<&str> {
    match value {
        Value::Bool(flag) => Some(if *flag { "true" } else { "false" }),
        other => other.as_str(),
    }
}

fn ramp(fraction: f64) -> Color {
    let place = ((fraction * RAMP_STEPS).round() / RAMP_STEPS) as f32 * (RAMP.len() - 1) as f32;
    let below = (place as usize).min(RAMP.len() - 2);
    Color::hex(RAMP[below]).mixed(Color::hex(RAMP[below + 1]), place - below as f32)
}

/// Steps of the golden angle keep any number of hues apart.
fn hue(rank: usize) -> Color {
    let turn = 0.6 + (rank % HUE_COUNT) as f32 * 0.381_966;
    let [r, g, b] =
        [0.0, 1.0, 2.0].map(|third| 0.56 + 0.36 * ((turn - third / 3.0) * std::f32::consts::TAU).cos());
    Color::linear(r * r, g * g, b * b)
}
