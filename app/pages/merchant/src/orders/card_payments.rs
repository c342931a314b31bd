//! What the page of one order shows of its card payments, and the remedies for a failed refund.

use dibs_engine::goods::{
    orders::OrderDetails,
    payments::{Payment, State},
};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::{form::hidden, parts};

/// Renders a card for each payment. Its buttons post to `action`.
pub fn view(
    language: Language,
    placed: &OrderDetails,
    payments: &[Payment],
    action: &str,
) -> AnyView {
    payments.iter().map(|it| card(language, placed, it, action)).collect_view().into_any()
}

fn card(language: Language, placed: &OrderDetails, payment: &Payment, action: &str) -> AnyView {
    let has_failed = payment.is_owed();
    let blocker = payment.dispute.filter(|_| payment.state == State::RefundFailed && !has_failed);
    let word = |group: &str, name: &str| language.say(&format!("card-{group}-{name}"));
    let says =
        |words: &String| language.fill("card-stripe-said", &[("words", words.as_str().into())]);
    let notices = [
        ("notice warning", payment.is_test.then(|| language.say("paying-test-note"))),
        ("notice bad", has_failed.then(|| language.say("card-refund-failed"))),
        ("hint", payment.refusal.as_ref().map(says)),
        ("notice warning", payment.dispute.map(|dispute| word("dispute", dispute.into()))),
        ("notice info", blocker.map(|dispute| word("refund-blocked", dispute.into()))),
    ];
    let mut facts = vec![
        ("card-status", Some(word("state", payment.state.into()))),
        ("card-cause", payment.refund_cause.map(|cause| word("cause", cause.into()))),
    ];
    let own_facts = language.payment_facts(placed, payment).into_iter();
    facts.extend(own_facts.filter(|(key, _)| !["paying-for", "paying-to"].contains(key)));
    let remedies = || {
        view! {
            <div class="actions">
                <form method="post" action=action.to_owned()>
                    {hidden(&[("command", "refund-retry")])}
                    <button class="button small">{language.say("refund-retry")}</button>
                </form>
                {parts::confirmed(language, "refund-by-hand", action.to_owned(), &[("command", "refund-by-hand")])}
            </div>
        }
    };
    let notice = |(class, text): (&'static str, Option<String>)| {
        text.map(|text| view! { <p class=class>{text}</p> })
    };
    view! {
        <section class="card stack payment">
            <h2>{language.say("card-payment")}</h2>
            {notices.into_iter().filter_map(notice).collect_view()}
            {parts::pairs(language, facts)}
            {has_failed.then(remedies)}
        </section>
    }
    .into_any()
}
