//! The pages that lead a buyer to the payment page and back. Both wait and reload by themselves.

use std::time::Duration;

use axum::http::{HeaderValue, header::REFRESH};
use dibs_domain::{
    id::OrderId,
    refusal::{Code, Reason, Refusal},
};
use dibs_engine::{
    Error,
    goods::{
        orders::{self, OrderDetails},
        payments::{self, Progress, RETURN_PATH},
    },
};
use dibs_web::{PathParams, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::Form, layout::Frame, links},
};

/// How long a request waits before it answers with a page that says so.
const PATIENCE: Duration = Duration::from_secs(3);
const RELOAD_SECONDS: u32 = 2;
/// Someone who has come back without paying is led on to their order after this many reloads.
const MAX_RELOADS: u32 = 30;

/// Takes a press of Pay, and each reload while its page is being made.
pub(super) async fn pay(cx: RequestContext, PathParams(id): PathParams<OrderId>) -> PageResult {
    let placed = orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?;
    let here = format!("/orders/{id}/pay");
    let error = match cx.start_payment(&placed, PATIENCE).await {
        // The content security policy lets no form be redirected to another site, and a shop may
        // have the page on a domain of its own. A page that refreshes to it is not a redirect.
        Ok(Progress::Open(url)) => return waiting(&cx, &placed, "paying-leaving", (0, url)).await,
        Ok(Progress::Confirming) => return links::go(&format!("/orders/{id}{RETURN_PATH}")),
        Ok(Progress::Starting) => Code::Busy.into(),
        Err(error) => error,
    };
    if error.code() == Some(Code::Busy) {
        return waiting(&cx, &placed, "paying-starting", (RELOAD_SECONDS, here)).await;
    }
    let problem = cx.problem(&error);
    let is_paid = matches!(error, Error::Refused(Refusal { reason: Some(Reason::OrderPaid), .. }));
    // The order's page asks for a missing address, and has the receipt of an order that is paid.
    if problem.field.is_some() || is_paid {
        return links::go(&format!("/orders/{id}"));
    }
    let (language, title) = (cx.language, cx.language.say("paying-not-possible"));
    let frame = Frame::new(&cx, title.clone()).await?.branded(&placed.shop);
    Ok(frame.refused(Some(&problem)).render(|| {
        view! {
            <section class="card stack">
                <h1>{title}</h1>
                {Form { language, problem: Some(&problem) }.alert()}
                <a class="button" href=format!("/orders/{id}")>{language.say("paying-back")}</a>
            </section>
        }
        .into_any()
    }))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Returned {
    reloads: u32,
}

/// Takes a buyer back from the payment page. Coming here proves nothing, so it waits for the answer.
pub(super) async fn come_back(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    QueryParams(Returned { reloads }): QueryParams<Returned>,
) -> PageResult {
    let placed = orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?;
    match payments::confirm(&cx.engine().payments, &placed, reloads == 0, PATIENCE).await {
        Err(error) if error.code() != Some(Code::Busy) => Err(error.into()),
        Ok(false) | Err(_) if reloads < MAX_RELOADS => {
            let next = format!("/orders/{id}{RETURN_PATH}?reloads={}", reloads + 1);
            waiting(&cx, &placed, "paying-confirming", (RELOAD_SECONDS, next)).await
        }
        _ => links::go(&format!("/orders/{id}?done=card-paid")),
    }
}

/// Renders the message `key` with its lead and its link, and goes on to `url` after `seconds`.
async fn waiting(
    cx: &RequestContext,
    placed: &OrderDetails,
    key: &str,
    (seconds, url): (u32, String),
) -> PageResult {
    let refresh = HeaderValue::try_from(format!("{seconds}; url={url}")).map_err(Error::failed)?;
    let (language, title) = (cx.language, cx.language.say(key));
    let frame = Frame::new(cx, title.clone()).await?.branded(&placed.shop);
    let mut page = frame.render(|| {
        view! {
            <section class="card stack">
                <h1>{title}</h1>
                <p role="status">{language.say(&format!("{key}-lead"))}</p>
                <a class="button primary big" href=url>{language.say(&format!("{key}-link"))}</a>
                <a href=format!("/orders/{}", placed.order.id)>{language.say("paying-back")}</a>
            </section>
        }
        .into_any()
    });
    page.headers_mut().insert(REFRESH, refresh);
    Ok(page)
}
