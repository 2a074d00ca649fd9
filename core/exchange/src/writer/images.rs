use image::ImageEncoder;
use pleach_geometry::Texture;

use super::WriteError;

pub(crate) fn encode_png(texture: &Texture) -> Result<Vec<u8>, WriteError> {
    let image = texture.image();
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    let written =
        encoder.write_image(&image.rgba, image.size.x, image.size.y, image::ExtendedColorType::Rgba8);
    written.map_err(std::io::Error::other)?;
    Ok(bytes)
}
