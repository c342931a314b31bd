//! A template as the JSON API takes it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Audience, Spec};
use crate::{
    conditions::MinSpendCounts,
    discount::DiscountInput,
    draw::Allocation,
    guards::Guards,
    id::{BranchId, MemberListId},
    rules::{AppliesTo, Hours, Weekday},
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
    /// Null or left out, for no limit, only on a public code or an automatic offer.
    pub per_person: Option<i64>,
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
    /// A line is in scope if its SKU or any of its tags is named. Case does not count in a tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// Lines with these SKUs are never in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub except_skus: Option<Vec<String>>,
    /// Lines with any of these tags are never in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub except_tags: Option<Vec<String>>,
    /// The fewest units in scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_quantity: Option<i64>,
    /// It fits only a cart with `first_order: true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_order_only: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_spend_counts: Option<MinSpendCounts>,
    /// The most that a public code's or an automatic offer's discounts may add up to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<i64>,
    /// Its coupons carry codes that the shop uploads, and are spent in the shop's own store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_codes: Option<bool>,
    /// An address that applies an own code in that store, with `{code}` in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_code_link: Option<String>,
}

impl TemplateInput {
    /// Makes an input with a limit of one per person, and every optional field left out.
    pub fn plain(name: &str, discount: DiscountInput, stock: i64) -> Self {
        Self {
            name: name.to_owned(),
            discount,
            stock,
            per_person: Some(1),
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
            tags: None,
            except_skus: None,
            except_tags: None,
            min_quantity: None,
            first_order_only: None,
            min_spend_counts: None,
            budget: None,
            own_codes: None,
            own_code_link: None,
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
}

impl Spec {
    /// Returns the input that [`TemplateInput::check`] turns back into this spec.
    pub fn input(&self, stock: u32) -> TemplateInput {
        let time = |time: Option<Timestamp>| time.map(|time| time.to_string());
        let (rules, conditions) = (&self.value.rules, &self.value.conditions);
        let listed = |names: &[String]| (!names.is_empty()).then(|| names.to_vec());
        TemplateInput {
            name: self.name.clone(),
            headline: self.headline.clone(),
            discount: (&self.value.discount).into(),
            item_value: self.item_value,
            min_spend: self.value.min_spend,
            skus: Some(self.value.skus.clone()),
            terms: Some(self.value.terms.clone()),
            stock: stock.into(),
            per_person: self.limit().map(i64::from),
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
            tags: listed(&conditions.tags),
            except_skus: listed(&conditions.except_skus),
            except_tags: listed(&conditions.except_tags),
            min_quantity: conditions.min_quantity.map(i64::from),
            first_order_only: conditions.first_order_only.then_some(true),
            min_spend_counts: Some(conditions.min_spend_counts)
                .filter(|counts| *counts != MinSpendCounts::Scope),
            budget: self.budget,
            own_codes: self.own_codes.as_ref().map(|_| true),
            own_code_link: self.own_codes.as_ref().and_then(|own| own.link.clone()),
        }
    }
}
