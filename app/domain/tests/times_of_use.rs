//! Tests of when a coupon may be spent, on a clock that the test moves.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    code::CouponCode,
    coupon::Channel,
    coupon::{Coupon, Status},
    discount::DiscountInput,
    id::{CouponId, ShopId, TemplateId},
    refusal::Code,
    rules::{Hours, Weekday},
    shop::{Shop, ShopInput},
    spec::TemplateInput,
};
use jiff::Timestamp;

fn new_york() -> Shop {
    let [name, currency, time_zone, country] =
        ["Café", "USD", "America/New_York", "US"].map(String::from);
    Shop::new(ShopId(1), &ShopInput { name, currency, time_zone, country, ..ShopInput::default() })
        .unwrap()
}

fn plain() -> TemplateInput {
    TemplateInput::plain("Lunch", DiscountInput::FreeItem {}, 1)
}

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

#[test]
fn a_week_across_a_change_of_the_clocks_ends_at_the_same_local_time() {
    let berlin =
        Shop { time_zone: dibs_domain::shop::time_zone("Europe/Berlin").unwrap(), ..new_york() };
    let (spec, _) = TemplateInput { valid_days: Some(7), ..plain() }.check(&berlin).unwrap();
    let (_, end) = spec.validity.span(at("2027-10-25T00:00+02:00"), &berlin.time_zone);
    assert_eq!(end, at("2027-11-01T00:00+01:00"));
}

#[test]
fn a_bare_last_day_lasts_to_its_end_in_the_shop() {
    let (spec, _) = TemplateInput { valid_until: Some("2030-08-13".into()), ..plain() }
        .check(&new_york())
        .unwrap();
    let issued_at = at("2030-08-01T00:00Z");
    let (valid_from, expires_at) = spec.validity.span(issued_at, &new_york().time_zone);
    let coupon = Coupon {
        own_code: None,
        id: CouponId(1),
        template: TemplateId(1),
        code: CouponCode::random(),
        holder: None,
        wallet: None,
        state: Status::Unused,
        redemption: None,
        held_until: None,
        source: Channel::Drop,
        issued_at,
        valid_from,
        expires_at,
        updated_at: None,
    };
    let spend =
        |time| coupon.allow_spending(None, at(time), &new_york()).map_err(|refusal| refusal.code);
    assert_eq!(spend("2030-08-13T23:59:59.999-04:00"), Ok(()));
    assert_eq!(spend("2030-08-14T04:00Z"), Err(Code::CouponExpired));
    assert_eq!(spend("2030-07-31T23:59Z"), Err(Code::NotValidNow));
}

#[test]
fn days_and_hours_are_the_shops_and_a_night_belongs_to_the_day_it_starts() {
    // 16 August and 6 December 2030 are Fridays.
    for (from, until, time, is_allowed) in [
        ("11:00", "2 pm", "2030-08-16T11:00-04:00", true),
        ("11:00", "2 pm", "2030-08-16T11:00Z", false),
        ("11.00", "14:00", "2030-08-16T13:59:59-04:00", true),
        ("11:00", "14:00", "2030-08-16T14:00-04:00", false),
        ("11:00", "14:00", "2030-08-17T12:00-04:00", false),
        ("11:00", "14:00", "2030-12-06T13:30-05:00", true),
        ("22:00", "2:00", "2030-08-16T23:00-04:00", true),
        ("22:00", "2:00", "2030-08-17T01:59-04:00", true),
        ("22:00", "2:00", "2030-08-16T01:59-04:00", false),
        ("22:00", "2:00", "2030-08-16T12:00-04:00", false),
        ("18:00", "24:00", "2030-08-16T23:59-04:00", true),
        ("18:00", "24:00", "2030-08-17T00:00-04:00", false),
    ] {
        let hours = Some(Hours { from: from.into(), until: until.into() });
        let (spec, _) = TemplateInput { hours, weekdays: Some(vec![Weekday::Fri]), ..plain() }
            .check(&new_york())
            .unwrap();
        assert_eq!(
            spec.value.rules.allow_time(at(time), &new_york()).is_ok(),
            is_allowed,
            "{from} {time}"
        );
    }
}
