//! The limits on how many texts go out, which bound what a mistake or SMS pumping can cost. The
//! counts are in MySQL, so all nodes share them.

use std::collections::HashMap;

use dibs_domain::{
    id::ShopId,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::{Result, db::Tx};
use jiff::Timestamp;

use super::counts::{self, Counter, Scope};
use crate::notify::context::NotifyContext;

/// The most codes an hour to numbers that differ only in their last three digits. A pump works
/// through a range of numbers, whereas a crowd's are scattered.
const MAX_CODES_A_PREFIX: u32 = 100;

/// How much of a daily cap may be used up before a text is held back, in percent. What is left
/// above one share is kept for the more urgent texts.
#[derive(Clone, Copy)]
pub(super) enum Share {
    /// Lists, and the results of entrants who did not win.
    Bulk = 60,
    /// Reminders, and the results of winners.
    Awaited = 80,
    Codes = 100,
}

impl Share {
    pub(super) fn of(self, cap: u32) -> u32 {
        (u64::from(cap) * self as u64 / 100) as u32
    }
}

/// Returns the most coupons that one shop can text in a day.
pub fn coupons_a_day(cx: &NotifyContext) -> u32 {
    Share::Bulk.of(cx.sms.limits.shop_daily_cap.min(cx.sms.limits.daily_cap))
}

/// Counts sign-in codes towards the daily caps and the limits by prefix, and answers each in order.
/// A code is given as its number and the shop in whose name it is asked for. One that is refused,
/// as `rate_limited` at the field `to`, is not counted.
///
/// Call it in the transaction that queues the texts, only for codes that will be sent, and after
/// the other locks: it takes one that all texts share, until the commit.
pub async fn admit_codes(
    cx: &NotifyContext,
    tx: &mut Tx,
    codes: &[(&str, Option<ShopId>)],
) -> Result<Vec<Result<(), Refusal>>> {
    if codes.is_empty() {
        return Ok(Vec::new());
    }
    let now = cx.infra.now();
    let counters = Vec::from_iter(codes.iter().map(|&(number, shop)| {
        let [site, shop] = daily_counters(shop, now);
        [site, shop, Counter::of_prefix(number, now)]
    }));
    let mut used = counts::lock(tx, counters.as_flattened()).await?;
    let (mut answers, mut added) = (Vec::new(), Vec::new());
    for own in &counters {
        let taken = take(cx, &mut used, own, Share::Codes);
        if taken.is_ok() {
            added.extend_from_slice(own);
            added.push(Counter::new(Scope::Codes, 0, now));
        }
        answers.push(taken.map_err(|full| refusal(full, now)));
    }
    counts::add(tx, &added);
    Ok(answers)
}

/// Notes that this many texted codes were typed in correctly. A pump's codes never are, so the
/// operator is alerted when these are few.
pub fn count_entered_codes(cx: &NotifyContext, tx: &mut Tx, codes: usize) {
    counts::add(tx, &vec![Counter::new(Scope::Entered, 0, cx.infra.now()); codes]);
}

/// Returns the counters of the installation and of a shop. Codes in no shop's name share one, as if
/// they were another shop's.
pub(super) fn daily_counters(shop: Option<ShopId>, now: Timestamp) -> [Counter; 2] {
    let shop = shop.map_or(0, |shop| shop.0);
    [Counter::new(Scope::Site, 0, now), Counter::new(Scope::Shop, shop, now)]
}

/// Counts one text that is no code. Returns `false`, and counts nothing, if its share is used up.
pub(super) async fn admit(
    cx: &NotifyContext,
    tx: &mut Tx,
    counters: &[Counter],
    share: Share,
) -> Result<bool> {
    let mut used = counts::lock(tx, counters).await?;
    let is_admitted = take(cx, &mut used, counters, share).is_ok();
    if is_admitted {
        counts::add(tx, counters);
    }
    Ok(is_admitted)
}

/// Adds one to each of these counters in `used`, or else returns the one that is full.
fn take(
    cx: &NotifyContext,
    used: &mut HashMap<Counter, u32>,
    counters: &[Counter],
    share: Share,
) -> Result<(), Counter> {
    let cap = |counter: &Counter| match counter.scope {
        Scope::Site => cx.sms.limits.daily_cap,
        Scope::Shop => cx.sms.limits.shop_daily_cap,
        _ => MAX_CODES_A_PREFIX,
    };
    let is_full = |it: &&Counter| used.get(*it).copied().unwrap_or(0) >= share.of(cap(it));
    if let Some(full) = counters.iter().find(is_full) {
        return Err(*full);
    }
    for counter in counters {
        let count = used.entry(*counter).or_default();
        *count += 1;
        alert_if_reached(counter, *count, cap(counter));
    }
    Ok(())
}

/// Logs an error for the text that reaches a limit. The refusals after it would flood the log.
fn alert_if_reached(counter: &Counter, count: u32, cap: u32) {
    let held = match count {
        _ if count == cap => "all texts",
        _ if count == Share::Awaited.of(cap) => "all texts but sign-in codes",
        _ if count == Share::Bulk.of(cap) => "texts to lists",
        _ => return,
    };
    let (whose, setting) = match (counter.scope, counter.subject) {
        (Scope::Site, _) => ("this installation".to_owned(), "DIBS_SMS_DAILY_CAP"),
        (Scope::Shop, 0) => ("the sign-in page".to_owned(), "DIBS_SMS_SHOP_DAILY_CAP"),
        (Scope::Shop, shop) => (format!("the shop {shop}"), "DIBS_SMS_SHOP_DAILY_CAP"),
        (_, prefix) if count == cap => {
            tracing::error!(
                "{count} codes were asked for within an hour for numbers that start with \
                 +{prefix}, which may be SMS pumping; more are refused until the hour ends"
            );
            return;
        }
        _ => return,
    };
    tracing::error!(
        "{whose} has used {count} of the day's {cap} texts ({setting}), so {held} stop until \
         midnight UTC"
    );
}

fn refusal(full: Counter, now: Timestamp) -> Refusal {
    let reason = match full.scope {
        Scope::Prefix => {
            Reason::TooManyTries { minutes: full.time_left(now).as_secs().div_ceil(60) as i64 }
        }
        _ => Reason::TextsUsedUp,
    };
    Code::RateLimited.because(reason).at("to")
}
