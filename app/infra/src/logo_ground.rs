//! Chooses the colour behind a logo that has a transparent background.
//!
//! The ground becomes part of the stored picture, so the logo looks the same in both themes, on
//! paper, in mail and in a link's preview.

use image::{DynamicImage, GenericImageView, Pixel, Rgba};

pub const WHITE: Rgba<u8> = Rgba([255; 4]);
const DARK: Rgba<u8> = Rgba([0x25, 0x29, 0x30, 255]);
/// About this many pixels are looked at along a picture's longer side.
const SAMPLES: u32 = 400;
/// A fainter pixel, such as one of a shadow, counts as background.
const MIN_INK_ALPHA: u8 = 100;

/// Returns the ground on which less of the logo's outline is lost. Only the outline counts, since
/// white inside a dark border shows on any ground.
pub fn choose(logo: &DynamicImage) -> Rgba<u8> {
    let (width, height) = logo.dimensions();
    let step = width.max(height).div_ceil(SAMPLES).max(1);
    let along = |length: u32| (0..length.saturating_sub(step)).step_by(step as usize);
    let is_ink = |pixel: Rgba<u8>| pixel[3] >= MIN_INK_ALPHA;
    let (mut light, mut dark) = (0_u32, 0_u32);
    for (x, y) in along(height).flat_map(|y| along(width).map(move |x| (x, y))) {
        let here = logo.get_pixel(x, y);
        for next in [logo.get_pixel(x + step, y), logo.get_pixel(x, y + step)] {
            if is_ink(here) != is_ink(next) {
                let brightness = if is_ink(here) { here } else { next }.to_luma()[0];
                light += u32::from(brightness > 210);
                dark += u32::from(brightness < 80);
            }
        }
    }
    if light > dark { DARK } else { WHITE }
}
