//! Validates a template's input.

use super::{
    Audience, MAX_HEADLINE_CHARS, MAX_NAME_CHARS, MAX_NOTICE_DAYS, MAX_PER_PERSON, MAX_STOCK,
    MAX_TERMS_CHARS, MAX_VALID_DAYS, MAX_VALID_HOURS, NO_LIMIT, OwnCodes, Spec, TemplateInput,
    Validity, Value, in_order,
};
use crate::{
    cart::MAX_QUANTITY,
    code::CouponCode,
    conditions::{self, Conditions, MinSpendCounts},
    discount::Discount,
    local_time::{self, DayBoundary},
    money, name,
    refusal::{At, Reason, Refusal},
    rules::{AppliesTo, Hours, Rules},
    shop::{MAX_BRANCHES, Shop},
    text,
    who::Who,
};

impl TemplateInput {
    /// Checks each field and how they fit together. Returns the spec and the stock.
    pub fn check(&self, shop: &Shop) -> Result<(Spec, u32), Refusal> {
        let zone = &shop.time_zone;
        let time = |typed: &Option<String>, edge, field| {
            typed.as_deref().map(|typed| local_time::read(typed, zone, edge)).transpose().at(field)
        };
        let name = name::parse(&self.name, MAX_NAME_CHARS).at("name")?;
        let value = self.value(shop)?;
        let (audience, public_code) = match (self.audience, self.public_code.as_deref()) {
            (None, Some(code)) | (Some(Audience::Code), Some(code)) => {
                (Audience::Code, Some(CouponCode::public(code).at("public_code")?))
            }
            (Some(Audience::Code), None) => return Err(Reason::Required.at("public_code")),
            (_, Some(_)) => return Err(Reason::OnlyForPublicCode.at("public_code")),
            (audience, None) => (audience.unwrap_or_default(), None),
        };
        let stock = text::within(self.stock, 0..=MAX_STOCK).at("stock")?;
        let hours = self.valid_hours.map(|hours| text::within(hours, 1..=MAX_VALID_HOURS));
        let days = self.valid_days.map(|days| text::within(days, 1..=MAX_VALID_DAYS));
        if hours.is_some() && days.is_some() {
            return Err(Reason::DaysOrHours.at("valid_days"));
        }
        let notice = self.expiry_notice_days.map(|days| text::within(days, 1..=MAX_NOTICE_DAYS));
        let allocation = self.allocation.unwrap_or_default();
        let headline = self.headline.as_deref().and_then(text::filled);
        let headline = headline.map(|typed| name::parse(typed, MAX_HEADLINE_CHARS));
        let item_value = self.item_value.filter(|_| value.discount == Discount::FreeItem);
        let spec = Spec {
            name,
            headline: headline.transpose().at("headline")?,
            item_value: item_value.map(money::price).transpose().at("item_value")?,
            value,
            per_person: self.limit(audience).at("per_person")?,
            budget: self.budget(audience).at("budget")?,
            own_codes: self.own_codes(audience)?,
            audience,
            allocation,
            guards: self.guards().check(allocation)?,
            expiry_notice_days: notice.transpose().at("expiry_notice_days")?,
            public_code,
            opens_at: time(&self.opens_at, DayBoundary::Start, "opens_at")?,
            closes_at: time(&self.closes_at, DayBoundary::End, "closes_at")?,
            validity: Validity {
                from: time(&self.valid_from, DayBoundary::Start, "valid_from")?,
                hours: hours.transpose().at("valid_hours")?,
                days: days.transpose().at("valid_days")?,
                until: time(&self.valid_until, DayBoundary::End, "valid_until")?,
            },
        };
        in_order(spec.opens_at, spec.closes_at, Reason::BeforeOpening).at("closes_at")?;
        in_order(spec.opens_at, spec.validity.until, Reason::BeforeOpening).at("valid_until")?;
        in_order(spec.validity.from, spec.validity.until, Reason::BeforeValidity)
            .at("valid_until")?;
        let admits_guests =
            audience == Audience::Drop && spec.guards.simplified().who == Who::Anyone;
        if admits_guests && spec.value.rules.holder_only {
            return Err(Reason::GuestsHaveNoName.at("who"));
        }
        if spec.is_draw() {
            if audience != Audience::Drop {
                return Err(Reason::OnlyForDrops.at("allocation"));
            }
            spec.closes_at.ok_or(Reason::DrawNeedsClosing).at("closes_at")?;
            in_order(spec.closes_at, spec.validity.until, Reason::ExpiresBeforeDraw)
                .at("valid_until")?;
        }
        Ok((spec, stock))
    }

