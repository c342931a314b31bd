//! Tests of opening a shop, of its settings, and of the brand that its pages and mail wear.

mod brand;
mod settings;
mod zones;

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use reqwest::{
    Method,
    multipart::{Form, Part},
};

use crate::support::{Answer, Shop};

/// Makes a PNG with a square of one shade of grey on a transparent background.
fn logo(shade: u8) -> Vec<u8> {
    let alpha = |x, y| if (30..70).contains(&x) && (30..70).contains(&y) { 255 } else { 0 };
    let picture =
        RgbaImage::from_fn(100, 100, |x: u32, y: u32| Rgba([shade, shade, shade, alpha(x, y)]));
    let mut png = Vec::new();
    picture.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    png
}

/// Posts the shop's page as a browser does. An empty `picture` is a file input left alone.
async fn save(shop: &Shop, fields: &[(&'static str, &'static str)], picture: Vec<u8>) -> Answer {
    let form = fields.iter().fold(Form::new(), |form, (name, value)| form.text(*name, *value));
    let form = form.part("picture", Part::bytes(picture).file_name("logo.png"));
    Answer::to(shop.owner.request(Method::POST, &format!("{}/look", shop.path)).multipart(form))
        .await
}
