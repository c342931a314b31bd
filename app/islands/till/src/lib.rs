//! Enhances the till's pages with a QR scanner, and with retries for bad Wi-Fi. It is a wasm of its
//! own, so that shoppers never download a QR reader. The pages work without it.

mod camera;
mod dom;
mod retry;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn enhance() {
    camera::offer();
    retry::intercept();
}
