//! A template under its stock row's lock, which is the only way to change one. The change then
//! falls wholly before or wholly after any batch of claims.

use dibs_domain::{
    claim::Stock,
    id::{Campaign, TemplateId},
    template::{Phase, State, Template},
};
use dibs_infra::{
    Result,
    db::{self, Tx},
    jobs,
};
use jiff::Timestamp;

use super::{automatic, events, photos, row, store};
use crate::{
    coupons::{jobs::Remind, scheduled_lists},
    draw_state,
    notify::webhooks::Topic,
    stock::{self, StockLock},
};

/// A locked template and its stock. Change the fields, then call [`Self::save`].
pub struct LockedTemplate {
    pub template: Template,
    pub stock: Stock,
    /// MySQL's time, read after the lock was taken.
    pub now: Timestamp,
    /// Set this if the template is ended only for now, so that its scheduled lists are kept.
    pub may_come_back: bool,
    lock: StockLock,
    /// The template as it is stored.
    saved: Template,
    /// The total of the stock as it is stored.
    saved_total: u32,
}

impl LockedTemplate {
    pub async fn lock(tx: &mut Tx, id: TemplateId) -> Result<Self> {
        let (lock, stock) = stock::lock(tx, id).await?;
        let (template, now) = store::current(tx, id).await?;
        Ok(Self {
            saved: template.clone(),
            saved_total: stock.total,
            template,
            stock,
            now,
            may_come_back: false,
            lock,
        })
    }

    /// Stores a new draft with a stock of `total`.
    pub async fn insert(
        tx: &mut Tx,
        mut draft: Template,
        total: u32,
        now: Timestamp,
    ) -> Result<Self> {
        name_products(tx, &mut draft).await?;
        draft.updated_at = Some(db::now(tx).await?);
        row::insert(tx, &draft).await?;
        photos::replace(tx, &draft, None).await?;
        let lock = stock::insert(tx, draft.id, total).await?;
        let stock = Stock { total, issued: 0 };
        events::announce(tx, Topic::TemplateCreated, (&draft, stock), now).await?;
        Ok(Self {
            saved: draft.clone(),
            saved_total: total,
            template: draft,
            stock,
            now,
            may_come_back: false,
            lock,
        })
    }

    /// Writes back the template and its stock. If it is a draw, publishing starts the draw, ending
    /// cancels it, and any other change after publishing wakes its job. A drop that is paused,
    /// resumed or moved has its reminders looked at again. Ending a template also cancels its
    /// scheduled lists. Any change is announced to the shop's webhooks.
    pub async fn save(&mut self, tx: &mut Tx) -> Result<()> {
        name_products(tx, &mut self.template).await?;
        if self.template != self.saved || self.stock.total != self.saved_total {
            let now = db::now(tx).await?;
            (self.template.updated_at, self.saved_total) = (Some(now), self.stock.total);
            let topic = events::topic(self.saved.state, self.template.state);
            events::announce(tx, topic, (&self.template, self.stock), now).await?;
        }
        let after = &self.template;
        let before = std::mem::replace(&mut self.saved, after.clone());
        let is_publishing = before.state == State::Draft && after.state != State::Draft;
        if let Some(code) = after.spec.public_code.as_ref().filter(|_| is_publishing) {
            store::check_code_free(tx, after.shop, code).await?;
        }
        if after.spec.own_codes.is_some() && before.spec.own_codes.is_none() {
            store::check_not_in_series(tx, after).await?;
        }
        row::update(tx, &self.lock, after).await?;
        automatic::record_change(tx, &before, after, self.now).await?;
        photos::replace(tx, after, before.photo).await?;
        stock::save(tx, &self.lock, self.stock).await?;
        if after.state == State::Ended && before.state != State::Ended && !self.may_come_back {
            scheduled_lists::cancel(tx, after).await?;
        }
        let (campaign, draws) = (Campaign::Drop(after.id), [after.id.into()]);
        let is_rescheduled =
            (before.state, before.spec.opens_at) != (after.state, after.spec.opens_at);
        if is_rescheduled && before.is_drop() && after.state != State::Ended {
            jobs::enqueue(tx, &[Remind { of: campaign }], None).await?;
        }
        match (before.state, after.state) {
            _ if !after.spec.is_draw() => Ok(()),
            (_, State::Draft) => Ok(()),
            (State::Draft, _) => draw_state::start(tx, campaign, &draws).await,
            (_, State::Ended) => {
                let has_closed = before.phase(self.now) == Phase::Closed;
                draw_state::cancel(tx, (after.shop, campaign), &draws, has_closed).await
            }
            // Only a series does this, to a drop that it withdrew before the opening.
            (State::Ended, _) => draw_state::reopen(tx, campaign, after.id.into()).await,
            _ => draw_state::wake(tx, campaign).await,
        }
    }
}

/// Copies the products' names into the template, so that showing a coupon needs no query for them.
async fn name_products(tx: &mut Tx, template: &mut Template) -> Result<()> {
    let value = &mut template.spec.value;
    value.product_names = store::product_names(tx, template.shop, &value.shown_skus()).await?;
    Ok(())
}
