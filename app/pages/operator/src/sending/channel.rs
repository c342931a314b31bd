//! The page of one channel: mail or texts. The page for mail is also the set-up link's second step.

use dibs_domain::providers::{Channel, Fields};
use dibs_engine::{
    TestAnswer,
    notify::providers::{ChannelView, Source},
    ops::sending,
    versions,
};
use dibs_web::{FormBody, Language, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::{form, summary, testing};
use crate::{
    PageResult,
    kit::{
        form::Form,
        fresh_proof::{self, Asks},
        heading::Heading,
        layout::Frame,
        links,
        setup_steps::{self, Step},
    },
    paths::{SENDING, TEXTS},
};

const SAVED: &str = "sending-saved";
const REMOVED: &str = "sending-removed";

/// What a request has come to, for its page to show.
#[derive(Default)]
struct Outcome {
    /// The query of a GET, or the form of a POST.
    sent: Fields,
    is_change: bool,
    problem: Option<Problem>,
    answer: Option<TestAnswer>,
}

pub async fn show(cx: RequestContext, QueryParams(sent): QueryParams<Fields>) -> PageResult {
    page(&cx, &load(&cx).await?, Outcome { sent, ..Outcome::default() }).await
}

pub async fn run(cx: RequestContext, FormBody(sent): FormBody<Fields>) -> PageResult {
    let it = load(&cx).await?;
    let is_change = value(&sent, "command") != testing::COMMAND;
    let (answer, error) = if is_change {
        match Box::pin(change(&cx, &it, &sent)).await {
            Ok(done) => return links::go(&format!("{}?done={done}", cx.uri.path())),
            Err(error) => (None, Some(error)),
        }
    } else {
        let (ops, caller, text) = (&cx.engine().ops, cx.account_id()?, cx.test_message());
        let key = sent.get("once").map(String::as_str);
        match sending::test(ops, caller, it.channel, value(&sent, "to"), text, key).await {
            Ok(answer) => (Some(answer), None),
            Err(error) => (None, Some(error)),
        }
    };
    let problem = error.map(|error| cx.problem(&error));
    page(&cx, &it, Outcome { sent, is_change, problem, answer }).await
}

fn value<'a>(sent: &'a Fields, name: &str) -> &'a str {
    sent.get(name).map_or("", String::as_str)
}

/// Reads the channel that the path names, which only the operator may.
async fn load(cx: &RequestContext) -> dibs_engine::Result<ChannelView> {
    let channel = if cx.uri.path() == TEXTS { Channel::Texts } else { Channel::Mail };
    sending::get(&cx.engine().ops, cx.account_id()?, channel).await
}

/// Saves or removes the settings, and returns the name of the notice.
async fn change(
    cx: &RequestContext,
    it: &ChannelView,
    sent: &Fields,
) -> dibs_engine::Result<&'static str> {
    let confirmation = fresh_proof::confirm(cx, value(sent, "password")).await?;
    let (wanted, done) = match value(sent, "command") {
        "remove" => (None, REMOVED),
        _ => (Some((form::provider(it, sent.get("provider")), sent)), SAVED),
    };
    let version = sent.get(versions::FIELD).map(String::as_str);
    sending::change(&cx.engine().ops, &confirmation, it.channel, wanted, version).await?;
    Ok(done)
}

async fn page(cx: &RequestContext, it: &ChannelView, outcome: Outcome) -> PageResult {
    let Outcome { sent, is_change, problem, answer } = outcome;
    let (language, is_step) = (cx.language, cx.uri.path() == setup_steps::MAIL_PATH);
    let (asks, account) = (Asks::of(cx).await?, cx.account().await?);
    let own = if it.channel == Channel::Mail { account.email } else { account.phone };
    let to = sent.get("to").cloned().or(own).unwrap_or_default();
    let done = Some(value(&sent, "done")).filter(|done| match *done {
        SAVED => matches!(it.source, Source::Stored { .. }),
        REMOVED => matches!(it.source, Source::Nowhere),
        _ => is_step,
    });
    let title = language.say(&format!("sending-{}", it.channel.name()));
    let frame = Frame::new(cx, title.clone()).await?.with_notice(done).refused(problem.as_ref());
    Ok(frame.render(|| {
        let parts = Form { language, problem: problem.as_ref() };
        let lead = language.say(&format!("sending-{}-lead", it.channel.name()));
        let mut heading = Heading::new(title).lead(lead);
        if !is_step {
            heading = heading.back(SENDING.to_owned(), language.say("ops-tab-sending"));
        }
        let provider = form::provider(it, sent.get("provider"));
        view! {
            {is_step.then(|| setup_steps::view(language, Step::Mail))}
            {heading.view()}
            {parts.alert()}
            {summary::view(language, it)}
            {it.can_test.then(|| testing::view(parts, it.channel, &to, answer.as_ref()))}
            {is_step.then(|| next_step(language, it.can_test))}
            {form::view(cx, parts, it, provider, is_change.then_some(&sent), asks)}
        }
        .into_any()
    }))
}

fn next_step(language: Language, has_mail: bool) -> AnyView {
    let (class, label) =
        if has_mail { ("button primary", "setup-continue") } else { ("button", "setup-skip") };
    view! { <a class=class href={setup_steps::SHOP_PATH}>{language.say(label)}</a> }.into_any()
}
