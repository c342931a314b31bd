//! How texts are doing, for the operator, and the alert for codes that nobody types in.

use std::{sync::Arc, time::Duration};

use dibs_domain::text_kind::TextKind;
use dibs_infra::{Result, db::Conn, jobs::Registry};
use jiff::{SignedDuration, Timestamp};
use strum::IntoEnumIterator;

use super::{
    counts::{self, Scope},
    limits::Share,
    numbers, store,
};
use crate::notify::{context::NotifyContext, pauses};

const WATCH_EVERY: Duration = Duration::from_secs(5 * 60);
/// Codes are judged once they are this old, when they have expired. Until then a crowd that has yet
/// to type its codes in would look like a pump.
const JUDGED_AFTER: SignedDuration = SignedDuration::from_mins(15);
const JUDGED_UNTIL: SignedDuration = SignedDuration::from_mins(75);
/// Fewer codes than this prove nothing.
const MIN_CODES_TO_JUDGE: u32 = 50;
/// The operator is alerted if less than one code in this many was typed in.
const MAX_CODES_PER_ENTRY: u32 = 5;

/// Holds what the operator's status page shows of texts.
pub struct TextStatus {
    /// `twilio`, `aliyun`, `gateway` or `file`.
    pub provider: &'static str,
    pub kinds: Vec<TextKind>,
    pub countries: Vec<String>,
    /// The provider's words, if texts are paused because of them.
    pub pause: Option<String>,
    pub today: u32,
    pub daily_cap: u32,
    pub shop_daily_cap: u32,
    /// The shops that have sent most today, by name. Codes in no shop's name have none.
    pub busiest: Vec<(Option<String>, u32)>,
    /// True if so much of a cap is used that some texts are held back.
    pub is_near_cap: bool,
    pub are_few_codes_entered: bool,
}

/// Gathers the state of texts, or returns `None` if they are not set up.
pub async fn status(cx: &NotifyContext) -> Result<Option<TextStatus>> {
    let Some(provider) = cx.sms.provider_name() else { return Ok(None) };
    let countries = numbers::countries(cx, TextKind::Code).await?;
    let (conn, now, limits) = (&mut *cx.infra.db.conn().await?, cx.infra.now(), &cx.sms.limits);
    let (today, busiest) =
        (counts::today(conn, now).await?, counts::busiest_shops(conn, now).await?);
    let most = busiest.first().map_or(0, |(_, count)| *count);
    let kinds = Vec::from_iter(TextKind::iter().filter(|kind| cx.sms.offers(*kind)));
    Ok(Some(TextStatus {
        provider,
        kinds,
        countries,
        pause: pauses::read(conn, pauses::TEXTS, now).await?,
        today,
        daily_cap: limits.daily_cap,
        shop_daily_cap: limits.shop_daily_cap,
        busiest,
        is_near_cap: today >= Share::Bulk.of(limits.daily_cap)
            || most >= Share::Bulk.of(limits.shop_daily_cap),
        are_few_codes_entered: few_codes_entered(conn, now).await?.is_some(),
    }))
}

/// Registers the watch on codes, and the sweeps of old counts and tries.
pub fn register(registry: &mut Registry, cx: &Arc<NotifyContext>) {
    registry.sweep(counts::SWEEP_COUNTS);
    registry.sweep(store::SWEEP_TRIES);
    registry.repeat(WATCH_EVERY, cx, watch_codes);
}

async fn watch_codes(cx: Arc<NotifyContext>) -> Result<()> {
    if !numbers::is_set_up(&cx) {
        return Ok(());
    }
    let found = few_codes_entered(&mut *cx.infra.db.conn().await?, cx.infra.now()).await?;
    if let Some((entered, asked)) = found {
        tracing::error!(
            "only {entered} of an hour's {asked} texted codes were typed in, so either they do not \
             arrive, or this is SMS pumping"
        );
    }
    Ok(())
}

/// Returns how many codes were typed in and how many were asked for, if the former are too few.
async fn few_codes_entered(conn: &mut Conn, now: Timestamp) -> Result<Option<(u32, u32)>> {
    let asked = counts::sum(conn, Scope::Codes, now - JUDGED_UNTIL, now - JUDGED_AFTER).await?;
    let entered = counts::sum(conn, Scope::Entered, now - JUDGED_UNTIL, now).await?;
    let are_few = asked >= MIN_CODES_TO_JUDGE && entered < asked.div_ceil(MAX_CODES_PER_ENTRY);
    Ok(are_few.then_some((entered, asked)))
}
