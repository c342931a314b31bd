//! The field that asks for a code of the second factor before that is changed.

use leptos::prelude::AnyView;

use crate::kit::form::Form;

pub fn field(form: Form) -> AnyView {
    form.field("second_factor_code", "factor-present-code", "").input()
}
