//! Parses a template's form into the input that the JSON API takes too.

use strum::IntoEnumIterator;

use super::{TemplateForm, lists::listed, optional_count};
use crate::{
    branch_form,
    guards::Guards,
    guards_form,
    refusal::{At, Reason, Refusal},
    rules::{Hours, Weekday},
    shop::Shop,
    spec::{MAX_VALID_DAYS, MAX_VALID_HOURS, TemplateInput},
    text,
};

impl TemplateForm {
    /// Parses the form as an edit of `old`. An untouched field keeps its stored value, even one
    /// that the form cannot express: a SKU with a comma in it, or a time in the hour that daylight
    /// saving repeats.
    pub fn input_for_edit(
        &self,
        old: &TemplateInput,
        shop: &Shop,
    ) -> Result<TemplateInput, Refusal> {
        // Check the old input under the typed name. The stored name may break a newer rule, and the
        // merchant must be able to correct it.
        let (spec, stock) = TemplateInput { name: self.name.clone(), ..old.clone() }.check(shop)?;
        let (shown, mut new) = (Self::of(&spec, stock, shop), self.input(shop)?);
        self.keep_untouched_lists(&shown, &mut new, old);
        if self.has_own_codes() && shown.has_own_codes() {
            new.stock = old.stock;
        }
        for (is_untouched, new, old) in [
            (self.opens_at == shown.opens_at, &mut new.opens_at, &old.opens_at),
            (self.closes_at == shown.closes_at, &mut new.closes_at, &old.closes_at),
            (self.valid_from == shown.valid_from, &mut new.valid_from, &old.valid_from),
            (self.valid_until == shown.valid_until, &mut new.valid_until, &old.valid_until),
        ] {
            // A time that the form's choices hide is not brought back.
            if is_untouched && new.is_some() {
                new.clone_from(old);
            }
        }
        let guards = match self.audience != "drop" && self.audience == shown.audience {
            true => spec.guards,
            false => guards_form::edited(spec.guards, new.guards()),
        };
        Ok(new.with_guards(guards))
    }

    /// Parses the form's numbers. [`TemplateInput::check`] validates the rest, as it does for the
    /// JSON API. Fields that the form's choices hide are ignored.
    pub fn input(&self, shop: &Shop) -> Result<TemplateInput, Refusal> {
        let money = |typed| text::filled(typed).map(|typed| shop.currency.read(typed)).transpose();
        let filled = |typed| text::filled(typed).map(str::to_owned);
        let discount = self.discount(shop.currency)?;
        let item_value = if self.kind == "free_item" { money(&self.item_value) } else { Ok(None) };
        let guards = if self.audience == "drop" { self.guards() } else { Guards::default() };
        let is_claimed = self.audience != "private";
        let has_window = is_claimed && !self.is_weekly();
        let has_opening = has_window && matches!(self.opens_when.as_str(), "" | "later");
        let opens_at = filled(&self.opens_at).filter(|_| has_opening);
        if has_window && self.opens_when == "later" && opens_at.is_none() {
            return Err(Reason::Required.at("opens_at"));
        }
        let is_in_hours = self.valid_unit == "hours";
        let if_held =
            |typed: &str| if self.is_automatic() { Ok(None) } else { optional_count(typed) };
        let (valid_for, notice) = (if_held(&self.valid_for), if_held(&self.expiry_notice_days));
        let budget = if self.is_shared() { money(&self.budget) } else { Ok(None) };
        let most = if is_in_hours { MAX_VALID_HOURS } else { MAX_VALID_DAYS };
        let valid_for = valid_for.and_then(|n| n.map(|n| text::within(n, 1..=most)).transpose());
        let valid_for = valid_for.at("valid_hours")?.map(i64::from);
        let is_ticked = |name: &str| self.ticked.contains_key(name);
        let days = Weekday::iter().filter(|day| is_ticked(&format!("day_{}", <&str>::from(day))));
        let hours = Hours { from: self.hours_from.clone(), until: self.hours_until.clone() };
        let has_hours = text::filled(&hours.from).or(text::filled(&hours.until)).is_some();
        Ok(TemplateInput {
            public_code: (self.audience == "code").then(|| self.public_code.clone()),
            applies_to: self.applies_to.parse().ok(),
            stackable: Some(is_ticked("stackable")),
            holder_only: Some(is_ticked("holder_only")),
            restore_on_refund: Some(is_ticked("restore_on_refund")),
            who: Some(guards.who),
            member_list_id: guards.member_list,
            verified_only: Some(guards.verified_only),
            proof_of_work: Some(guards.proof_of_work),
            weekdays: Some(days.collect()),
            hours: has_hours.then_some(hours),
            branches: Some(branch_form::read(&self.ticked, shop)?),
            name: self.name.clone(),
            headline: Some(self.headline.clone()),
            discount,
            item_value: item_value.at("item_value")?,
            min_spend: money(&self.min_spend).at("min_spend")?,
            min_spend_counts: self.min_spend_counts.parse().ok(),
            min_quantity: optional_count(&self.min_quantity).at("min_quantity")?,
            first_order_only: is_ticked("first_order_only").then_some(true),
            skus: Some(listed(&self.skus).unwrap_or_default()),
            tags: listed(&self.tags),
            except_skus: listed(&self.except_skus),
            except_tags: listed(&self.except_tags),
            terms: Some(self.terms.clone()),
            stock: self.read_stock().at("stock")?,
            per_person: self.read_per_person().at("per_person")?,
            budget: budget.at("budget")?,
            own_codes: self.has_own_codes().then_some(true),
            own_code_link: filled(&self.own_code_link).filter(|_| self.has_own_codes()),
            audience: self.audience.parse().ok(),
            allocation: self.allocation.parse().ok().filter(|_| self.audience == "drop"),
            expiry_notice_days: notice.at("expiry_notice_days")?,
            opens_at,
            closes_at: filled(&self.closes_at).filter(|_| has_window),
            valid_from: filled(&self.valid_from),
            valid_hours: valid_for.filter(|_| is_in_hours),
            valid_days: valid_for.filter(|_| !is_in_hours),
            valid_until: filled(&self.valid_until),
        })
    }
}
