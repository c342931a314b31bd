//! The form that marks one order as shipped, or corrects its tracking.

use dibs_domain::{id::OrderId, shipping::TrackingInput};
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::form::{Form, hidden};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub carrier: String,
    pub tracking: String,
    pub once: Option<String>,
}

impl Typed {
    pub fn input(&self) -> TrackingInput {
        TrackingInput { carrier: Some(self.carrier.clone()), tracking: Some(self.tracking.clone()) }
    }
}

/// Renders the form, which posts to its own page. `command` is also the key of its button's label.
/// A page may have many, so each field's id has the order's in it.
pub fn view(form: Form, order: OrderId, command: &str, typed: &Typed) -> AnyView {
    let field = |name: &'static str, value: &str, autocomplete: &'static str| {
        let is_refused = form.problem.is_some_and(|it| it.field.as_deref() == Some(name));
        let (id, label_for) = (format!("{name}-{order}"), format!("{name}-{order}"));
        let label = form.language.say(&format!("column-packing-{name}"));
        view! {
            <div class="field">
                <label for=label_for>{label}</label>
                <input
                    id=id
                    name=name
                    value=value.to_owned()
                    autocomplete=autocomplete
                    aria-invalid=is_refused.then_some("true")
                    autofocus=is_refused
                />
                {form.error_at(name)}
            </div>
        }
        .into_any()
    };
    let id = order.to_string();
    view! {
        <form class="ship-form" method="post" novalidate>
            {hidden(&[("command", command), ("id", id.as_str())])}
            {form.once(typed.once.as_deref())}
            {field("carrier", &typed.carrier, "on")}
            {field("tracking", &typed.tracking, "off")}
            {form.submit(command)}
        </form>
    }
    .into_any()
}
