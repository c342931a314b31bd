//! Radio buttons and checkboxes.

use leptos::prelude::*;

use super::form::Form;

impl Form<'_> {
    /// Renders a group of radio buttons. Its legend is the message `field-{name}`, and each label
    /// is `{name}-{value}`.
    pub fn radios(
        self,
        name: &'static str,
        values: &[&'static str],
        chosen: &str,
        is_fixed: bool,
    ) -> AnyView {
        let radio = |value: &&'static str| {
            let is_chosen = *value == chosen;
            view! {
                <label>
                    <input type="radio" name=name value=*value checked=is_chosen disabled={is_fixed && !is_chosen} />
                    {self.language.say(&format!("{name}-{value}"))}
                </label>
            }
            .into_any()
        };
        self.group(&format!("field-{name}"), values.iter().map(radio).collect())
    }

    pub fn allocation(self, chosen: &str, is_fixed: bool) -> AnyView {
        self.radios("allocation", &["first_come", "draw"], chosen, is_fixed)
    }

    /// Renders the checkbox for a drop's or a sale's bot protection.
    pub fn bot_check(self, is_ticked: bool) -> AnyView {
        let label = self.language.say("field-proof_of_work");
        self.group("field-guards", vec![checkbox("proof_of_work", label, is_ticked, false)])
    }

    /// Renders the refusal of `field`, to follow the group of choices that it is about.
    pub fn error_at(self, field: &str) -> AnyView {
        let problem = self.problem.filter(|problem| problem.field.as_deref() == Some(field));
        problem.map(|problem| view! { <p class="error">{problem.detail.clone()}</p> }).into_any()
    }

    pub fn group(self, legend: &str, choices: Vec<AnyView>) -> AnyView {
        let hint = self.language.try_say(&format!("{legend}-hint"));
        view! {
            <fieldset class="choices">
                <legend>{self.language.say(legend)}</legend>
                {choices}
                {hint.map(|hint| view! { <p class="hint">{hint}</p> })}
            </fieldset>
        }
        .into_any()
    }
}

pub fn checkbox(name: &str, label: String, is_ticked: bool, is_fixed: bool) -> AnyView {
    // A browser doesn't post a disabled checkbox, so a hidden field carries its value.
    let stand_in = || view! { <input type="hidden" name=name.to_owned() value="on" /> };
    view! {
        <label><input type="checkbox" name=name.to_owned() checked=is_ticked disabled=is_fixed />{label}</label>
        {(is_fixed && is_ticked).then(stand_in)}
    }
    .into_any()
}
