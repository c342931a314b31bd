//! Describes the drops, offers, products and lists that the load works on. Each fault gets a new
//! fixture, so that each coincides with wins, sell-outs and a list in mid-delivery.

use std::cell::RefCell;

/// The sales that are paid by card have this name. They last for the whole run.
pub const CARD_SALES: &str = "Cards";

/// A fixture is what is on sale during one fault.
pub struct Fixture {
    /// In order, these are a scarce drop, a plentiful drop, a scarce offer and a plentiful offer.
    pub claimables: [Claimable; 4],
    /// This drop is open to anyone and never sells out. Only the guests' scenario grabs from it.
    pub guests_drop: Claimable,
    /// These are the SKU and the initial stock of a scarce product and of a plentiful one.
    pub products: [(String, u64); 2],
    pub lists: RefCell<Vec<List>>,
}

/// A claimable is a drop or an offer.
pub struct Claimable {
    pub id: String,
    pub is_offer: bool,
    pub stock: u64,
    pub per_person: u64,
    /// Only the plentiful offer has orders cancelled. The others never get stock back, which lets
    /// their refusals be checked.
    pub has_cancellations: bool,
}

/// A list is an uploaded distribution, with its number of rows and its template's stock.
pub struct List {
    pub template: String,
    pub path: String,
    pub rows: u64,
    pub stock: u64,
}

impl Claimable {
    pub fn page(&self) -> String {
        format!("/{}/{}", if self.is_offer { "offers" } else { "drops" }, self.id)
    }
}
