//! Codes that belong to nobody, for flyers or another shop system. They are a distribution with no
//! file, whose rows are only numbers.

use dibs_domain::{
    id::{CouponId, DistributionId, TemplateId},
    refusal::{At, Code, Reason},
    text,
};

use super::{Distribution, RowFailure, Sending, State, commands};
use crate::{
    Engine, Event, ManagerAuth, Result,
    flows::{
        issuing::{Issuing, Origin},
        publishing,
    },
    mechanisms::{batcher::MAX_BATCH, db::Conn, idempotency},
    owners::{
        activity,
        coupons::Source,
        distributions::{
            self,
            batches::{self, Batch},
            failures,
        },
    },
};

pub const MAX_CODES: u32 = 1_000_000;

pub async fn generate(
    engine: &Engine,
    auth: &ManagerAuth,
    template: TemplateId,
    count: i64,
    key: Option<&str>,
) -> Result<DistributionId> {
    let (shop, count) = (auth.shop().id, text::within(count, 1..=MAX_CODES).at("count")?);
    let [id, entry] = engine.ids.array().await?;
    let prepared = match publishing::get(engine, auth, template).await?.stock.remaining() {
        left if left < count => Err(Code::SoldOut
            .because(Reason::NotEnoughStock { count: left.into() })
            .at("count")
            .into()),
        _ => commands::prepare(engine, auth, template, Some(&Sending::default())).await,
    };
    let mut tx = engine.db.begin().await?;
    if let Some(first) =
        idempotency::earlier(&mut tx, shop.0, key, &("codes", template, count), id).await?
    {
        return Ok(DistributionId(first));
    }
    prepared?;
    let blank = Distribution::new(DistributionId(id), shop, template, engine.now());
    let it = Distribution { state: State::Sending, is_read: true, rows: count, ..blank };
    activity::record(&mut tx, entry, auth, Some(template), Event::CodesMade { count })?;
    commands::move_on(&mut tx, &it).await?;
    tx.commit().await.map(|()| it.id)
}

/// Makes the next batch, under the distribution's lock.
pub(super) async fn deliver(tx: &mut Conn, it: &mut Distribution, ids: &[u64]) -> Result<()> {
    let last_row = it.rows.min(it.done_to_row + MAX_BATCH as u32);
    let mut issuing = Issuing::lock(tx, it.template, &[], Origin::Shop).await?;
    if !issuing.template.can_be_sent(issuing.now) {
        it.state = State::Cancelling;
    }
    let mut failed = Vec::new();
    for (row, id) in (it.done_to_row + 1..=last_row).zip(ids) {
        let outcome = match it.state {
            State::Sending => issuing
                .issue(CouponId(*id), None, Source::Distribution(it.id, row))
                .map_err(Into::into),
            _ => Err("cancelled"),
        };
        failed.extend(outcome.err().map(|code| RowFailure {
            row,
            value: String::new(),
            code: code.into(),
        }));
    }
    issuing.write(tx).await?;
    let batch = Batch { rows: Vec::new(), last_row, coupons: ids[0]..=ids[ids.len() - 1] };
    batches::insert_delivered(tx, it, &batch).await?;
    failures::insert(tx, it.id, &failed).await?;
    it.issued += last_row - it.done_to_row - failed.len() as u32;
    it.failed += failed.len() as u32;
    it.done_to_row = last_row;
    distributions::save(tx, it).await
}