    /// Checks the discount and its conditions.
    pub fn value(&self, shop: &Shop) -> Result<Value, Refusal> {
        let min_spend = self.min_spend.filter(|amount| *amount != 0);
        let min_quantity = self.min_quantity.map(|least| text::within(least, 1..=MAX_QUANTITY));
        let terms = self.terms.as_deref().unwrap_or_default();
        let value = Value {
            discount: self.discount.check()?,
            min_spend: min_spend.map(money::amount).transpose().at("min_spend")?,
            skus: conditions::skus(self.skus.as_deref()).at("skus")?,
            product_names: [].into(),
            terms: text::paragraphs(terms, MAX_TERMS_CHARS).at("terms")?,
            rules: Rules::check(self, shop)?,
            conditions: Conditions {
                tags: conditions::tags(self.tags.as_deref()).at("tags")?,
                except_skus: conditions::skus(self.except_skus.as_deref()).at("except_skus")?,
                except_tags: conditions::tags(self.except_tags.as_deref()).at("except_tags")?,
                min_quantity: min_quantity.transpose().at("min_quantity")?,
                first_order_only: self.first_order_only.unwrap_or(false),
                min_spend_counts: self.min_spend_counts.unwrap_or_default(),
            },
        };
        match (&value.discount, value.conditions.min_spend_counts, value.rules.applies_to) {
            // The tier that is reached, an amount or a percentage, decides where the discount comes
            // in the order. So the tier cannot depend on the discounts before it.
            (Discount::Tiers(_), MinSpendCounts::CartAfterDiscounts, _) => {
                Err(Reason::TiersCountUndiscounted.at("min_spend_counts"))
            }
            (Discount::BuyGet(_), _, AppliesTo::Shipping) => {
                Err(Reason::NotForShipping.at("applies_to"))
            }
            _ => Ok(value),
        }
    }

    fn limit(&self, audience: Audience) -> Result<u32, Reason> {
        match self.per_person {
            Some(most) => text::within(most, 1..=MAX_PER_PERSON),
            None if audience.counts_uses() => Ok(NO_LIMIT),
            None => Err(Reason::Required),
        }
    }

    fn budget(&self, audience: Audience) -> Result<Option<i64>, Reason> {
        match self.budget {
            Some(_) if !audience.counts_uses() => Err(Reason::BudgetNeedsOpenOffer),
            budget => budget.map(money::amount).transpose(),
        }
    }

    fn own_codes(&self, audience: Audience) -> Result<Option<OwnCodes>, Refusal> {
        let own = OwnCodes::with_link(self.own_code_link.as_deref()).at("own_code_link")?;
        match self.own_codes.unwrap_or(own.link.is_some()) {
            true if audience.counts_uses() => Err(Reason::OwnCodesNeedCoupons.at("own_codes")),
            true => Ok(Some(own)),
            false if own.link.is_some() => Err(Reason::LinkNeedsOwnCodes.at("own_code_link")),
            false => Ok(None),
        }
    }
}

impl Rules {
    fn check(input: &TemplateInput, shop: &Shop) -> Result<Self, Refusal> {
        let hours = |hours: &Hours| {
            let from = local_time::time_of_day(&hours.from).at("hours.from")?;
            let until = local_time::time_of_day(&hours.until).at("hours.until")?;
            if from == until { Err(Reason::NoHours.at("hours.until")) } else { Ok((from, until)) }
        };
        let branches = input.branches.as_deref().unwrap_or_default();
        if text::at_most(branches, MAX_BRANCHES)
            .at("branches")?
            .iter()
            .any(|id| shop.branch(*id).is_none())
        {
            return Err(Reason::UnknownBranch.at("branches"));
        }
        Ok(Self {
            applies_to: input.applies_to.unwrap_or_default(),
            stackable: input.stackable.unwrap_or(false),
            holder_only: input.holder_only.unwrap_or(false),
            restore_on_refund: input.restore_on_refund.unwrap_or(true),
            weekdays: distinct(input.weekdays.as_deref().unwrap_or_default()),
            hours: input.hours.as_ref().map(hours).transpose()?,
            branches: distinct(branches),
        })
    }
}

fn distinct<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    items.iter().copied().collect::<std::collections::BTreeSet<T>>().into_iter().collect()
}
