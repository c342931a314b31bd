//! Enhances the till's pages with a QR scanner and with retries for bad Wi-Fi, and guesses where a
//! new shop is. It is a wasm of its own, which shoppers never download. The pages work without it.

mod camera;
mod dom;
mod places;
mod retry;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn enhance() {
    camera::offer();
    places::guess_and_follow();
    retry::intercept();
}
