//! The steps that the set-up link leads through. Each is a page of another audience's crate.

use dibs_web::Language;
use leptos::prelude::*;

pub const MAIL_PATH: &str = "/operator/setup/mail";
/// The page that opens a shop, with the query that makes it the last step.
pub const SHOP_PATH: &str = "/shops/new?setup";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Account,
    Mail,
    Shop,
}

/// Renders the list of steps, with the current one marked.
pub fn view(language: Language, current: Step) -> AnyView {
    let steps = [
        (Step::Account, "setup-step-account"),
        (Step::Mail, "setup-step-mail"),
        (Step::Shop, "setup-step-shop"),
    ];
    let item = |(step, label): (Step, &str)| {
        let marker = (step == current).then_some("step");
        view! { <li aria-current=marker>{language.say(label)}</li> }.into_any()
    };
    view! { <ol class="setup-steps" aria-label=language.say("setup-steps")>{steps.into_iter().map(item).collect_view()}</ol> }
        .into_any()
}
