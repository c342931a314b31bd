//! Sales and offers as the caches hold them, and as pages show them.

use std::sync::Arc;

use dibs_domain::{
    claim::Stock,
    sale::{Offer, Sale, State},
    shop::Shop,
};
use serde::{Deserialize, Serialize};

use crate::versions;

/// A sale with its shop and sold counts, for pages and the API.
#[derive(Clone, Debug)]
pub struct SaleView {
    pub sale: Sale,
    pub shop: Arc<Shop>,
    /// The units that orders hold of each offer, in the order of `sale.offers`.
    pub(super) sold: Vec<u32>,
}

impl SaleView {
    pub fn version(&self) -> String {
        versions::of(&self.sale.input())
    }

    /// Returns each offer with its stock: how much was set aside, and how much of that is sold.
    pub fn offers(&self) -> impl Iterator<Item = (&Offer, Stock)> {
        self.sale
            .offers
            .iter()
            .zip(&self.sold)
            .map(|(offer, sold)| (offer, Stock { total: offer.stock, issued: *sold }))
    }

    /// Returns what [`Self::offers`] does, for the offers of one product in all its sizes.
    pub fn sizes_of(&self, offer: &Offer) -> Vec<(&Offer, Stock)> {
        self.offers().filter(|(it, _)| it.product.group() == offer.product.group()).collect()
    }

    /// Returns how many units of an offer can still be bought. That is zero once the sale is over,
    /// since its stock has gone back to the product.
    pub fn remaining(&self, stock: Stock) -> u32 {
        if matches!(self.sale.state, State::Draft | State::Published) {
            stock.remaining()
        } else {
            0
        }
    }
}

/// A published sale as the caches hold it.
#[derive(Debug, Serialize, Deserialize)]
pub struct PublishedSale {
    pub sale: Sale,
    /// The random code that the sale's tickets carry. It never leaves the server unencrypted.
    pub drop_code: [u8; 16],
}

/// One offer of a published sale.
#[derive(Clone)]
pub struct PublishedOffer {
    pub(super) published: Arc<PublishedSale>,
    /// The offer's index in the sale's offers.
    pub(super) position: usize,
}

impl PublishedOffer {
    pub fn sale(&self) -> &Sale {
        &self.published.sale
    }

    pub fn offer(&self) -> &Offer {
        &self.sale().offers[self.position]
    }

    pub(crate) fn ticket_secret(&self) -> [u8; 16] {
        self.published.drop_code
    }
}
