use pleach_geometry::Material;

use crate::attribute::Value;
use crate::model::{Content, Link, LinkId, Node, Override, SavedView};

/// Bitwise equality. `PartialEq` treats −0 as 0, which would let an undo restore a value that is not exactly the old
/// one.
pub(super) trait BitEq: PartialEq {
    /// Whether the zeros have the same signs. It is called only for values that are `==`.
    fn has_same_zeros(&self, _other: &Self) -> bool {
        true
    }
}

impl BitEq for LinkId {}

impl BitEq for Override {}

impl BitEq for Link {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|link| link.transform.to_cols_array().map(f64::to_bits));
        own == other
    }
}

impl BitEq for Node {
    fn has_same_zeros(&self, other: &Self) -> bool {
        matches!(self.content, Content::Group | Content::Part(_))
            || format!("{self:?}") == format!("{other:?}")
    }
}

impl BitEq for SavedView {
    fn has_same_zeros(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

impl BitEq for Material {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let describe = |material: &Self| {
            let mut numbers = material.clone();
            numbers.texture = None;
            format!("{numbers:?}")
        };
        describe(self) == describe(other)
    }
}

impl BitEq for Value {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let bits = |(_, item): (_, &Self)| item.as_f64().map(f64::to_bits);
        self.depth_first().map(bits).eq(other.depth_first().map(bits))
    }
}

impl<T: BitEq> BitEq for Option<&T> {
    fn has_same_zeros(&self, other: &Self) -> bool {
        self.zip(*other).is_none_or(|(own, other)| own.has_same_zeros(other))
    }
}
