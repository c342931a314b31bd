//! The draws among which a person has one entry.

use dibs_domain::{
    id::{Campaign, ClaimableId, OfferId, StockId, TemplateId},
    refusal::{Code, Reason},
    sale::Sale,
    template::Phase,
};
use dibs_infra::{Result, cache::InOutage};

use crate::{
    draw_state::{LockedDraw, State},
    goods::{GoodsContext, sales},
};

/// Holds the draws of all sizes of one product in a sale. The draw of a drop, or of a product with
/// no sizes, is a raffle by itself.
#[derive(Clone, Debug)]
pub struct Raffle {
    pub campaign: Campaign,
    pub draws: Vec<StockId>,
    /// The label of each draw's size. It is empty if there are no sizes.
    labels: Vec<String>,
}

impl Raffle {
    pub(super) fn of_drop(id: TemplateId) -> Self {
        Self { campaign: Campaign::Drop(id), draws: vec![id.into()], labels: Vec::new() }
    }

    pub(super) fn of_offer(sale: &Sale, id: OfferId) -> Self {
        let sizes = sale.sizes(id);
        let labels = sizes.iter().filter_map(|offer| offer.product.size.as_ref());
        Self {
            campaign: Campaign::Sale(sale.id),
            draws: sizes.iter().map(|offer| offer.id.into()).collect(),
            labels: labels.map(|size| size.label.clone()).collect(),
        }
    }

    /// Finds the raffle of one of a campaign's draws, through the caches.
    pub(super) async fn find(cx: &GoodsContext, campaign: Campaign, draw: StockId) -> Result<Self> {
        Ok(match campaign {
            Campaign::Drop(id) => Self::of_drop(id),
            Campaign::Sale(id) => {
                let published = sales::published(cx, id, InOutage::Fail).await?;
                Self::of_offer(&published.sale, OfferId(draw.0))
            }
        })
    }

    /// Returns the lowest of its draws' ids, which stands for them all in the tables.
    pub(super) fn id(&self) -> u64 {
        self.draws.iter().map(|draw| draw.0).min().unwrap_or_default()
    }

    pub fn has_sizes(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Returns the label of the size that one of its draws is for.
    pub fn size(&self, claimable: ClaimableId) -> Option<&str> {
        let position = self.draws.iter().position(|draw| *draw == StockId::from(claimable))?;
        self.labels.get(position).map(String::as_str)
    }

    /// Returns the drop or the offer that one of its draws is for.
    pub fn claimable(&self, draw: StockId) -> ClaimableId {
        match self.campaign {
            Campaign::Drop(id) => ClaimableId::Drop(id),
            Campaign::Sale(_) => ClaimableId::Offer(OfferId(draw.0)),
        }
    }
}

/// Returns a raffle's phase, given its `window` under the lock. It is closed as soon as any of its
/// draws is frozen, so that no entry can move from a ranked size to another.
pub(super) fn phase(window: Phase, draws: &[LockedDraw]) -> Phase {
    if draws.iter().all(|draw| draw.state == State::Open) { window } else { Phase::Closed }
}

/// Refuses a change to the entries of a raffle in this phase, if it comes too late.
pub(super) fn require_not_closed(phase: Phase) -> Result<()> {
    match phase {
        Phase::Closed => Err(Code::Closed.because(Reason::EntriesFixed).into()),
        _ => Ok(()),
    }
}
