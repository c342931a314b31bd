//! One mail, shortly before a drop or a sale opens, to each shopper who asked for it.

use std::{sync::Arc, time::Duration};

use dibs_domain::{
    draw::Allocation,
    id::{AccountId, Campaign},
    locale::Locale,
    refusal::{Code, Reason},
    shop::Shop,
    template::Phase,
};
use jiff::Timestamp;

use super::{
    drops,
    jobs::{self, Job},
    mail, sales,
};
use crate::{
    Engine, Letter, Localizer, Result,
    mechanisms::jobs::Next,
    owners::{accounts, reminders},
};

/// The last mail should leave this long before the opening.
const LEAD: Duration = Duration::from_secs(10 * 60);
/// However many there are, the first leaves no earlier than this.
const MAX_LEAD: Duration = Duration::from_secs(24 * 60 * 60);
/// An opening can move, and the crowd can grow.
const LOOK_EVERY: Duration = Duration::from_secs(60);

/// What a reminder or a calendar says of a drop or a sale.
pub struct Opening {
    pub of: Campaign,
    pub name: String,
    pub shop: Arc<Shop>,
    pub allocation: Allocation,
    pub phase: Phase,
    pub opens_at: Timestamp,
    pub closes_at: Option<Timestamp>,
}

pub async fn opening(engine: &Engine, of: Campaign) -> Result<Opening> {
    let now = engine.now();
    Ok(match of {
        Campaign::Drop(id) => {
            let drops::DropView { template, shop, .. } = drops::get(engine, id).await?;
            let (phase, opens_at) = (template.phase(now), template.opens_at().unwrap_or(now));
            let (closes_at, allocation) = (template.spec.ends_at(), template.spec.allocation);
            Opening { of, name: template.spec.name, shop, allocation, phase, opens_at, closes_at }
        }
        Campaign::Sale(id) => {
            let sales::SaleView { sale, shop, .. } = sales::public(engine, id).await?;
            let (phase, opens_at, closes_at) =
                (sale.phase(now), sale.opens_at, Some(sale.closes_at));
            Opening {
                of,
                name: sale.name,
                shop,
                allocation: sale.allocation,
                phase,
                opens_at,
                closes_at,
            }
        }
    })
}

/// Asking again changes nothing.
pub async fn set(
    engine: &Engine,
    account: AccountId,
    of: Campaign,
    language: Locale,
) -> Result<()> {
    match opening(engine, of).await? {
        it if it.phase == Phase::Closed => return Err(Code::Closed.into()),
        it if it.opens_at <= engine.now() => {
            return Err(Code::Conflict.because(Reason::AlreadyOpen).into());
        }
        _ => {}
    }
    if !accounts::get(engine, account).await?.is_email_verified {
        return Err(Code::Forbidden.because(Reason::ReminderNeedsEmail).into());
    }
    let mut tx = engine.db.begin().await?;
    reminders::lock(&mut tx, of).await?;
    // While any are pending, they have a job.
    let has_job = reminders::pending(&mut tx, of, 1).await? > 0;
    reminders::add(&mut tx, of, account, language).await?;
    if !has_job {
        jobs::enqueue(&mut tx, &[Job::Remind { of }], None).await?;
    }
    tx.commit().await
}

pub async fn cancel(engine: &Engine, account: AccountId, of: Campaign) -> Result<()> {
    opening(engine, of).await?;
    reminders::remove(&mut *engine.db.conn().await?, of, account).await
}

pub async fn is_set(engine: &Engine, account: AccountId, of: Campaign) -> Result<bool> {
    opening(engine, of).await?;
    Ok(reminders::get(&mut *engine.db.conn().await?, of, account).await?.is_some())
}

pub(super) async fn fan_out(engine: &Engine, of: Campaign) -> Result<Next> {
    let it = opening(engine, of).await?;
    let count = reminders::pending(&mut *engine.db.conn().await?, of, u32::MAX).await?;
    let lead = MAX_LEAD.min(LEAD + engine.mailer.time_for(count));
    let ahead = Duration::try_from(it.opens_at.duration_since(engine.now())).unwrap_or_default();
    if count > 0 && it.phase == Phase::Paused {
        return Ok(Next::Again(LOOK_EVERY));
    }
    if count > 0 && it.phase != Phase::Closed && ahead > lead {
        return Ok(Next::Again(LOOK_EVERY.min(ahead - lead)));
    }
    let mut tx = engine.db.begin().await?;
    reminders::lock(&mut tx, of).await?;
    if count == 0 {
        // One may have come since the count.
        let is_done = reminders::pending(&mut tx, of, 1).await? == 0;
        return Ok(if is_done { Next::Done } else { Next::Again(Duration::ZERO) });
    }
    let accounts = reminders::take(&mut tx, of).await?;
    let mails =
        Vec::from_iter(accounts.into_iter().map(|account| Job::MailReminder { of, account }));
    jobs::enqueue(&mut tx, &mails, None).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

pub(super) async fn mail(
    engine: &Engine,
    localizer: &dyn Localizer,
    of: Campaign,
    account: AccountId,
) -> Result<Next> {
    let (it, mut conn) = (opening(engine, of).await?, engine.db.conn().await?);
    let language = reminders::get(&mut conn, of, account).await?;
    drop(conn);
    let Some(language) = language.filter(|_| it.phase != Phase::Closed) else {
        return Ok(Next::Done);
    };
    let letter = localizer.letter(language, Letter::Reminder(&it));
    mail::from_shop(engine, format!("reminder-{}-{account}", of.id()), (&it.shop, account), letter)
        .await
}
