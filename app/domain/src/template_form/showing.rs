//! Fills a template's form with what is stored.

use jiff::Timestamp;

use super::{TemplateForm, typed_count};
use crate::{
    discount::DiscountInput,
    guards_form, local_time,
    shop::Shop,
    spec::{MAX_STOCK, Spec},
};

impl TemplateForm {
    pub fn of(spec: &Spec, stock: u32, shop: &Shop) -> Self {
        let money =
            |amount: Option<i64>| amount.map(|n| shop.currency.typed(n)).unwrap_or_default();
        let time = |time: Option<Timestamp>| {
            time.map(|time| local_time::typed(time, &shop.time_zone)).unwrap_or_default()
        };
        let (valid_for, valid_unit) = match spec.validity.hours {
            Some(hours) => (Some(hours), "hours"),
            None => (spec.validity.days, "days"),
        };
        let last_day =
            spec.validity.until.and_then(|end| local_time::last_day(end, &shop.time_zone));
        let (rules, hours) = (&spec.value.rules, spec.value.rules.typed_hours());
        let conditions = &spec.value.conditions;
        let switches = [
            ("first_order_only", conditions.first_order_only),
            (Self::OWN_CODES, spec.own_codes.is_some()),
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
        let mut form = Self {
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
            item_value: money(spec.item_value),
            min_spend: money(spec.value.min_spend),
            skus: spec.value.skus.join("\n"),
            min_spend_counts: <&str>::from(conditions.min_spend_counts).into(),
            min_quantity: typed_count(conditions.min_quantity),
            tags: conditions.tags.join("\n"),
            except_skus: conditions.except_skus.join("\n"),
            except_tags: conditions.except_tags.join("\n"),
            terms: spec.value.terms.clone(),
            audience: <&str>::from(spec.audience).into(),
            allocation: <&str>::from(spec.allocation).into(),
            expiry_notice_days: typed_count(spec.expiry_notice_days),
            budget: money(spec.budget),
            own_code_link: spec
                .own_codes
                .as_ref()
                .and_then(|it| it.link.clone())
                .unwrap_or_default(),
            opens_when: if spec.opens_at.is_some() { "later" } else { "now" }.into(),
            opens_at: time(spec.opens_at),
            closes_at: time(spec.closes_at),
            valid_from: time(spec.validity.from),
            valid_for: typed_count(valid_for),
            valid_unit: valid_unit.into(),
            valid_until: last_day.map_or_else(|| time(spec.validity.until), |day| day.to_string()),
            ..Self::blank()
        };
        form.show_discount(DiscountInput::from(&spec.value.discount), shop.currency);
        if form.is_automatic() {
            form.automatic_stock = typed_count(Some(stock).filter(|stock| *stock < MAX_STOCK));
            form.automatic_per_person = typed_count(spec.limit());
        } else {
            (form.stock, form.per_person) = (stock.to_string(), typed_count(spec.limit()));
        }
        form
    }
}
