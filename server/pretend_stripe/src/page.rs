//! The page on which a buyer pretends to pay. It asks for no card, and says that no money moves.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, State},
    http::StatusCode,
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use html_escape::encode_safe;

use crate::{ledger::Session, state::Shared};

pub const PATH: &str = "/pretend-payment";
/// It has no `form-action`, which would also bind the redirect back to the shop.
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'";
const NO_DECIMALS: &str = "bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf";

struct Words {
    language: &'static str,
    title: &'static str,
    notice: &'static str,
    pay: &'static str,
    expired: &'static str,
    back: &'static str,
}

const ENGLISH: Words = Words {
    language: "en",
    title: "Pretend payment",
    notice: "This page is not Stripe’s. It takes no card, and no money moves.",
    pay: "Pretend to pay",
    expired: "This payment page has expired.",
    back: "Back to the shop",
};
const CHINESE: Words = Words {
    language: "zh-CN",
    title: "模拟支付",
    notice: "这不是 Stripe 的支付页面，无需银行卡，也不会实际扣款。",
    pay: "模拟付款",
    expired: "支付页面已过期。",
    back: "返回店铺",
};

pub fn routes(shared: Arc<Shared>) -> Router {
    let style = async || ([("content-type", "text/css")], include_str!("page.css"));
    Router::new()
        .route(&format!("{PATH}.css"), get(style))
        .route(&format!("{PATH}/{{id}}"), get(show).post(pay))
        .with_state(shared)
}

async fn show(State(shared): State<Arc<Shared>>, Path(id): Path<String>) -> Response {
    let mut state = shared.lock();
    let Ok((account, index)) = state.find_session(&id) else {
        return (StatusCode::NOT_FOUND, ENGLISH.expired).into_response();
    };
    let session = &account.sessions[index];
    if session.payment.is_some() {
        return Redirect::to(&session.return_url()).into_response();
    }
    let headers = [("content-security-policy", POLICY), ("cache-control", "no-store")];
    (headers, Html(render(session))).into_response()
}

/// Takes the payment. A page that is no longer open takes none, and is shown as it now is.
async fn pay(State(shared): State<Arc<Shared>>, Path(id): Path<String>) -> Response {
    // Anyone can post here, so the accounts are saved only if there is something to pay.
    let is_open = shared
        .lock()
        .find_session(&id)
        .is_ok_and(|(account, index)| account.sessions[index].status() == "open");
    if is_open {
        _ = shared.change_session(&id, |account, index| account.pay(index));
    }
    show(State(shared), Path(id)).await
}

fn render(session: &Session) -> String {
    let Words { language, title, notice, pay, expired, back } =
        if session.locale.as_deref() == Some("zh") { CHINESE } else { ENGLISH };
    let amount = match NO_DECIMALS.contains(&session.currency) {
        true => session.amount.to_string(),
        false => format!("{}.{:02}", session.amount / 100, session.amount % 100),
    };
    let currency = session.currency.to_uppercase();
    let (name, currency) = (encode_safe(&session.name), encode_safe(&currency));
    let action = match session.is_expired {
        true => format!("<p>{expired}</p>"),
        false => format!(r#"<form method="post"><button>{pay}</button></form>"#),
    };
    let link = |url: &str| format!(r#"<a href="{}">{back}</a>"#, encode_safe(url));
    let link = session.cancel_url.as_deref().map(link).unwrap_or_default();
    format!(
        r#"<!DOCTYPE html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><link rel="stylesheet" href="{PATH}.css">
<main><h1>{title}</h1><p class="notice">{notice}</p>
<p>{name}</p><p class="amount">{amount} {currency}</p>{action}{link}</main></html>"#
    )
}
