//! "Remind me" and the calendar file, under a drop or a sale that has not opened.

use dibs_domain::{id::Campaign, refusal::Code};
use dibs_engine::{Result, notify::mail, reminders};
use dibs_web::{AtCampaign, FormBody, RequestContext, campaign_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{form::hidden, links},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    remind: bool,
    next: String,
}

pub(super) async fn set_or_cancel(
    cx: RequestContext,
    AtCampaign(of): AtCampaign,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let back = links::local(&posted.next).map_or_else(|| campaign_path(of), str::to_owned);
    let Some(account) = cx.maybe_account_id()? else { return links::go(&links::sign_in(&back)) };
    match posted.remind {
        true => reminders::set(&cx.engine().reminders, account, of, cx.language.0).await?,
        false => reminders::cancel(&cx.engine().reminders, account, of).await?,
    }
    links::go(&back)
}

pub(super) async fn calendar(cx: RequestContext, AtCampaign(of): AtCampaign) -> PageResult {
    Ok(cx.calendar(of).await?)
}

#[derive(Clone, Copy)]
pub(super) enum Reminder {
    SignedOut,
    Unverified,
    Off,
    On,
    /// MySQL is unavailable. The rest of the page still renders.
    Unknown,
}

impl Reminder {
    pub async fn of(cx: &RequestContext, of: Campaign) -> Result<Self> {
        let lookup = async {
            let account = cx.account().await?;
            Ok(match reminders::is_set(&cx.engine().reminders, account.id, of).await? {
                true => Self::On,
                false if account.is_email_verified => Self::Off,
                false => Self::Unverified,
            })
        };
        Box::pin(lookup).await.or_else(|error: dibs_engine::Error| match error.code() {
            Some(Code::Unauthenticated) => Ok(Self::SignedOut),
            Some(Code::Busy) => Ok(Self::Unknown),
            _ => Err(error),
        })
    }

    pub fn view(self, cx: &RequestContext, of: Campaign) -> AnyView {
        let (language, path, here) = (cx.language, campaign_path(of), cx.uri.path());
        let link = |href: String, key| {
            view! { <a class="button" href=href>{language.say(key)}</a> }.into_any()
        };
        let button = |value: &'static str, key| {
            view! { <button class="button" name="remind" value=value>{language.say(key)}</button> }
                .into_any()
        };
        let control = match self {
            Self::SignedOut => Some(link(links::sign_in(here), "remind")),
            Self::Unverified => Some(link("/account".into(), "remind-verify")),
            Self::Off => Some(button("true", "remind")),
            Self::On => Some(button("false", "remind-cancel")),
            Self::Unknown => None,
        };
        let notice_key =
            if mail::is_set_up(&cx.engine().notify) { "remind-set" } else { "mail-not-set-up" };
        view! {
            <form class="actions reminder" method="post" action=format!("{path}/reminder")>
                {matches!(self, Self::On).then(|| view! { <p class="notice good small" role="status">{language.say(notice_key)}</p> })}
                {hidden(&[("next", here)])}
                {control}
                {link(format!("{path}/calendar.ics"), "add-to-calendar")}
            </form>
        }
        .into_any()
    }
}
