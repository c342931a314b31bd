//! "Remind me" and the calendar file, under a drop or a sale that has not opened, and "Tell me if
//! one comes back", under one that is sold out.

use axum::http::HeaderMap;
use dibs_domain::{
    account::{AccountKind, Shopper},
    id::AccountId,
    refusal::Code,
    shop::Shop,
};
use dibs_engine::{Error, Result, identity::accounts, notify::mail};
use dibs_web::{AtCampaign, FormBody, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    browser::{PageCookie, with_flag},
    codes::requirement::account_link,
    kit::{
        code_form::{Accepts, remindable},
        form::hidden,
        icons::Icon,
        links,
    },
    wish::Wish,
};

/// The cookie that remembers a visitor's press while they sign in, on a site that can deliver no
/// code. Only a post from this site sets it, so a link from elsewhere cannot ask for a reminder.
const WISH_COOKIE: PageCookie = PageCookie { name: "dibs_reminder", seconds: 30 * 60 };

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    remind: bool,
    next: String,
}

impl Asked {
    fn way_back(&self, wish: Wish) -> String {
        links::local(&self.next).map_or_else(|| wish.page(), str::to_owned)
    }
}

pub(super) async fn set_or_cancel(
    cx: RequestContext,
    wish: Wish,
    FormBody(asked): FormBody<Asked>,
) -> PageResult {
    let back = asked.way_back(wish);
    match (cx.maybe_shopper()?, asked.remind) {
        (Some(Shopper { account, kind: AccountKind::Full }), true) => {
            wish.set(&cx, account).await?
        }
        (Some(shopper), false) => wish.cancel(&cx, shopper.account).await?,
        (_, true) if remindable(&cx, Accepts::Either, wish.text_kind()).is_some() => {
            return links::go(&format!("{}#reminder", with_flag(&back, wish.flag())));
        }
        (_, true) => {
            let path = wish.path();
            let sign_in = links::sign_in(&links::with_query(&path, &[("next", &back)]));
            return WISH_COOKIE.set(&cx, &path, &wish.id().to_string(), links::go(&sign_in));
        }
        (None, false) => return links::go(&links::sign_in(&back)),
    }
    links::go(&back)
}

/// Sets the reminder that a visitor asked for before signing in, and returns to the page.
pub(super) async fn finish(
    cx: RequestContext,
    wish: Wish,
    QueryParams(asked): QueryParams<Asked>,
    headers: HeaderMap,
) -> PageResult {
    let has_asked = WISH_COOKIE.read(&headers).is_some_and(|id| id == wish.id().to_string());
    let (caller, back) = (full_account(&cx)?, asked.way_back(wish));
    let Some(account) = caller.filter(|_| has_asked) else { return links::go(&back) };
    wish.set(&cx, account).await?;
    WISH_COOKIE.remove(&cx, &wish.path(), links::go(&back))
}

/// Returns the caller's account, unless it is a guest's or a customer's, which has no address.
fn full_account(cx: &RequestContext) -> Result<Option<AccountId>> {
    Ok(cx.maybe_shopper()?.and_then(|shopper| shopper.require_full().ok()))
}

pub(super) async fn calendar(cx: RequestContext, AtCampaign(of): AtCampaign) -> PageResult {
    Ok(cx.calendar(of).await?)
}

#[derive(Clone, Copy)]
pub(super) enum Reminder {
    Off,
    ByMail,
    ByText,
    /// It is set in a test shop, which sends nothing.
    InTestShop,
    /// It is set, but the account has no verified address or number to send it to yet.
    Unverified,
    /// MySQL is unavailable. The rest of the page still renders.
    Unknown,
}

impl Reminder {
    pub async fn of(cx: &RequestContext, shop: &Shop, wish: Wish) -> Result<Self> {
        let lookup = async {
            let Some(id) = full_account(cx)? else { return Ok(Self::Off) };
            let account = accounts::get(&cx.engine().identity, id).await?;
            Ok(match wish.is_set(cx, id).await? {
                true if shop.is_test => Self::InTestShop,
                true if wish.is_texted(cx, shop, &account) => Self::ByText,
                true if account.is_email_verified => Self::ByMail,
                true => Self::Unverified,
                false => Self::Off,
            })
        };
        Box::pin(lookup).await.or_else(|error: Error| match error.code() {
            Some(Code::Unauthenticated) => Ok(Self::Off),
            Some(Code::Busy) => Ok(Self::Unknown),
            _ => Err(error),
        })
    }

    pub fn view(self, cx: &RequestContext, wish: Wish) -> AnyView {
        let (button, notice) = match self {
            Self::Off => (Some(("true", "")), None),
            Self::ByMail | Self::ByText | Self::InTestShop | Self::Unverified => {
                (Some(("false", "-cancel")), Some(self.notice(cx, wish)))
            }
            Self::Unknown => (None, None),
        };
        let button = button.map(|(value, suffix)| {
            view! { <button class="button" name="remind" value=value>{Icon::Mail.view()}{wish.say(cx, suffix)}</button> }
        });
        let is_opening = matches!(wish, Wish::Opening(_));
        let calendar = is_opening.then(|| {
            view! { <a class="button" href=format!("{}/calendar.ics", wish.page())>{Icon::Clock.view()}{cx.language.say("add-to-calendar")}</a> }
        });
        let class = if is_opening { "actions reminder" } else { "actions stock-alert" };
        view! {
            <form class=class method="post" action=wish.path()>
                {notice}
                {hidden(&[("next", cx.uri.path())])}
                {button}
                {calendar}
            </form>
        }
        .into_any()
    }

    /// Says whether a reminder that is set will arrive.
    fn notice(self, cx: &RequestContext, wish: Wish) -> AnyView {
        let say = |suffix| wish.say(cx, suffix);
        let (tone, text) = match self {
            Self::ByText => ("good", say("-set-text").into_any()),
            Self::InTestShop => ("info", say("-set-test").into_any()),
            _ if !mail::is_set_up(&cx.engine().notify) => ("warning", say("-no-mail").into_any()),
            Self::Unverified => {
                ("warning", view! { <a href=account_link(cx)>{say("-verify")}</a> }.into_any())
            }
            _ => ("good", say("-set").into_any()),
        };
        view! { <p class=format!("notice small {tone}") role="status">{text}</p> }.into_any()
    }
}
