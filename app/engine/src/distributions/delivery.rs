//! The job that turns a distribution's batches into coupons and failures.
//!
//! A batch's coupons, failures, messages and the distribution's progress commit together, under the
//! distribution's lock. So any number of workers may run this, or die in it, at any moment.

use std::time::{Duration, Instant};

use dibs_domain::{
    holder::Holder,
    id::{CouponId, DistributionId},
};
use dibs_infra::{Result, batcher::MAX_BATCH, db::Tx, jobs::Next};

use super::{
    codes,
    context::DistributionsContext,
    distribution::State,
    progress, recipients,
    store::{
        self, LockedDistribution,
        batches::{self, Batch},
        failures::{self, RowFailure},
    },
};
use crate::{
    coupons::{
        self, MailCoupon, Source,
        issuing::{ExtraLookup, Issuing},
    },
    notify::messages::{self, ByText, Mailing},
    shops, stock,
};

/// The job yields after this long, so that other distributions make progress too.
const TIME_SLICE: Duration = Duration::from_secs(2);

/// Delivers batches until none is left or the time slice is over.
pub async fn run(cx: &DistributionsContext, id: DistributionId) -> Result<Next> {
    let began = Instant::now();
    while began.elapsed() < TIME_SLICE {
        let (place, step_began) = (cx.infra.shares.for_bulk_step().await, Instant::now());
        cx.infra.require_space(0)?;
        if !deliver_next(cx, id).await? {
            return Ok(Next::Done);
        }
        drop(place);
        cx.infra.bulk_throttle.pause(step_began).await;
    }
    Ok(Next::Again(Duration::ZERO))
}

/// Delivers one batch in one transaction. If none is left, it marks the distribution as finished
/// and returns false.
async fn deliver_next(cx: &DistributionsContext, id: DistributionId) -> Result<bool> {
    let coupon_ids = cx.infra.ids.take(MAX_BATCH).await?;
    let mut tx = cx.infra.db.begin().await?;
    let mut distribution = store::lock(&mut tx, id).await?;
    if !matches!(distribution.state, State::Sending | State::Cancelling) {
        return Ok(false);
    }
    if distribution.state == State::Sending {
        shops::fresh(&mut tx, distribution.shop).await?.require_active()?;
    }
    distribution.started_at.get_or_insert(cx.infra.now());
    if distribution.makes_codes() && distribution.done_to_row < distribution.rows {
        codes::deliver(&mut tx, &mut distribution, &coupon_ids).await?;
        tx.commit().await?;
        return Ok(true);
    }
    let Some(mut batch) = batches::after(&mut tx, &distribution, distribution.done_to_row).await?
    else {
        distribution.state =
            if distribution.state == State::Sending { State::Done } else { State::Cancelled };
        store::save(&mut tx, &distribution).await?;
        progress::announce_end(&mut tx, &distribution).await?;
        return tx.commit().await.map(|()| false);
    };
    batch.coupons = coupon_ids[0]..=coupon_ids[MAX_BATCH - 1];
    deliver(&mut tx, &mut distribution, &batch, coupon_ids).await?;
    tx.commit().await?;
    Ok(true)
}

/// Gives each row of a batch its coupon or its failure, and saves the progress.
async fn deliver(
    tx: &mut Tx,
    distribution: &mut LockedDistribution,
    batch: &Batch,
    ids: Vec<u64>,
) -> Result<()> {
    let holders = recipients::holders(tx, distribution.shop, &batch.rows).await?;
    let known: Vec<Holder> = holders.iter().flatten().cloned().collect();
    let mut issuing = None;
    if distribution.state == State::Sending && !known.is_empty() {
        let extra = what_to_look_up(tx, distribution).await?;
        let locked = Issuing::lock(tx, distribution.template, &known, extra).await?;
        match locked.template.can_be_sent(locked.now) {
            true => issuing = Some(locked),
            false => distribution.state = State::Cancelling,
        }
    }

    let (mut failed, mut mails) = (Vec::new(), Vec::new());
    let (mut opted_out, mut texts) = (Vec::new(), Vec::new());
    for ((row, holder), coupon) in batch.rows.iter().zip(holders).zip(ids.into_iter().map(CouponId))
    {
        let outcome = holder.and_then(|holder| {
            let issuing = issuing.as_mut().ok_or("cancelled")?;
            // One person can be on a list twice: by an address, and by a username.
            if issuing.holdings.counts_of(issuing.person(&holder)).has_one_from_this_list {
                return Err("duplicate");
            }
            issuing.issue(
                coupon,
                Some(&holder),
                Source::Distribution(distribution.id, row.number),
            )?;

            Ok(holder)
        });
        match outcome {
            Ok(_) if distribution.survey.has_opted_out(row) => opted_out.push(coupon),
            Ok(Holder::Email(_) | Holder::Account(_)) if distribution.notify => {
                mails.push(MailCoupon { coupon })
            }
            Ok(Holder::Phone(_)) if distribution.is_texted => {
                texts.push(ByText(MailCoupon { coupon }))
            }
            Ok(_) => {}
            Err(code) => failed.push(RowFailure::new(row, code)),
        }
    }

    if let Some(issuing) = issuing {
        issuing.write(tx)?;
        coupons::opt_outs::insert(tx, distribution.id, &opted_out).await?;
        batches::set_coupon_range(tx, distribution, batch).await?;
    }
    failures::insert(tx, distribution.id, &failed).await?;
    distribution.issued += (batch.rows.len() - failed.len()) as u32;
    distribution.failed += failed.len() as u32;
    distribution.done_to_row = batch.last_row;
    store::save(tx, distribution).await?;
    let mailing = Mailing::about(distribution.id.0, distribution.shop);
    messages::queue(tx, mailing, mails).await?;
    messages::queue(tx, mailing, texts).await
}

/// Locks the template, and says which holders may already have a coupon. Reading a file marks its
/// duplicates, but two members can share a number.
async fn what_to_look_up(
    tx: &mut Tx,
    distribution: &LockedDistribution,
) -> Result<ExtraLookup<'static>> {
    stock::lock_deferred(tx, distribution.template);
    let is_sole =
        stock::ever_issued(tx, distribution.template).await? == u64::from(distribution.issued);
    Ok(match is_sole && distribution.member_list.is_none() {
        true => ExtraLookup::SoleDistribution(distribution.id),
        false => ExtraLookup::Distribution(distribution.id),
    })
}
