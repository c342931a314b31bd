//! Form fields that keep what was typed, and mark the one that was refused.

use dibs_domain::shop::Shop;
use leptos::prelude::*;

use super::form::Form;

const PICTURE_TYPES: &str = "image/jpeg,image/png,image/webp";

pub struct Field<'a> {
    form: Form<'a>,
    name: &'static str,
    /// The label's message key. A message with `-hint` added to it, if any, explains the field.
    label: &'static str,
    value: String,
    /// The field's name in the engine's refusals.
    error_field: &'static str,
    kind: &'static str,
    input_mode: Option<&'static str>,
    autocomplete: &'static str,
    prefix: Option<&'static str>,
    unit: Option<AnyView>,
    is_fixed: bool,
    is_focused: bool,
}

impl<'a> Form<'a> {
    pub fn field(self, name: &'static str, label: &'static str, value: &str) -> Field<'a> {
        Field {
            form: self,
            name,
            label,
            value: value.to_owned(),
            error_field: name,
            kind: "text",
            input_mode: None,
            autocomplete: "off",
            prefix: None,
            unit: None,
            is_fixed: false,
            is_focused: false,
        }
    }

    /// Renders a password field. It is always empty, since a password must not be sent back in a
    /// page.
    pub fn password(
        self,
        name: &'static str,
        label: &'static str,
        autocomplete: &'static str,
    ) -> AnyView {
        self.field(name, label, "").kind("password").autocomplete(autocomplete).input()
    }
}

impl Field<'_> {
    pub fn error_field(self, error_field: &'static str) -> Self {
        Self { error_field, ..self }
    }

    pub fn kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    /// Makes a phone show this keyboard for the field. It stays a text field, since number fields
    /// drop what they can't read.
    pub fn keypad(self, input_mode: &'static str) -> Self {
        Self { input_mode: Some(input_mode), ..self }
    }

    pub fn autocomplete(self, autocomplete: &'static str) -> Self {
        Self { autocomplete, ..self }
    }

    pub fn unit(self, unit: impl IntoAny) -> Self {
        Self { unit: Some(unit.into_any()), ..self }
    }

    /// Sets a few characters at the start of the box, which what is typed continues.
    pub fn prefix(self, prefix: &'static str) -> Self {
        Self { prefix: Some(prefix), ..self }
    }

    /// Makes it a field for an amount, with the currency's sign on the side where it is written.
    pub fn money(self, shop: &Shop) -> Self {
        let (sign, field) = (self.form.language.currency_sign(shop), self.keypad("decimal"));
        if sign == shop.currency.symbol() { field.prefix(sign) } else { field.unit(sign) }
    }

    /// Gives the field the focus, unless a refusal names a field.
    pub fn focused(self) -> Self {
        Self { is_focused: self.form.problem.is_none_or(|problem| problem.field.is_none()), ..self }
    }

    pub fn fixed(self, is_fixed: bool) -> Self {
        Self { is_fixed, ..self }
    }

    pub fn input(self) -> AnyView {
        let control = view! {
            <input
                type=self.kind
                value=self.value.clone()
                inputmode=self.input_mode
                autocomplete=self.autocomplete
                autocapitalize=(self.autocomplete == "username").then_some("none")
                readonly=self.is_fixed
            />
        };
        self.wrap(control.into_any())
    }

    /// Renders a text input with the suggestions of the `<datalist>` whose id is `list`. While it is
    /// empty, it shows the message `nothing`.
    pub fn suggesting(self, list: &'static str, nothing: &str) -> AnyView {
        let (value, nothing) = (self.value.clone(), self.form.language.say(nothing));
        let control =
            view! { <input value=value list=list placeholder=nothing autocomplete="off" /> };
        self.wrap(control.into_any())
    }

    /// Renders a file input. `accept` lists the media types that the browser should offer.
    pub fn file(self, accept: &'static str) -> AnyView {
        self.wrap(view! { <input type="file" accept=accept required /> }.into_any())
    }

    /// Renders a file input for a picture, which may be left empty.
    pub fn picture(self) -> AnyView {
        self.wrap(view! { <input type="file" accept=PICTURE_TYPES /> }.into_any())
    }

    /// Renders a file input for several pictures.
    pub fn pictures(self, is_required: bool) -> AnyView {
        let control =
            view! { <input type="file" accept=PICTURE_TYPES multiple required=is_required /> };
        self.wrap(control.into_any())
    }

    pub fn area(self) -> AnyView {
        // Leptos writes a textarea's children unescaped.
        let text = html_escape::encode_text(&self.value).into_owned();
        let control =
            view! { <textarea rows="3" readonly=self.is_fixed inner_html=text></textarea> };
        self.wrap(control.into_any())
    }

    pub fn select(self, choices: Vec<(String, String)>) -> AnyView {
        self.select_or("choose", choices)
    }

    /// Renders a `<select>` whose empty choice is labelled with the message `nothing`.
    pub fn select_or(self, nothing: &str, mut choices: Vec<(String, String)>) -> AnyView {
        choices.insert(0, (String::new(), self.form.language.say(nothing)));
        let control = view! { <select>{options(choices, &self.value)}</select> };
        self.wrap(control.into_any())
    }

    fn wrap(self, control: AnyView) -> AnyView {
        let Self { form: Form { language, problem }, name, label, .. } = self;
        let error = problem.filter(|problem| problem.field.as_deref() == Some(self.error_field));
        let hint = language.try_say(&format!("{label}-hint"));
        let help_id = format!("{name}-help");
        let control = control.add_any_attr(view! {
            <{..}
                id=name
                name=name
                aria-invalid=error.map(|_| "true")
                aria-describedby=help_id.clone()
                autofocus=error.is_some() || self.is_focused
            />
        });
        view! {
            <div class="field">
                <label for=name>{language.say(label)}</label>
                <div class="control">
                    {self.prefix.map(|prefix| view! { <span class="prefix">{prefix}</span> })}
                    {control}
                    {self.unit.map(|unit| view! { <span class="unit">{unit}</span> })}
                </div>
                <div id=help_id>
                    {error.map(|problem| view! { <p class="error">{problem.detail.clone()}</p> })}
                    {hint.map(|hint| view! { <p class="hint">{hint}</p> })}
                </div>
            </div>
        }
        .into_any()
    }
}

pub fn options(choices: Vec<(String, String)>, chosen: &str) -> AnyView {
    let option = |(value, text): (String, String)| {
        let is_chosen = value == chosen;
        view! { <option value=value selected=is_chosen>{text}</option> }
    };
    choices.into_iter().map(option).collect_view().into_any()
}
