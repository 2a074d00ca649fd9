//! Packs rendered texts into one texture, in rows.

use std::cmp::Reverse;
use std::sync::Arc;

use pleach_geometry::glam::{DVec2, UVec2};
use pleach_geometry::{GeometryError, Stamp, Texture};

/// The places of some textures. They do not depend on the textures' order, so the same set gives the same atlas.
pub(super) struct Atlas<'a> {
    placed: Vec<(&'a Texture, UVec2)>,
    size: UVec2,
}

impl<'a> Atlas<'a> {
    pub(super) fn new(textures: &'a [Arc<Texture>]) -> Self {
        let mut distinct = Vec::from_iter(textures.iter().map(|texture| &**texture));
        distinct.sort_by_key(|texture| order_of(texture));
        distinct.dedup_by_key(|texture| texture.stamp());
        let sizes = || distinct.iter().map(|texture| texture.image().size);
        let width = sizes()
            .map(|size| size.x)
            .fold(sizes().map(UVec2::element_product).sum::<u32>().isqrt(), u32::max);
        let (mut next, mut height) = (UVec2::ZERO, 0);
        let place = |size: UVec2| {
            if next.x + size.x > width {
                next = UVec2::new(0, height);
            }
            height = height.max(next.y + size.y);
            next.x += size.x;
            next.with_x(next.x - size.x)
        };
        let placed = distinct.iter().copied().zip(sizes().map(place)).collect();
        Self { placed, size: UVec2::new(width, height) }
    }

    pub(super) fn key(&self) -> Vec<Stamp> {
        self.placed.iter().map(|(texture, _)| texture.stamp()).collect()
    }

    /// The texture coordinates of the corners of one of the textures.
    pub(super) fn area_of(&self, texture: &Texture) -> [DVec2; 2] {
        let (_, origin) =
            self.placed[self.placed.partition_point(|(own, _)| order_of(own) < order_of(texture))];
        [origin, origin + texture.image().size].map(|corner| corner.as_dvec2() / self.size.as_dvec2())
    }

    pub(super) fn texture(&self) -> Result<Arc<Texture>, GeometryError> {
        let mut rgba = vec![0; self.size.element_product() as usize * 4];
        for (image, origin) in self.placed.iter().map(|(texture, origin)| (texture.image(), origin)) {
            let rows = rgba.chunks_mut(self.size.x as usize * 4).skip(origin.y as usize);
            for (row, source) in rows.zip(image.rgba.chunks(image.size.x as usize * 4)) {
                row[origin.x as usize * 4..][..source.len()].copy_from_slice(source);
            }
        }
        Texture::new(self.size, rgba, self.placed[0].0.sampler())
    }
}

fn order_of(texture: &Texture) -> (Reverse<u32>, Stamp) {
    (Reverse(texture.image().size.y), texture.stamp())
}
