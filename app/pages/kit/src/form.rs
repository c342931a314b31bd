//! A form's parts other than its fields: the error, folds, the button and hidden values.

use dibs_engine::versions;
use dibs_web::{Language, Problem};
use leptos::prelude::*;

pub use super::{
    choices::checkbox,
    field::{Field, options},
};

#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub language: Language,
    pub problem: Option<&'a Problem>,
}

impl Form<'_> {
    /// Renders the form's error, if any, for the top of the form.
    pub fn alert(self) -> AnyView {
        let alert = |problem: &Problem| {
            let text = match problem.field {
                Some(_) => self
                    .language
                    .fill("form-refused", &[("detail", problem.detail.as_str().into())]),
                None => problem.detail.clone(),
            };
            // An empty address is the page itself, which shows what is stored.
            let advice = self.is_conflict().then(|| {
                let compare = self.language.say("form-conflict-compare");
                view! { " "{self.language.say("form-conflict")}" "<a href="" target="_blank">{compare}</a> }
            });
            view! { <p class="notice bad" role="alert">{text}{advice}</p> }
        };
        self.problem.map(alert).into_any()
    }

    /// Renders fields that most people can leave alone, folded under the message `title`. They are
    /// unfolded if the refusal names one of `error_fields`, or something inside one.
    pub fn fold(self, title: &str, error_fields: &[&str], fields: impl IntoAny) -> AnyView {
        let refused = self.problem.and_then(|problem| problem.field.as_deref());
        let outer = refused.and_then(|field| field.split(['.', '[']).next());
        let is_open = refused.into_iter().chain(outer).any(|field| error_fields.contains(&field));
        let hint = self.language.try_say(&format!("{title}-hint"));
        view! {
            <details class="fold" open=is_open>
                <summary>{self.language.say(title)}{hint.map(|hint| view! { <span class="hint">{hint}</span> })}</summary>
                <div class="stack">{fields.into_any()}</div>
            </details>
        }
        .into_any()
    }

    pub fn submit(self, label: &str) -> AnyView {
        view! { <button class="button primary">{self.language.say(label)}</button> }.into_any()
    }

    /// Renders the hidden idempotency key, which makes a double click do one thing. The key that
    /// was `posted` is reused only if that post's outcome is unknown.
    pub fn once(self, posted: Option<&str>) -> AnyView {
        let kept =
            posted.filter(|_| self.problem.is_some_and(|problem| problem.status.is_server_error()));
        let key = kept.map_or_else(|| rand::random::<u128>().to_string(), str::to_owned);
        view! { <input type="hidden" name="once" value=key /> }.into_any()
    }

    /// Renders the hidden version of what the form edits. The one that was `posted` is kept until
    /// the person has been told of a conflict, after which they may save over the `current` one.
    pub fn version(self, posted: Option<&str>, current: &str) -> AnyView {
        hidden(&[(versions::FIELD, posted.filter(|_| !self.is_conflict()).unwrap_or(current))])
    }

    fn is_conflict(self) -> bool {
        self.problem.is_some_and(|problem| problem.field.as_deref() == Some(versions::FIELD))
    }
}

pub fn hidden(fields: &[(&'static str, &str)]) -> AnyView {
    let field = |(name, value): &(&'static str, &str)| view! { <input type="hidden" name=*name value=value.to_string() /> };
    fields.iter().map(field).collect_view().into_any()
}
