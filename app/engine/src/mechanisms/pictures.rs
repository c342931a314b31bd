//! Makes an uploaded picture small enough for a crowd's phones. Encoding it anew also drops what
//! the camera wrote into it, such as the place.

use std::io::Cursor;

use dibs_domain::refusal::Reason;
use image::{
    DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgba, RgbaImage,
    codecs::jpeg::JpegEncoder, imageops,
};
use tokio::sync::Semaphore;

use crate::{Error, Result};

const SIDE_PIXELS: u32 = 1_000;
const QUALITY: u8 = 82;
/// Decoded; enough for 64 megapixels.
const MAX_BYTES: u64 = 256 << 20;

static TURN: Semaphore = Semaphore::const_new(1);

/// From JPEG, PNG or WebP to JPEG.
pub async fn shrink(uploaded: Vec<u8>) -> Result<Vec<u8>> {
    let turn = TURN.acquire().await.map_err(Error::failed)?;
    let shrunk = tokio::task::spawn_blocking(move || (convert(&uploaded), turn).0).await;
    Ok(shrunk.map_err(Error::failed)?.map_err(|_| Reason::NotPicture.at("picture"))?)
}

fn convert(uploaded: &[u8]) -> ImageResult<Vec<u8>> {
    let mut decoder =
        ImageReader::new(Cursor::new(uploaded)).with_guessed_format()?.into_decoder()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > SIDE_PIXELS {
        picture = picture.thumbnail(SIDE_PIXELS, SIDE_PIXELS);
    }
    picture.apply_orientation(orientation);
    let mut on_white = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([255; 4]));
    imageops::overlay(&mut on_white, &picture, 0, 0);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&on_white)?;
    Ok(jpeg)
}
