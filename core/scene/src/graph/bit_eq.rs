use pleach_geometry::Material;

use crate::attribute::Value;
use crate::model::{Content, Link, LinkId, Node, Override, SavedView};

/// Equality to the bit. Plain equality takes −0 for 0, so taking back a change would not be exact.
pub(super) trait Identical: PartialEq {
    /// Asked only of equal values.
    fn has_same_zeros(&self, _other: &Self) -> bool {
        true
    }
}

impl Identical for LinkId {}

impl Identical for Override {}

impl Identical for Link {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|link| link.transform.to_cols_array().map(f64::to_bits));
        own == other
    }
}

impl Identical for Node {
    fn has_same_zeros(&self, other: &Self) -> bool {
        matches!(self.content, Content::Group | Content::Part(_))
            || format!("{self:?}") == format!("{other:?}")
    }
}

impl Identical for SavedView {
    fn has_same_zeros(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

impl Identical for Material {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let describe = |material: &Self| {
            let mut numbers = material.clone();
            numbers.texture = None;
            format!("{numbers:?}")
        };
        describe(self) == describe(other)
    }
}

impl Identical for Value {
    fn has_same_zeros(&self, other: &Self) -> bool {
        let bits = |(_, item): (_, &Self)| item.as_f64().map(f64::to_bits);
        self.walk().map(bits).eq(other.walk().map(bits))
    }
}

impl<T: Identical> Identical for Option<&T> {
    fn has_same_zeros(&self, other: &Self) -> bool {
        self.zip(*other).is_none_or(|(own, other)| own.has_same_zeros(other))
    }
}
