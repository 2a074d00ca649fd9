use std::fmt;
use std::sync::Arc;

use glam::DAffine3;

use crate::stamp::Stamp;

/// An instance buffer: an immutable array of transforms, which a backend uploads once and draws by range.
pub struct Block {
    stamp: Stamp,
    rows: Box<[[[f32; 4]; 3]]>,
}

impl Block {
    /// Converts the transforms to f32. Keep their translations small compared with the meshes that they place.
    pub fn new(transforms: impl IntoIterator<Item = DAffine3>) -> Arc<Self> {
        let to_rows = |transform: DAffine3| {
            [0, 1, 2]
                .map(|row| transform.matrix3.row(row).extend(transform.translation[row]).as_vec4().to_array())
        };
        Arc::new(Self { stamp: Stamp::fresh(), rows: transforms.into_iter().map(to_rows).collect() })
    }

    /// The block's unique identity, for keying caches.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Each transform as the three rows of its matrix, with the translation in the last column.
    pub fn rows(&self) -> &[[[f32; 4]; 3]] {
        &self.rows
    }

    /// The transform in a slot.
    ///
    /// # Panics
    /// If the block has no such slot.
    #[doc(hidden)]
    pub fn transform(&self, slot: u32) -> DAffine3 {
        let rows = &self.rows[slot as usize];
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column].into())))
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("stamp", &self.stamp).field("instances", &self.rows.len()).finish()
    }
}
