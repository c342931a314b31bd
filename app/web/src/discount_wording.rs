//! Words each kind of discount as a shop's own sign would: a headline, and the details under it.

use dibs_domain::{
    discount::{BuyGet, Discount, Off, Tier},
    locale::Locale,
    shop::Shop,
    spec::Value,
    zhe,
};

use crate::{Language, coupon_wording::YUAN};

/// A headline lists this many tiers. More are summed up there, and listed among the conditions.
const TIERS_IN_HEADLINE: usize = 2;
const HALF: u16 = zhe::WHOLE / 2;
const CHINESE_NUMERALS: [&str; 11] =
    ["零", "一", "二", "三", "四", "五", "六", "七", "八", "九", "十"];

impl Language {
    pub fn worth(self, discount: &Discount, shop: &Shop) -> String {
        match *discount {
            Discount::Amount(amount) => self.with_amount("worth-amount", amount, shop),
            Discount::Percent { basis_points, .. } => self.percent_off(basis_points),
            Discount::FreeItem => self.say("worth-free"),
            Discount::Every { spend, amount, .. } => self.off("worth-every", spend, amount, shop),
            Discount::Tiers(ref tiers) => self.tiers(tiers, shop),
            Discount::BuyGet(ref deal) => self.buy_get(deal),
            Discount::Price { unit_price, .. } => self.with_amount("worth-price", unit_price, shop),
        }
    }

    /// States a coupon's worth as its face does. Chinese puts the minimum spend into it: 满100减20.
    pub fn deal(self, value: &Value, shop: &Shop) -> String {
        match (self.0, &value.discount, value.min_spend) {
            (Locale::Chinese, Discount::Amount(amount), Some(minimum)) => {
                self.off("worth-over-minimum", minimum, *amount, shop)
            }
            _ => self.worth(&value.discount, shop),
        }
    }

    /// Returns what a discount's headline leaves unsaid.
    pub(crate) fn discount_details(self, discount: &Discount, shop: &Shop) -> Vec<String> {
        let most = |key: &str, count: u32| self.fill(key, &[("count", count.into())]);
        match *discount {
            Discount::Percent { cap: Some(cap), .. } | Discount::Every { cap: Some(cap), .. } => {
                vec![self.with_amount("condition-cap", cap, shop)]
            }
            Discount::Tiers(ref tiers) if tiers.len() > TIERS_IN_HEADLINE => {
                tiers.iter().map(|tier| self.tier(*tier, shop)).collect()
            }
            Discount::BuyGet(ref deal) => {
                let cheapest = deal.get_skus.is_empty().then(|| self.say("condition-cheapest"));
                let sets = deal.max_sets.map(|count| most("condition-sets", count));
                cheapest.into_iter().chain(sets).collect()
            }
            Discount::Price { max_units: Some(count), .. } => vec![most("condition-units", count)],
            _ => Vec::new(),
        }
    }

    /// Translates a message whose one argument is an `amount`.
    pub(crate) fn with_amount(self, key: &str, amount: i64, shop: &Shop) -> String {
        self.fill(key, &[("amount", self.amount(amount, shop).into())])
    }

    fn percent_off(self, basis_points: u16) -> String {
        let figure = match self.0 {
            _ if basis_points == zhe::WHOLE => return self.say("worth-all"),
            Locale::English => (f64::from(basis_points) / 100.0).to_string(),
            Locale::Chinese => zhe::figure(basis_points),
        };
        self.fill("worth-percent", &[("figure", figure.into())])
    }

    /// Translates a message that takes an `amount` off a `minimum`.
    fn off(self, key: &str, minimum: i64, amount: i64, shop: &Shop) -> String {
        let (minimum, amount) = (self.bare(minimum, shop), self.bare(amount, shop));
        self.fill(key, &[("minimum", minimum.into()), ("amount", amount.into())])
    }

    /// Formats an amount without 元, as in 每满30减5.
    fn bare(self, amount: i64, shop: &Shop) -> String {
        self.amount(amount, shop).replace(YUAN, "")
    }

    fn tier(self, Tier { min_spend, off }: Tier, shop: &Shop) -> String {
        match (min_spend, off) {
            (0, Off::Amount(amount)) => self.with_amount("worth-amount", amount, shop),
            (0, Off::Percent(points)) => self.percent_off(points),
            (_, Off::Amount(amount)) => self.off("worth-tier-amount", min_spend, amount, shop),
            (_, Off::Percent(points)) => {
                let (minimum, off) = (self.bare(min_spend, shop), self.percent_off(points));
                self.fill("worth-tier-percent", &[("minimum", minimum.into()), ("off", off.into())])
            }
        }
    }

    fn tiers(self, tiers: &[Tier], shop: &Shop) -> String {
        if tiers.len() <= TIERS_IN_HEADLINE {
            return self.list(&Vec::from_iter(tiers.iter().map(|tier| self.tier(*tier, shop))));
        }
        let (mut amounts, mut percents) = (Vec::new(), Vec::new());
        for tier in tiers {
            match tier.off {
                Off::Amount(amount) => amounts.push(amount),
                Off::Percent(points) => percents.push(points),
            }
        }
        match (amounts.into_iter().max(), percents.into_iter().max()) {
            (Some(amount), None) => self.with_amount("worth-tiers-amount", amount, shop),
            (None, Some(points)) => {
                self.fill("worth-tiers-percent", &[("off", self.percent_off(points).into())])
            }
            _ => self.say("worth-tiers"),
        }
    }

    fn buy_get(self, deal: &BuyGet) -> String {
        let BuyGet { buy, get, basis_points, .. } = *deal;
        let (is_free, has_gifts) = (basis_points == zhe::WHOLE, !deal.get_skus.is_empty());
        let key = match (is_free, has_gifts, buy, get) {
            (true, true, ..) => "worth-gift",
            (false, true, ..) => "worth-add-on",
            (true, _, 1, 1) => "worth-one-free",
            (true, ..) => "worth-some-free",
            (false, _, 1, 1) => "worth-second-off",
            (false, ..) => "worth-some-off",
        };
        let off = match basis_points {
            HALF => self.say("worth-half"),
            _ => self.percent_off(basis_points),
        };
        // Chinese signs say 买二送一, but 买2件.
        let in_numerals = self.0 == Locale::Chinese && is_free && buy.max(get) <= 10;
        let count = |count: u32| match in_numerals {
            true => CHINESE_NUMERALS[count as usize].to_owned(),
            false => count.to_string(),
        };
        let (buy, get) = (count(buy), count(get));
        self.fill(key, &[("buy", buy.into()), ("get", get.into()), ("off", off.into())])
    }
}
