//! What an entrant can do until the closing: see their size, change it, and withdraw.

use dibs_domain::refusal::Code;
use dibs_engine::draws::{self, OwnEntry, Prize};
use dibs_web::{AtClaimable, Language, RequestContext, claimable_path};
use leptos::prelude::*;

use crate::{
    PageResult,
    browser::{has_flag, with_flag},
    kit::{links, parts},
};

const WITHDRAWN: &str = "entry=withdrawn";
const TOO_LATE: &str = "entry=fixed";

pub(super) async fn withdraw(
    cx: RequestContext,
    AtClaimable(claimable): AtClaimable,
) -> PageResult {
    let shopper = cx.shopper_here().await?;
    let flag = match draws::withdraw(&cx.engine().draws, shopper, claimable).await {
        Ok(()) => WITHDRAWN,
        Err(error) if error.code() == Some(Code::Closed) => TOO_LATE,
        Err(error) => return Err(error.into()),
    };
    links::go(&with_flag(&claimable_path(claimable), flag))
}

/// Says what came of the withdrawal that led to this page, for as long as that is true.
pub(super) fn notice(cx: &RequestContext, mine: Option<&OwnEntry>) -> Option<AnyView> {
    let (class, key) = match mine {
        None if has_flag(&cx.uri, WITHDRAWN) => ("notice good before-entry", "entry-withdrawn"),
        Some(_) if has_flag(&cx.uri, TOO_LATE) => ("notice warning", "reason-entries_fixed"),
        _ => return None,
    };
    Some(view! { <p class=class role="status">{cx.language.say(key)}</p> }.into_any())
}

/// Names the size that an entry is for, if the product has sizes.
pub(super) fn size(language: Language, prize: &Prize, mine: &OwnEntry) -> Option<AnyView> {
    Some(your_size(language, prize.raffle.size(mine.claimable)?))
}

/// Renders what goes under the button. The island enters without a reload, so what is true only
/// after a press is there already, and the style sheet shows it then.
pub(super) fn controls(language: Language, prize: &Prize, mine: Option<&OwnEntry>) -> AnyView {
    let is_elsewhere = mine.is_some_and(|mine| mine.claimable != prize.claimable);
    let until_moved = mine.filter(|_| is_elsewhere).map(|mine| {
        view! { <div class="before-entry">{size(language, prize, mine)}</div> }
    });
    let this_size = prize.raffle.size(prize.claimable).map(|label| {
        view! {
            <div class=is_elsewhere.then_some("after-win")>
                {your_size(language, label)}
                <p class="hint">{language.say("entry-change-size")}</p>
            </div>
        }
    });
    let action = format!("{}/entries/mine", claimable_path(prize.claimable));
    let class = if mine.is_some() { "own-entry" } else { "own-entry after-win" };
    view! {
        <div class=class>
            {until_moved}
            {this_size}
            {parts::confirmed(language, "entry-withdraw", action, &[])}
        </div>
    }
    .into_any()
}

fn your_size(language: Language, label: &str) -> AnyView {
    let text = language.fill("entry-size", &[("size", label.into())]);
    view! { <p class="own-size">{text}</p> }.into_any()
}
