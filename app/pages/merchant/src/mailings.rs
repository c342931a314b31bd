//! What became of the mail and texts about a list, a coupon or a sale: a card for its page, and a
//! page of the messages that were not sent.

use dibs_domain::id::MailingId;
use dibs_engine::{
    notify::{
        mail,
        messages::{Counts, Unsent},
    },
    reports::mailings::{self, Mailing},
    shops::ManagerAuth,
};
use dibs_web::{Item, ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

/// Renders a mailing's counts, unless it has had no message. `action` goes below them.
pub fn card(
    cx: &RequestContext,
    auth: &ManagerAuth,
    mailing: &Mailing,
    action: AnyView,
) -> AnyView {
    let (language, Some(counts)) = (cx.language, mailing.counts) else { return ().into_any() };
    let (Mailing { channels, paused, .. }, is_waiting) = (mailing, counts.waiting > 0);
    let about_mail = match (mail::is_set_up(&cx.engine().notify), paused.mail) {
        _ if !channels.mail => None,
        (false, _) => Some(("warning", "mail-not-set-up")),
        (true, true) => Some(("warning", "mailing-paused")),
        (true, false) => is_waiting.then_some(("info", "mail-queued")),
    };
    let about_texts = match paused.texts {
        true => Some(("warning", "texts-paused")),
        false => (channels.texts && is_waiting).then_some(("info", "texts-queued")),
    };
    let notes = match auth.shop().is_test {
        true => vec![("info", "test-messages-not-sent")],
        false => Vec::from_iter(about_mail.into_iter().chain(about_texts)),
    };
    let href = format!("{}/mailings/{}", links::shop(auth.shop().id), mailing.id);
    let link = || view! { <a href=href>{language.say("mailing-unsent")}</a> };
    view! {
        <section class="card stack">
            <div class="heading">
                <h2>{language.say("mailing")}</h2>
                {(counts.refused + counts.skipped > 0).then(link)}
            </div>
            {figures(cx, auth, counts)}
            {notes.into_iter().map(|(tone, key)| view! { <p class=format!("notice small {tone}")>{language.say(key)}</p> }).collect_view()}
            {action}
        </section>
    }
    .into_any()
}

fn figures(cx: &RequestContext, auth: &ManagerAuth, counts: Counts) -> AnyView {
    let always = [
        match auth.shop().is_test {
            true => ("mailing-shown", counts.shown),
            false => ("mailing-sent", counts.sent),
        },
        ("mailing-waiting", counts.waiting),
        ("mailing-refused", counts.refused),
    ];
    let rare = [("mailing-skipped", counts.skipped), ("mailing-stopped", counts.stopped)];
    let shown = always.into_iter().chain(rare.into_iter().filter(|(_, count)| *count > 0));
    parts::figures(cx.language, &Vec::from_iter(shown))
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<MailingId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, reports) = (cx.language, &cx.engine().reports);
    let mailing = mailings::get(reports, &auth, id).await?;
    let unsent = mailings::unsent(reports, &auth, id, place.page(100)?).await?;
    Ok(Frame::staff(&cx, &auth, Section::Offers, language.say("mailing-unsent")).render(|| {
        let row = |Unsent { recipient, username, cause, reply, .. }| {
            let name = language.holder(&recipient, username.as_deref());
            let why = view! {
                {language.say(&format!("unsent-{}", <&str>::from(cause)))}
                <p class="hint">{reply}</p>
            };
            vec![name.into_any(), why.into_any()]
        };
        let back = paths::offer(auth.shop().id, mailing.about, id.0);
        let headings = ["column-recipient", "column-reason"];
        view! {
            {Heading::new(language.say("mailing-unsent")).back(back, mailing.name).view()}
            {figures(&cx, &auth, mailing.counts.unwrap_or_default())}
            {parts::listing(&cx, "mailing-unsent", &headings, unsent.map(row), &[])}
        }
        .into_any()
    }))
}
