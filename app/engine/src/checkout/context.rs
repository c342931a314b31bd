//! What this feature's functions are given: connections, other features, and its own state.

use std::sync::Arc;

use dibs_domain::{id::ShopId, pricing::Price};
use dibs_infra::{Infra, batcher::Batcher};

use super::command::{Attempt, Command, Outcome, QuoteRequest};
use crate::{coupons::CouponsContext, shops::ShopsContext};

/// The `cx` that this feature's functions take.
#[derive(Clone)]
pub struct CheckoutContext {
    pub(super) infra: Arc<Infra>,
    pub(super) shops: Arc<ShopsContext>,
    pub(super) coupons: Arc<CouponsContext>,
    pub(super) queues: Arc<CheckoutQueues>,
    for_batches: Option<Arc<Self>>,
}

impl CheckoutContext {
    pub(crate) fn new(
        infra: &Arc<Infra>,
        shops: &Arc<ShopsContext>,
        coupons: &Arc<CouponsContext>,
        queues: &Arc<CheckoutQueues>,
        for_batches: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            infra: infra.clone(),
            shops: shops.clone(),
            coupons: coupons.clone(),
            queues: queues.clone(),
            for_batches: for_batches.cloned(),
        })
    }

    /// Counts the commands and quotes in its queues.
    pub fn waiting(&self) -> usize {
        self.queues.commands.waiting() + self.queues.quotes.waiting()
    }

    /// Returns the same context on the connections that batches run on.
    pub(super) fn for_batches(&self) -> &Self {
        self.for_batches.as_deref().unwrap_or(self)
    }
}

/// This node's batchers. Each has one queue for each shop.
pub struct CheckoutQueues {
    pub(super) commands: Batcher<ShopId, Command, Outcome>,
    pub(super) quotes: Batcher<ShopId, (QuoteRequest, Attempt), Price>,
    /// Requests that are waiting for lapsed holds to be released.
    pub(super) expiries: Batcher<ShopId, (), ()>,
}

impl CheckoutQueues {
    /// Creates empty queues. `batches` holds the connections that the batches run on.
    pub(crate) fn new(batches: &Infra) -> Self {
        Self {
            commands: Batcher::new("checkout", &batches.background),
            quotes: Batcher::new("quotes", &batches.background),
            expiries: Batcher::new("lapses", &batches.background),
        }
    }
}
