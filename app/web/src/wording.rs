//! Describes coupons, stock and times in the reader's language.

use dibs_domain::{
    claim::Stock,
    coupon::Channel,
    discount::Discount,
    holder::Holder,
    id::BranchId,
    local_time,
    locale::Locale,
    order::{Fulfilment, Order},
    redemption::Redemption,
    rules::{AppliesTo, Rules},
    shop::Shop,
    spec::{SKUS_NAMED, Spec, Validity, Value},
    text, zhe,
};
use dibs_engine::{
    draws::{EntryStatus, Prize},
    shops::staff::Post,
};
use jiff::Timestamp;

use crate::Language;

/// A list of branches names this many, and counts the rest.
pub const BRANCHES_NAMED: usize = 3;
const YUAN: &str = "元";

impl Language {
    pub fn worth(self, discount: Discount, shop: &Shop) -> String {
        match discount {
            Discount::Amount(amount) => {
                self.fill("worth-amount", &[("amount", self.amount(amount, shop).into())])
            }
            Discount::Percent { basis_points: zhe::WHOLE, .. } => self.say("worth-all"),
            Discount::Percent { basis_points, .. } => {
                let figure = match self.0 {
                    Locale::English => (f64::from(basis_points) / 100.0).to_string(),
                    Locale::Chinese => zhe::figure(basis_points),
                };
                self.fill("worth-percent", &[("figure", figure.into())])
            }
            Discount::FreeItem => self.say("worth-free"),
        }
    }

    /// States a coupon's worth as its face does. Chinese puts the minimum spend into it: 满100减20.
    pub fn deal(self, value: &Value, shop: &Shop) -> String {
        let bare = |amount| self.amount(amount, shop).replace(YUAN, "");
        match (self.0, value.discount, value.min_spend) {
            (Locale::Chinese, Discount::Amount(amount), Some(minimum)) => self.fill(
                "worth-over-minimum",
                &[("minimum", bare(minimum).into()), ("amount", bare(amount).into())],
            ),
            _ => self.worth(value.discount, shop),
        }
    }

    /// Returns the merchant's own headline for a coupon, or else its worth.
    pub fn headline(self, spec: &Spec, shop: &Shop) -> String {
        spec.headline.clone().unwrap_or_else(|| self.deal(&spec.value, shop))
    }

    /// Formats an amount as a coupon shows it: `$20`, or `20元` for yuan in Chinese.
    pub fn amount(self, amount: i64, shop: &Shop) -> String {
        match self.currency_sign(shop) {
            YUAN => shop.currency.typed(amount) + YUAN,
            _ => shop.currency.show(amount),
        }
    }

    /// Returns the sign to put beside a field for an amount.
    pub fn currency_sign(self, shop: &Shop) -> &'static str {
        let is_yuan = self.0 == Locale::Chinese && shop.currency.code() == "CNY";
        if is_yuan { YUAN } else { shop.currency.symbol() }
    }

    /// Describes a coupon's conditions: the minimum spend, the cap, and to what, when and where it
    /// applies.
    pub fn conditions(self, value: &Value, shop: &Shop) -> Vec<String> {
        let money = |key, amount| self.fill(key, &[("amount", self.amount(amount, shop).into())]);
        let mut conditions = Vec::from_iter(value.min_spend.map(|n| money("condition-minimum", n)));
        if let Discount::Percent { cap: Some(cap), .. } = value.discount {
            conditions.push(money("condition-cap", cap));
        }
        let (named, rest) = value.skus.split_at(value.skus.len().min(SKUS_NAMED));
        if !named.is_empty() {
            let name = |sku: &String| value.product_names.get(sku).unwrap_or(sku).clone();
            let named = Vec::from_iter(named.iter().map(name));
            let values = [("skus", self.list(&named).into()), ("more", rest.len().into())];
            conditions.push(self.fill("condition-skus", &values));
        } else if value.discount != Discount::FreeItem && value.rules.applies_to == AppliesTo::Goods
        {
            conditions.push(self.say("condition-whole-shop"));
        }
        conditions.extend(self.rules(&value.rules, shop));
        conditions
    }

    fn rules(self, rules: &Rules, shop: &Shop) -> Vec<String> {
        let only = |key, names: Vec<String>| {
            (!names.is_empty()).then(|| self.fill(key, &[("names", self.list(&names).into())]))
        };
        let days = rules.weekdays.iter().map(|day| self.say(&format!("day-{}", <&str>::from(day))));
        let hours = rules.typed_hours().map(|hours| format!("{}–{}", hours.from, hours.until));
        let branches = self.branches(&rules.branches, rules.branches.len(), shop);
        let lines = [
            (rules.applies_to == AppliesTo::Shipping).then(|| self.say("condition-shipping")),
            only("condition-days", days.collect()),
            only("condition-hours", Vec::from_iter(hours)),
            only("condition-branches", Vec::from_iter(branches)),
            rules.holder_only.then(|| self.say("condition-holder")),
            rules.stackable.then(|| self.say("condition-stackable")),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Describes how long a coupon will last, before it is issued.
    pub fn validity(self, validity: Validity, shop: &Shop) -> Vec<String> {
        let lasts = match validity.hours {
            Some(hours) if hours % 24 != 0 => Some(("valid-hours", hours)),
            hours => hours
                .map(|hours| hours / 24)
                .or(validity.lasts_days())
                .map(|days| ("valid-days", days)),
        };
        let lasts = lasts.map(|(key, count)| self.fill(key, &[("count", count.into())]));
        let from = validity.from.map(|time| self.valid_from(time, shop));
        let until = validity.until.map(|time| self.valid_until(time, shop));
        [from, lasts, until].into_iter().flatten().collect()
    }

    pub fn valid_from(self, time: Timestamp, shop: &Shop) -> String {
        self.fill("valid-from", &[("time", self.time(time, shop).into())])
    }

    pub fn valid_until(self, end: Timestamp, shop: &Shop) -> String {
        self.fill("valid-until", &[("time", self.end(end, shop).into())])
    }

    pub fn stock_left(self, stock: Stock) -> String {
        let (left, total) = (self.count(stock.remaining()), self.count(stock.total));
        self.fill("stock-left", &[("left", left.into()), ("total", total.into())])
    }

    /// Returns the name by which a shop knows a holder. `username` is an account's.
    pub fn holder(self, holder: &Holder, username: Option<&str>) -> String {
        match holder {
            Holder::Email(text) | Holder::Phone(text) | Holder::Customer(text) => text.clone(),
            // Only a deleted account's username has brackets, around its id.
            Holder::Account(_) => username
                .filter(|name| !name.starts_with('('))
                .map_or_else(|| self.say("customers-deleted"), str::to_owned),
        }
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
            EntryStatus::Coupon(_) => "grab-won",
            EntryStatus::Order(order) if order.payment.is_some() => "buy-yours",
            EntryStatus::Order(_) => "standing-pay",
            EntryStatus::Lapsed => "standing-lapsed",
            EntryStatus::AtLimit => "standing-at-limit",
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
