//! Finds, shows and listens to the page's elements.

use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, Window};

pub fn window() -> Window {
    web_sys::window().expect("this runs in a page")
}

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

pub fn show(id: &str, is_shown: bool) {
    if let Some(element) = element::<web_sys::HtmlElement>(id) {
        element.set_hidden(!is_shown);
    }
}

/// Adds an event listener that lasts as long as the page.
pub fn listen(target: &EventTarget, kind: &str, handle: impl Fn(Event) + 'static) {
    let handler = Closure::<dyn Fn(Event)>::new(handle).into_js_value();
    _ = target.add_event_listener_with_callback(kind, handler.unchecked_ref());
}
