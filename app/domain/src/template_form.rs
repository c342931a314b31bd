//! The form for a template, with decimal money, local times and a list of SKUs in one field.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use strum::IntoEnumIterator;

use crate::{
    branch_form,
    discount::DiscountInput,
    guards::Guards,
    guards_form, local_time,
    refusal::{At, Reason, Refusal},
    rules::{Hours, Weekday},
    shop::Shop,
    spec::{MAX_VALID_DAYS, MAX_VALID_HOURS, Spec, TemplateInput},
    text,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct TemplateForm {
    pub name: String,
    pub headline: String,
    /// The kind of discount: `amount`, `percent` or `free_item`.
    pub kind: String,
    pub amount: String,
    pub percent: String,
    /// This is `zhe` if `percent` is in [折](crate::zhe), and otherwise it is the percentage off.
    pub percent_unit: String,
    pub cap: String,
    pub item_value: String,
    pub min_spend: String,
    pub skus: String,
    pub terms: String,
    /// The audience: `drop`, `private` or `code`.
    pub audience: String,
    pub public_code: String,
    pub allocation: String,
    pub who: String,
    pub member_list_id: String,
    pub expiry_notice_days: String,
    pub stock: String,
    pub per_person: String,
    /// `now`, `later` or `weekly`. A form that offers no such choice leaves it to `opens_at`.
    pub opens_when: String,
    pub repeat_time: String,
    pub repeat_minutes: String,
    pub opens_at: String,
    pub closes_at: String,
    pub valid_from: String,
    /// How long a coupon lasts, counted in `valid_unit`, which is `days` or `hours`.
    pub valid_for: String,
    pub valid_unit: String,
    pub valid_until: String,
    pub applies_to: String,
    pub hours_from: String,
    pub hours_until: String,
    /// The ticked checkboxes, such as `stackable`, `day_mon` or `branch_123`, and the typed branches.
    #[serde(flatten)]
    pub ticked: BTreeMap<String, String>,
}

impl TemplateForm {
    /// Returns the form for a new template, with its defaults.
    pub fn blank() -> Self {
        Self {
            kind: "amount".into(),
            audience: "drop".into(),
            allocation: "first_come".into(),
            who: "anyone".into(),
            stock: "100".into(),
            per_person: "1".into(),
            opens_when: "now".into(),
            valid_unit: "days".into(),
            applies_to: "goods".into(),
            ticked: [("restore_on_refund".into(), "on".into())].into(),
            ..Self::default()
        }
    }

    pub fn of(spec: &Spec, stock: u32, shop: &Shop) -> Self {
        let money =
            |amount: Option<i64>| amount.map(|n| shop.currency.typed(n)).unwrap_or_default();
        let time = |time: Option<Timestamp>| {
            time.map(|time| local_time::typed(time, &shop.time_zone)).unwrap_or_default()
        };
        let (kind, amount, percent, cap) = match spec.value.discount.into() {
            DiscountInput::Amount { amount } => ("amount", Some(amount), None, None),
            DiscountInput::Percent { percent, cap } => ("percent", None, Some(percent), cap),
            DiscountInput::FreeItem {} => ("free_item", None, None, None),
        };
        let (valid_for, valid_unit) = match spec.validity.hours {
            Some(hours) => (Some(hours), "hours"),
            None => (spec.validity.days, "days"),
        };
        let last_day =
            spec.validity.until.and_then(|end| local_time::last_day(end, &shop.time_zone));
        let (rules, hours) = (&spec.value.rules, spec.value.rules.typed_hours());
        let switches = [
            ("stackable", rules.stackable),
            ("holder_only", rules.holder_only),
            ("restore_on_refund", rules.restore_on_refund),
        ];
        let ticked =
            (switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned()))
                .chain(spec.guards.simplified().switches().map(str::to_owned))
                .chain(rules.weekdays.iter().map(|day| format!("day_{}", <&str>::from(day))))
                .chain(rules.branches.iter().map(|id| format!("branch_{id}")));
        let (who, member_list_id) = guards_form::typed(spec.guards);
        Self {
            who,
            member_list_id,
            public_code: spec
                .public_code
                .as_ref()
                .map(|code| code.as_str().into())
                .unwrap_or_default(),
            applies_to: <&str>::from(rules.applies_to).into(),
            hours_from: hours.as_ref().map(|hours| hours.from.clone()).unwrap_or_default(),
            hours_until: hours.map(|hours| hours.until).unwrap_or_default(),
            ticked: ticked.map(|name| (name, "on".into())).collect(),
            name: spec.name.clone(),
            headline: spec.headline.clone().unwrap_or_default(),
            kind: kind.into(),
            amount: money(amount),
            percent: percent.map(|percent| percent.to_string()).unwrap_or_default(),
            percent_unit: String::new(),
            cap: money(cap),
            item_value: money(spec.item_value),
            min_spend: money(spec.value.min_spend),
            skus: spec.value.skus.join("\n"),
            terms: spec.value.terms.clone(),
            audience: <&str>::from(spec.audience).into(),
            allocation: <&str>::from(spec.allocation).into(),
            expiry_notice_days: spec.expiry_notice_days.map(|n| n.to_string()).unwrap_or_default(),
            stock: stock.to_string(),
            per_person: spec.per_person.to_string(),
            opens_when: if spec.opens_at.is_some() { "later" } else { "now" }.into(),
            repeat_time: String::new(),
            repeat_minutes: String::new(),
            opens_at: time(spec.opens_at),
            closes_at: time(spec.closes_at),
            valid_from: time(spec.validity.from),
            valid_for: valid_for.map(|count| count.to_string()).unwrap_or_default(),
            valid_unit: valid_unit.into(),
            valid_until: last_day.map_or_else(|| time(spec.validity.until), |day| day.to_string()),
        }
    }

    /// Splits the Products field into its SKUs.
    pub fn listed_skus(&self) -> Vec<String> {
        let parts = self.skus.split(['\n', '\t', ',', ';', '，', '；', '、']);
        parts.filter_map(text::filled).map(str::to_owned).collect()
    }

    /// Parses the form as an edit of `old`. An untouched field keeps its stored value, even one
    /// that the form cannot express: a SKU with a comma in it, or a time in the hour that daylight
    /// saving repeats.
    pub fn input_for_edit(
        &self,
        old: &TemplateInput,
        shop: &Shop,
    ) -> Result<TemplateInput, Refusal> {
        // A stored name may break a rule that came later, and must still be open to mending.
        let (spec, stock) = TemplateInput { name: self.name.clone(), ..old.clone() }.check(shop)?;
        let (shown, mut new) = (Self::of(&spec, stock, shop), self.input(shop)?);
        if self.skus.lines().eq(shown.skus.lines()) {
            new.skus.clone_from(&old.skus);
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
        let time = |typed| text::filled(typed).map(str::to_owned);
        let discount = match self.kind.as_str() {
            "amount" => DiscountInput::Amount {
                amount: shop.currency.read(&self.amount).at("discount.amount")?,
            },
            "percent" => {
                let percent = self.basis_points().at("discount.percent")? as f64 / 100.0;
                DiscountInput::Percent { percent, cap: money(&self.cap).at("discount.cap")? }
            }
            "free_item" => DiscountInput::FreeItem {},
            _ => return Err(Reason::Required.at("discount")),
        };
        let item_value = if self.kind == "free_item" { money(&self.item_value) } else { Ok(None) };
        let guards = if self.audience == "drop" { self.guards() } else { Guards::default() };
        let is_claimed = self.audience != "private";
        let has_window = is_claimed && !self.is_weekly();
        let has_opening = has_window && matches!(self.opens_when.as_str(), "" | "later");
        let opens_at = time(&self.opens_at).filter(|_| has_opening);
        if has_window && self.opens_when == "later" && opens_at.is_none() {
            return Err(Reason::Required.at("opens_at"));
        }
        let is_in_hours = self.valid_unit == "hours";
        let valid_for = text::filled(&self.valid_for).map(text::whole_number).transpose();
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
            skus: Some(self.listed_skus()),
            terms: Some(self.terms.clone()),
            stock: text::whole_number(&self.stock).at("stock")?,
            per_person: text::whole_number(&self.per_person).at("per_person")?,
            audience: self.audience.parse().ok(),
            allocation: self.allocation.parse().ok().filter(|_| self.audience == "drop"),
            expiry_notice_days: text::filled(&self.expiry_notice_days)
                .map(text::whole_number)
                .transpose()
                .at("expiry_notice_days")?,
            opens_at,
            closes_at: time(&self.closes_at).filter(|_| has_window),
            valid_from: time(&self.valid_from),
            valid_hours: valid_for.filter(|_| is_in_hours),
            valid_days: valid_for.filter(|_| !is_in_hours),
            valid_until: time(&self.valid_until),
        })
    }
}
