//! A template as the JSON API takes it, and its validation.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Audience, MAX_HEADLINE_CHARS, MAX_NAME_CHARS, MAX_NOTICE_DAYS, MAX_PER_PERSON, MAX_SKU_CHARS,
    MAX_SKUS, MAX_STOCK, MAX_TERMS_CHARS, MAX_VALID_DAYS, MAX_VALID_HOURS, Spec, Validity, Value,
    in_order,
};
use crate::{
    code::CouponCode,
    discount::{Discount, DiscountInput},
    draw::Allocation,
    guards::Guards,
    id::{BranchId, MemberListId},
    local_time::{self, DayBoundary},
    money, name,
    refusal::{At, Reason, Refusal},
    rules::{AppliesTo, Hours, Rules, Weekday},
    shop::{MAX_BRANCHES, Shop},
    text,
    who::Who,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TemplateInput {
    pub name: String,
    /// Shown large on the coupon, above its worth. At most 60 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
    pub discount: DiscountInput,
    /// What a free item is worth, for reports. It is dropped for another kind of discount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_value: Option<i64>,
    pub min_spend: Option<i64>,
    pub skus: Option<Vec<String>>,
    pub terms: Option<String>,
    pub stock: i64,
    pub per_person: i64,
    pub audience: Option<Audience>,
    pub opens_at: Option<String>,
    pub closes_at: Option<String>,
    pub valid_from: Option<String>,
    pub valid_hours: Option<i64>,
    /// Ends at the same time on the shop's clock, this many days later. Not with `valid_hours`.
    // Stored idempotency keys hold hashes of requests that were written without this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid_days: Option<i64>,
    pub valid_until: Option<String>,
    pub public_code: Option<String>,
    pub applies_to: Option<AppliesTo>,
    pub stackable: Option<bool>,
    pub holder_only: Option<bool>,
    pub restore_on_refund: Option<bool>,
    pub weekdays: Option<Vec<Weekday>>,
    pub hours: Option<Hours>,
    pub branches: Option<Vec<BranchId>>,
    /// Who may take part. The default is `account`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Who>,
    /// The list that a shopper must be on. It goes with `who: members`, and with nothing else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member_list_id: Option<MemberListId>,
    /// Asks for a verified email address besides. A draw does, unless `who` is `phone` or `members`.
    pub verified_only: Option<bool>,
    /// Each ticket takes a solved challenge.
    pub proof_of_work: Option<bool>,
    pub allocation: Option<Allocation>,
    /// Holders get an email this many days before a coupon expires unused.
    pub expiry_notice_days: Option<i64>,
}

impl TemplateInput {
    /// Makes an input with a limit of one per person, and every optional field left out.
    pub fn plain(name: &str, discount: DiscountInput, stock: i64) -> Self {
        Self {
            name: name.to_owned(),
            discount,
            stock,
            per_person: 1,
            headline: None,
            item_value: None,
            min_spend: None,
            skus: None,
            terms: None,
            audience: None,
            opens_at: None,
            closes_at: None,
            valid_from: None,
            valid_hours: None,
            valid_days: None,
            valid_until: None,
            public_code: None,
            applies_to: None,
            stackable: None,
            holder_only: None,
            restore_on_refund: None,
            weekdays: None,
            hours: None,
            branches: None,
            who: None,
            member_list_id: None,
            verified_only: None,
            proof_of_work: None,
            allocation: None,
            expiry_notice_days: None,
        }
    }

    /// Returns its guards, which are not checked yet.
    pub fn guards(&self) -> Guards {
        Guards::new(self.who, self.member_list_id, self.verified_only, self.proof_of_work)
    }

    pub fn with_guards(self, guards: Guards) -> Self {
        Self {
            who: Some(guards.who),
            member_list_id: guards.member_list,
            verified_only: Some(guards.verified_only),
            proof_of_work: Some(guards.proof_of_work),
            ..self
        }
    }

    /// Checks each field and how they fit together. Returns the spec and the stock.
    pub fn check(&self, shop: &Shop) -> Result<(Spec, u32), Refusal> {
        let zone = &shop.time_zone;
        let time = |typed: &Option<String>, edge, field| {
            typed.as_deref().map(|typed| local_time::read(typed, zone, edge)).transpose().at(field)
        };
        let name = name::parse(&self.name, MAX_NAME_CHARS).at("name")?;
        let min_spend = self.min_spend.filter(|amount| *amount != 0);
        let terms = self.terms.as_deref().unwrap_or_default();
        let value = Value {
            discount: self.discount.check()?,
            min_spend: min_spend.map(money::amount).transpose().at("min_spend")?,
            skus: skus(self.skus.as_deref().unwrap_or_default()).at("skus")?,
            product_names: [].into(),
            terms: text::paragraphs(terms, MAX_TERMS_CHARS).at("terms")?,
            rules: Rules::check(self, shop)?,
        };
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
            per_person: text::within(self.per_person, 1..=MAX_PER_PERSON).at("per_person")?,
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

fn skus(typed: &[String]) -> Result<Vec<String>, Reason> {
    text::at_most(typed, MAX_SKUS)?;
    let mut seen = std::collections::HashSet::new();
    let distinct = typed.iter().filter(|sku| seen.insert(sku.trim()));
    distinct.map(|sku| text::line(sku, MAX_SKU_CHARS)).collect()
}

impl Spec {
    /// Returns the input that [`TemplateInput::check`] turns back into this spec.
    pub fn input(&self, stock: u32) -> TemplateInput {
        let time = |time: Option<Timestamp>| time.map(|time| time.to_string());
        let rules = &self.value.rules;
        TemplateInput {
            name: self.name.clone(),
            headline: self.headline.clone(),
            discount: self.value.discount.into(),
            item_value: self.item_value,
            min_spend: self.value.min_spend,
            skus: Some(self.value.skus.clone()),
            terms: Some(self.value.terms.clone()),
            stock: stock.into(),
            per_person: self.per_person.into(),
            audience: Some(self.audience),
            opens_at: time(self.opens_at),
            closes_at: time(self.closes_at),
            valid_from: time(self.validity.from),
            valid_hours: self.validity.hours.map(i64::from),
            valid_days: self.validity.days.map(i64::from),
            valid_until: time(self.validity.until),
            public_code: self.public_code.as_ref().map(|code| code.as_str().to_owned()),
            applies_to: Some(rules.applies_to),
            stackable: Some(rules.stackable),
            holder_only: Some(rules.holder_only),
            restore_on_refund: Some(rules.restore_on_refund),
            weekdays: Some(rules.weekdays.clone()),
            hours: rules.typed_hours(),
            branches: Some(rules.branches.clone()),
            who: Some(self.guards.who),
            member_list_id: self.guards.member_list,
            verified_only: Some(self.guards.verified_only),
            proof_of_work: Some(self.guards.proof_of_work),
            allocation: Some(self.allocation),
            expiry_notice_days: self.expiry_notice_days.map(i64::from),
        }
    }
}
