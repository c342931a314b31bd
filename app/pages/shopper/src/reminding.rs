//! "Remind me" and the calendar file, under a drop or a sale that has not opened.

use axum::http::HeaderMap;
use dibs_domain::{
    account::{AccountKind, Shopper},
    id::{AccountId, Campaign},
    refusal::Code,
};
use dibs_engine::{Error, Result, identity::accounts, notify::mail, reminders};
use dibs_web::{AtCampaign, FormBody, QueryParams, RequestContext, campaign_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    browser::{PageCookie, with_flag},
    codes::{prompt::FOR_REMINDER, requirement::account_link},
    kit::{
        code_form::{Accepts, remindable},
        form::hidden,
        icons::Icon,
        links,
    },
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
    fn way_back(&self, of: Campaign) -> String {
        links::local(&self.next).map_or_else(|| campaign_path(of), str::to_owned)
    }
}

pub(super) async fn set_or_cancel(
    cx: RequestContext,
    AtCampaign(of): AtCampaign,
    FormBody(asked): FormBody<Asked>,
) -> PageResult {
    let back = asked.way_back(of);
    match (cx.maybe_shopper()?, asked.remind) {
        (Some(Shopper { account, kind: AccountKind::Full }), true) => set(&cx, account, of).await?,
        (Some(shopper), false) => {
            reminders::cancel(&cx.engine().reminders, shopper.account, of).await?
        }
        (_, true) if remindable(&cx, Accepts::Either).is_some() => {
            return links::go(&format!("{}#reminder", with_flag(&back, FOR_REMINDER)));
        }
        (_, true) => {
            let path = reminder_path(of);
            let sign_in = links::sign_in(&links::with_query(&path, &[("next", &back)]));
            return WISH_COOKIE.set(&cx, &path, &of.id().to_string(), links::go(&sign_in));
        }
        (None, false) => return links::go(&links::sign_in(&back)),
    }
    links::go(&back)
}

/// Sets the reminder that a visitor asked for before signing in, and returns to the page.
pub(super) async fn finish(
    cx: RequestContext,
    AtCampaign(of): AtCampaign,
    QueryParams(asked): QueryParams<Asked>,
    headers: HeaderMap,
) -> PageResult {
    let has_asked = WISH_COOKIE.read(&headers).is_some_and(|wish| wish == of.id().to_string());
    let (caller, back) = (full_account(&cx)?, asked.way_back(of));
    let Some(account) = caller.filter(|_| has_asked) else { return links::go(&back) };
    set(&cx, account, of).await?;
    WISH_COOKIE.remove(&cx, &reminder_path(of), links::go(&back))
}

/// Returns the caller's account, unless it is a guest's or a customer's, which has no address.
fn full_account(cx: &RequestContext) -> Result<Option<AccountId>> {
    Ok(cx.maybe_shopper()?.and_then(|shopper| shopper.require_full().ok()))
}

/// Sets a reminder. One that is too late is no error, since the page then shows that it has opened.
pub(super) async fn set(cx: &RequestContext, account: AccountId, of: Campaign) -> Result<()> {
    match reminders::set_before_verifying(&cx.engine().reminders, account, of, cx.language.0).await
    {
        Err(error) if matches!(error.code(), Some(Code::Conflict | Code::Closed)) => Ok(()),
        outcome => outcome,
    }
}

fn reminder_path(of: Campaign) -> String {
    format!("{}/reminder", campaign_path(of))
}

pub(super) async fn calendar(cx: RequestContext, AtCampaign(of): AtCampaign) -> PageResult {
    Ok(cx.calendar(of).await?)
}

#[derive(Clone, Copy)]
pub(super) enum Reminder {
    Off,
    ByMail,
    ByText,
    /// It is set, but the account has no verified address or number to send it to yet.
    Unverified,
    /// MySQL is unavailable. The rest of the page still renders.
    Unknown,
}

impl Reminder {
    pub async fn of(cx: &RequestContext, of: Campaign) -> Result<Self> {
        let lookup = async {
            let Some(id) = full_account(cx)? else { return Ok(Self::Off) };
            let account = accounts::get(&cx.engine().identity, id).await?;
            Ok(match reminders::is_set(&cx.engine().reminders, id, of).await? {
                true if reminders::is_texted(&cx.engine().reminders, &account) => Self::ByText,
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

    pub fn view(self, cx: &RequestContext, of: Campaign) -> AnyView {
        let language = cx.language;
        let (button, notice) = match self {
            Self::Off => (Some(("true", "remind")), None),
            Self::ByMail | Self::ByText | Self::Unverified => {
                (Some(("false", "remind-cancel")), Some(self.notice(cx)))
            }
            Self::Unknown => (None, None),
        };
        let button = button.map(|(value, key)| {
            view! { <button class="button" name="remind" value=value>{Icon::Mail.view()}{language.say(key)}</button> }
        });
        view! {
            <form class="actions reminder" method="post" action=reminder_path(of)>
                {notice}
                {hidden(&[("next", cx.uri.path())])}
                {button}
                <a class="button" href=format!("{}/calendar.ics", campaign_path(of))>{Icon::Clock.view()}{language.say("add-to-calendar")}</a>
            </form>
        }
        .into_any()
    }

    /// Says whether a reminder that is set will arrive.
    fn notice(self, cx: &RequestContext) -> AnyView {
        let say = |key| cx.language.say(key);
        let (tone, text) = match self {
            Self::ByText => ("good", say("remind-set-text").into_any()),
            _ if !mail::is_set_up(&cx.engine().notify) => {
                ("warning", say("shopper-remind-no-mail").into_any())
            }
            Self::Unverified => (
                "warning",
                view! { <a href=account_link(cx)>{say("remind-verify")}</a> }.into_any(),
            ),
            _ => ("good", say("remind-set").into_any()),
        };
        view! { <p class=format!("notice small {tone}") role="status">{text}</p> }.into_any()
    }
}
