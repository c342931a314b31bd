//! Describes stock, times, people and places in the reader's language.

use dibs_domain::{
    account::GUEST_NAME,
    claim::Stock,
    coupon::Channel,
    holder::Holder,
    id::BranchId,
    local_time,
    order::{Fulfilment, Order},
    redemption::Redemption,
    shop::Shop,
    text,
};
use dibs_engine::{
    draws::{EntryStatus, Prize},
    goods::orders::OrderDetails,
    shops::staff::Post,
};
use jiff::Timestamp;

use crate::Language;

/// A list of branches names this many, and counts the rest.
pub const BRANCHES_NAMED: usize = 3;

impl Language {
    pub fn stock_left(self, stock: Stock) -> String {
        let (left, total) = (self.count(stock.remaining()), self.count(stock.total));
        self.fill("stock-left", &[("left", left.into()), ("total", total.into())])
    }

    /// Returns the name by which a shop knows a holder. `username` is an account's.
    pub fn holder(self, holder: &Holder, username: Option<&str>) -> String {
        match holder {
            Holder::Email(text) | Holder::Phone(text) | Holder::Customer(text) => text.clone(),
            Holder::Account(_) => {
                username.map_or_else(|| self.say("customers-deleted"), |name| self.person(name))
            }
        }
    }

    /// Returns a shop's name for a list that mixes shops, where a test shop's says what it is.
    pub fn shop_name(self, shop: &Shop) -> String {
        match shop.is_test {
            true => self.fill("test-shop-named", &[("shop", shop.name.as_str().into())]),
            false => shop.name.clone(),
        }
    }

    /// Returns an account's name, with words in place of a guest's or a deleted account's.
    pub fn person(self, name: &str) -> String {
        match name {
            GUEST_NAME => self.say("guest"),
            _ if name.starts_with("(deleted ") => self.say("customers-deleted"),
            _ => name.to_owned(),
        }
    }

    /// Returns the name by which a shop knows an order's buyer.
    pub fn buyer(self, placed: &OrderDetails) -> Option<String> {
        placed.buyer.as_ref().map(|name| self.person(name))
    }

    pub fn source(self, source: Channel) -> String {
        self.say(&format!("source-{}", <&str>::from(source)))
    }

    pub fn draw_odds(self, entries: u32, stock: Stock) -> String {
        self.fill(
            "draw-odds",
            &[("entries", self.count(entries).into()), ("total", self.count(stock.total).into())],
        )
    }

    /// Describes in a sentence what has become of an entry in a draw.
    pub fn standing(self, prize: &Prize, standing: &EntryStatus) -> String {
        self.say(match standing {
            EntryStatus::Waiting { .. } if prize.is_over => "standing-lost",
            EntryStatus::Waiting { place } => {
                return self.fill("standing-waiting", &[("place", self.count(*place).into())]);
            }
            EntryStatus::Entered => "standing-entered",
            EntryStatus::Coupon(_) => "standing-won",
            EntryStatus::Order(order) if order.payment.is_some() => "buy-yours",
            EntryStatus::Order(_) if prize.is_giveaway => "standing-giveaway",
            EntryStatus::Order(_) => "standing-pay",
            EntryStatus::Lapsed => "standing-lapsed",
            EntryStatus::AtLimit => "standing-at-limit",
            EntryStatus::Ineligible => "standing-ineligible",
            EntryStatus::Excluded => "standing-excluded",
            EntryStatus::Cancelled => "draw-cancelled",
        })
    }

    /// Formats a duration in the largest unit that expresses it exactly.
    pub fn span(self, seconds: u32) -> String {
        let units = [("days", 86_400), ("hours", 3_600), ("minutes", 60)];
        let (unit, size) = units
            .into_iter()
            .find(|(_, size)| seconds.is_multiple_of(*size))
            .unwrap_or(("seconds", 1));
        self.fill(&format!("span-{unit}"), &[("count", (seconds / size).into())])
    }

    /// Says how many of an offer's units are left. Chinese counts goods and coupons with different words.
    pub fn units_left(self, stock: Stock) -> String {
        let (left, total) = (self.count(stock.remaining()), self.count(stock.total));
        self.fill("units-left", &[("left", left.into()), ("total", total.into())])
    }

    /// Says how many of an offer's units are taken.
    pub fn stock_gone(self, stock: Stock) -> String {
        let (gone, total) = (self.count(stock.issued), self.count(stock.total));
        self.fill("stock-gone", &[("gone", gone.into()), ("total", total.into())])
    }

    /// Formats a count with commas between thousands, as both languages do.
    pub fn count(self, count: impl Into<u64>) -> String {
        text::with_thousands(count.into())
    }

    pub fn list(self, items: &[String]) -> String {
        items.join(&self.say("list-separator"))
    }

    pub fn time(self, time: Timestamp, shop: &Shop) -> String {
        shop.time_zone.to_datetime(time).strftime(&self.say("format-time")).to_string()
    }

    /// Formats the end of a period. An end at midnight is shown as the end of the day before.
    pub fn end(self, end: Timestamp, shop: &Shop) -> String {
        match local_time::last_day(end, &shop.time_zone) {
            Some(day) => {
                let date = day.strftime(&self.say("format-date")).to_string();
                self.fill("end-of-day", &[("date", date.into())])
            }
            None => self.time(end, shop),
        }
    }

    /// Says where a coupon was spent: online or at the till, and at which branch.
    pub fn whereabouts(self, it: &Redemption, shop: &Shop) -> String {
        let kind = self.say(if it.is_at_till { "till" } else { "online" });
        self.at_branch(kind, it.branch, shop)
    }

    /// Says where an order was handed over: at the till of which branch, or by the shop's own system.
    pub fn handed_over_at(self, it: &Fulfilment, shop: &Shop) -> String {
        self.at_branch(self.say(if it.is_at_till { "till" } else { "own-system" }), it.branch, shop)
    }

    /// Says when an order was collected, or that it is waiting to be. One that is neither gives `None`.
    pub fn collection(self, order: &Order, shop: &Shop) -> Option<String> {
        match &order.fulfilment {
            Some(it) => {
                Some(self.fill("order-collected", &[("time", self.time(it.time, shop).into())]))
            }
            None => order.awaits_pickup().then(|| self.say("order-uncollected")),
        }
    }

    pub fn post(self, post: &Post, shop: &Shop) -> String {
        let role = self.say(&format!("role-{}", <&str>::from(post.role)));
        match self.branches(&post.branches, post.branches.len(), shop) {
            Some(branches) => format!("{role} · {branches}"),
            None => role,
        }
    }

    /// Names the first few of `count` branches, if there are any, and counts the rest.
    pub fn branches(self, first: &[BranchId], count: usize, shop: &Shop) -> Option<String> {
        let name = |id: &BranchId| Some(shop.branch(*id)?.name.clone());
        let named = Vec::from_iter(first.iter().take(BRANCHES_NAMED).filter_map(name));
        (!named.is_empty()).then(|| match count.saturating_sub(named.len()) {
            0 => self.list(&named),
            more => self.fill(
                "branches-and-more",
                &[("names", self.list(&named).into()), ("more", self.count(more as u64).into())],
            ),
        })
    }

    fn at_branch(self, what: String, branch: Option<BranchId>, shop: &Shop) -> String {
        match branch.and_then(|id| shop.branch(id)) {
            Some(branch) => format!("{what} · {}", branch.name),
            None => what,
        }
    }

    pub fn zone_note(self, shop: &Shop) -> String {
        self.fill("zone-note", &[("zone", self.zone(shop).into())])
    }
}
