//! Makes codes that belong to nobody, for flyers or another shop system. They form a distribution
//! with no file, whose rows are only numbers.

use dibs_domain::{
    id::{CouponId, DistributionId, TemplateId},
    refusal::{At, Code, Reason},
    text,
};
use dibs_infra::{Result, batcher::MAX_BATCH, boxed, db::Tx, idempotency};

use super::{
    commands::{self, Sending},
    context::DistributionsContext,
    distribution::{Distribution, State},
    progress,
    store::{
        self, LockedDistribution,
        batches::{self, Batch},
        failures::{self, RowFailure},
    },
};
use crate::{
    coupons::{
        Source,
        issuing::{ExtraLookup, HoldingsQuery, Issuing, Wanted},
        templates,
    },
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
};

const MAX_CODES: u32 = 1_000_000;

/// Starts a distribution that makes `count` coupons with no holder. A job issues them.
#[boxed]
pub async fn generate(
    cx: &DistributionsContext,
    auth: &ManagerAuth,
    template: TemplateId,
    count: i64,
    key: Option<&str>,
) -> Result<DistributionId> {
    let (shop, count) = (auth.shop().id, text::within(count, 1..=MAX_CODES).at("count")?);
    let [id, activity_id] = cx.infra.ids.array().await?;
    let prepared = match templates::get(&cx.coupons, auth, template).await?.stock.remaining() {
        left if left < count => Err(Code::SoldOut
            .because(Reason::NotEnoughStock { count: left.into() })
            .at("count")
            .into()),
        _ => commands::prepare(cx, auth, template, Some(&Sending::default())).await,
    };
    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) =
        idempotency::earlier(&mut tx, shop.0, key, &("codes", template, count), id).await?
    {
        return Ok(DistributionId(first));
    }
    // A refusal counts only now: a repeated request gets its first answer even if stock ran out.
    prepared?;
    let blank = Distribution::new(DistributionId(id), shop, template, cx.infra.now());
    let distribution = Distribution { state: State::Sending, is_read: true, rows: count, ..blank };
    activity::record(&mut tx, activity_id, auth, Some(template), Event::CodesMade { count })?;
    let id = progress::start(&mut tx, distribution).await?;
    tx.commit().await.map(|()| id)
}

/// Issues the next batch of codes under the distribution's lock, and saves the progress. `ids` are
/// fresh ids for the coupons.
pub(super) async fn deliver(
    tx: &mut Tx,
    distribution: &mut LockedDistribution,
    ids: &[u64],
) -> Result<()> {
    let last_row = distribution.rows.min(distribution.done_to_row + MAX_BATCH as u32);
    let wanted = Wanted { template: distribution.template, count: MAX_BATCH, has_own_codes: false };
    let nobody = HoldingsQuery::new(distribution.template, &[], ExtraLookup::Nothing);
    let mut issuing = Issuing::lock_wanted(tx, wanted, nobody).await?;
    if !issuing.template.can_be_sent(issuing.now) {
        distribution.state = State::Cancelling;
    }
    let mut failed = Vec::new();
    for (row, id) in (distribution.done_to_row + 1..=last_row).zip(ids) {
        let outcome = match distribution.state {
            State::Sending => issuing
                .issue(CouponId(*id), None, Source::Distribution(distribution.id, row))
                .map_err(Into::into),
            _ => Err("cancelled"),
        };
        failed.extend(outcome.err().map(|code| RowFailure {
            row,
            value: String::new(),
            code: code.into(),
        }));
    }
    issuing.write(tx)?;
    let batch = Batch { rows: Vec::new(), last_row, coupons: ids[0]..=ids[ids.len() - 1] };
    batches::insert_delivered(tx, distribution, &batch).await?;
    failures::insert(tx, distribution.id, &failed).await?;
    distribution.issued += last_row - distribution.done_to_row - failed.len() as u32;
    distribution.failed += failed.len() as u32;
    distribution.done_to_row = last_row;
    store::save(tx, distribution).await
}
