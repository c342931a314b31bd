//! Enhances the till's pages with a QR scanner, and with retries for bad Wi-Fi. It is a wasm of its
//! own, so that shoppers never download a QR reader. The pages work without it.

mod camera;
mod retry;

use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, Window};

#[wasm_bindgen]
pub fn enhance() {
    camera::offer();
    retry::intercept();
}

fn window() -> Window {
    web_sys::window().expect("this runs in a page")
}

fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

fn show(id: &str, is_shown: bool) {
    if let Some(element) = element::<web_sys::HtmlElement>(id) {
        element.set_hidden(!is_shown);
    }
}

/// Adds an event listener that lasts as long as the page.
fn listen(target: &EventTarget, kind: &str, handle: impl Fn(Event) + 'static) {
    let handler = Closure::<dyn Fn(Event)>::new(handle).into_js_value();
    _ = target.add_event_listener_with_callback(kind, handler.unchecked_ref());
}
