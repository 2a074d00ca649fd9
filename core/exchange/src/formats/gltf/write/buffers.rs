use serde_json::{Value, json};

use super::File;

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

impl File<'_> {
    /// Returns the index of the buffer view.
    pub(super) fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Returns the index of the accessor. It includes `min` and `max`, which glTF requires for positions.
    pub(super) fn add_floats<const N: usize>(
        &mut self,
        elements: impl ExactSizeIterator<Item = [f32; N]>,
    ) -> usize {
        let count = elements.len();
        let mut min = [f32::INFINITY; N];
        let mut max = [f32::NEG_INFINITY; N];
        let measured = elements.inspect(|element| {
            for axis in 0..N {
                min[axis] = min[axis].min(element[axis]);
                max[axis] = max[axis].max(element[axis]);
            }
        });
        let view = self.add_view(measured.flatten().flat_map(f32::to_le_bytes), Some(ARRAY_BUFFER));
        let mut accessor = accessor(view, 5126, &format!("VEC{N}"), count);
        accessor["min"] = min.as_slice().into();
        accessor["max"] = max.as_slice().into();
        self.push("accessors", accessor)
    }

    pub(super) fn add_indices(&mut self, indices: &[u32], vertices: usize) -> usize {
        // The largest value of an index type is reserved for primitive restart.
        let (size, component) = if vertices <= u16::MAX.into() { (2, 5123) } else { (4, 5125) };
        let view = self.add_view(
            indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)),
            Some(ELEMENT_ARRAY_BUFFER),
        );
        self.push("accessors", accessor(view, component, "SCALAR", indices.len()))
    }
}

fn accessor(view: usize, component: u32, element_type: &str, count: usize) -> Value {
    json!({ "bufferView": view, "componentType": component, "type": element_type, "count": count })
}
