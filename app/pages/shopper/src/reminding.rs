//! "Remind me" and the calendar file, under a drop or a sale that has not opened.

use axum::http::{
    HeaderMap, HeaderValue,
    header::{COOKIE, SET_COOKIE},
};
use dibs_domain::{
    id::{AccountId, Campaign},
    refusal::Code,
};
use dibs_engine::{Error, Result, notify::mail, reminders};
use dibs_web::{AtCampaign, FormBody, QueryParams, RequestContext, campaign_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::hidden, icons::Icon, links},
};

/// The cookie that remembers a signed-out visitor's press while they sign in. Only a post from this
/// site sets it, so a link from elsewhere cannot ask for a reminder.
const WISH_COOKIE: &str = "dibs_reminder";
const WISH_SECONDS: u32 = 30 * 60;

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
    match (cx.maybe_account_id()?, asked.remind) {
        (Some(account), true) => set(&cx, account, of).await?,
        (Some(account), false) => reminders::cancel(&cx.engine().reminders, account, of).await?,
        (None, true) => {
            let finish = links::with_query(&reminder_path(of), &[("next", &back)]);
            return go_with_wish(&cx, &links::sign_in(&finish), of, WISH_SECONDS);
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
    let has_asked = has_wish(&headers, of);
    let Some(account) = cx.maybe_account_id()?.filter(|_| has_asked) else {
        return links::go(&asked.way_back(of));
    };
    set(&cx, account, of).await?;
    go_with_wish(&cx, &asked.way_back(of), of, 0)
}

/// Sets a reminder. One that is too late is no error, since the page then shows that it has opened.
async fn set(cx: &RequestContext, account: AccountId, of: Campaign) -> Result<()> {
    match reminders::set_before_verifying(&cx.engine().reminders, account, of, cx.language.0).await
    {
        Err(error) if matches!(error.code(), Some(Code::Conflict | Code::Closed)) => Ok(()),
        outcome => outcome,
    }
}

fn has_wish(headers: &HeaderMap, of: Campaign) -> bool {
    let wish = format!("{WISH_COOKIE}={}", of.id());
    let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(';')).any(|cookie| cookie.trim() == wish)
}

/// Redirects to `path`, and keeps the wish's cookie for this many seconds.
fn go_with_wish(cx: &RequestContext, path: &str, of: Campaign, seconds: u32) -> PageResult {
    let (scope, secure) = (reminder_path(of), if cx.site.is_https() { "; Secure" } else { "" });
    let cookie = format!(
        "{WISH_COOKIE}={}; Path={scope}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}",
        of.id()
    );
    let mut response = links::go(path)?;
    response
        .headers_mut()
        .append(SET_COOKIE, HeaderValue::try_from(cookie).map_err(Error::failed)?);
    Ok(response)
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
    On,
    /// It is set, but the account has no verified address to send it to yet.
    Unverified,
    /// MySQL is unavailable. The rest of the page still renders.
    Unknown,
}

impl Reminder {
    pub async fn of(cx: &RequestContext, of: Campaign) -> Result<Self> {
        let lookup = async {
            let account = cx.account().await?;
            Ok(match reminders::is_set(&cx.engine().reminders, account.id, of).await? {
                true if account.is_email_verified => Self::On,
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
            Self::On | Self::Unverified => {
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
            _ if !mail::is_set_up(&cx.engine().notify) => {
                ("warning", say("shopper-remind-no-mail").into_any())
            }
            Self::Unverified => {
                ("warning", view! { <a href="/account">{say("remind-verify")}</a> }.into_any())
            }
            _ => ("good", say("remind-set").into_any()),
        };
        view! { <p class=format!("notice small {tone}") role="status">{text}</p> }.into_any()
    }
}
