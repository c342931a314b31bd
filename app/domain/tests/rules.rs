//! Tests of how money, times, codes and forms are parsed and formatted.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    code::{ALPHABET, CouponCode, LENGTH},
    id::ShopId,
    local_time::{self, DayBoundary},
    money::Currency,
    product_form::{self, ProductForm},
    refusal::Reason,
    shop::{self, Shop, ShopInput},
    spec::Validity,
    template_form::TemplateForm,
    text,
};
use jiff::Timestamp;
use rand::{RngExt, SeedableRng, rngs::StdRng};

#[test]
fn money_is_read_as_people_type_it() {
    for (currency, typed, read) in [
        ("USD", "12.50", Ok(1_250)),
        ("USD", " $12.5 ", Ok(1_250)),
        ("EUR", "12,50 €", Ok(1_250)),
        ("EUR", "1.200,50", Ok(120_050)),
        ("USD", "1,200.50", Ok(120_050)),
        ("USD", "1,200,000", Ok(120_000_000)),
        ("CHF", "1'200", Ok(120_000)),
        ("CNY", "￥１２。５", Ok(1_250)),
        ("USD", ".5", Ok(50)),
        ("JPY", "1,200", Ok(1_200)),
        ("KWD", "1.200", Ok(1_200)),
        ("USD", "1,200", Err(Reason::AmbiguousNumber)),
        ("USD", "0.125", Err(Reason::TooPrecise { max: 2 })),
        ("JPY", "12.5", Err(Reason::TooPrecise { max: 0 })),
        ("USD", "1.2.3", Err(Reason::NotNumber)),
        ("USD", "1e3", Err(Reason::NotNumber)),
        ("USD", " ", Err(Reason::Required)),
    ] {
        assert_eq!(Currency::parse(currency).unwrap().read(typed), read, "{typed}");
    }
    assert_eq!(
        ["1,000", "１０００", "1 000"].map(text::whole_number),
        [Ok(1_000), Ok(1_000), Ok(1_000)]
    );
    assert_eq!(text::whole_number("1.5"), Err(Reason::NotWholeNumber));
}

#[test]
fn every_amount_in_every_currency_reads_back_as_it_is_shown() {
    let mut rng = StdRng::seed_from_u64(1);
    for currency in Currency::current() {
        for digits in 1..=12 {
            let amount = rng.random_range(1..10_i64.pow(digits));
            assert_eq!(currency.read(&currency.typed(amount)), Ok(amount));
            assert_eq!(currency.read(&currency.show(amount)), Ok(amount), "{}", currency.code());
        }
    }
}

#[test]
fn times_are_read_in_the_zone_of_the_shop() {
    let zone = shop::time_zone("america/new york").unwrap();
    for (typed, edge, read) in [
        ("2030-01-31T09:30", DayBoundary::Start, Ok("2030-01-31T14:30:00Z")),
        ("2030/1/31 9:30:15", DayBoundary::End, Ok("2030-01-31T14:30:15Z")),
        ("2030年7月1日 09:30", DayBoundary::Start, Ok("2030-07-01T13:30:00Z")),
        ("2030-01-31T09:30:00.1234+08:00", DayBoundary::Start, Ok("2030-01-31T01:30:00.123Z")),
        ("2030-01-31", DayBoundary::Start, Ok("2030-01-31T05:00:00Z")),
        ("2030-03-10", DayBoundary::End, Ok("2030-03-11T04:00:00Z")),
        ("2030-03-10T02:30", DayBoundary::Start, Err(Reason::SkippedTime)),
        ("2030-11-03T01:30", DayBoundary::Start, Err(Reason::RepeatedTime)),
        ("01/02/2030", DayBoundary::Start, Err(Reason::NotTime)),
        ("01/02/30", DayBoundary::Start, Err(Reason::NotTime)),
        ("2030-02-30", DayBoundary::Start, Err(Reason::NotTime)),
        ("9999-12-31", DayBoundary::End, Err(Reason::NotTime)),
    ] {
        assert_eq!(
            local_time::read(typed, &zone, edge),
            read.map(|time| time.parse().unwrap()),
            "{typed}"
        );
    }
}

#[test]
fn a_coupon_lasts_until_whichever_ends_first() {
    let day = |n: i64| Timestamp::from_second(n * 86_400).unwrap();
    for (from, hours, until, span) in [
        (None, None, None, (10, 40)),
        (None, Some(48), None, (10, 12)),
        (None, None, Some(100), (10, 100)),
        (None, Some(48), Some(11), (10, 11)),
        (Some(20), Some(48), Some(100), (20, 22)),
        (Some(5), Some(48), None, (10, 12)),
        (Some(50), None, None, (50, 80)),
    ] {
        let validity = Validity { from: from.map(day), hours, days: None, until: until.map(day) };
        assert_eq!(
            validity.span(day(10), &jiff::tz::TimeZone::UTC),
            (day(span.0), day(span.1)),
            "{validity:?}"
        );
    }
}

#[test]
fn codes_carry_sixty_bits_and_read_back_however_they_are_typed() {
    assert!((ALPHABET.len() as f64).log2() * LENGTH as f64 >= 60.0);
    assert!(!ALPHABET.iter().any(|character| b"0O1IL2Z5S8BUV".contains(character)));
    let code = CouponCode::random();
    assert_eq!(CouponCode::read(&code.spaced().to_lowercase()), code);
    assert_eq!(CouponCode::read(" ａｃ３－d4 — e6").as_str(), "AC3D4E6");
}

fn cafe() -> Shop {
    let input = ShopInput {
        name: "Café".into(),
        currency: "cny".into(),
        time_zone: "Asia/Shanghai".into(),
        country: "cn".into(),
        language: None,
        owner: None,
        is_test: false,
    };
    Shop::new(ShopId(1), &input).unwrap()
}

#[test]
fn sizes_and_their_stock_are_read_as_people_type_them() {
    let shop = cafe();
    for (sizes, stock, read) in [
        ("S M  L 2XL", "3", "S=3|M=3|L=3|2XL=3"),
        ("40 / 41 / 42.5", "1,2, 3", "40=1|41=2|42.5=3"),
        ("US 8 US 9", "100,200", "US 8=100|US 9=200"),
        ("S/M, L/XL", "2,000, 500", "S/M=2000|L/XL=500"),
        ("S，M", "1,500", "S=1500|M=1500"),
        ("42 2/3", "10,000", "42 2/3=10000"),
        ("One size fits all", "1 000", "One size fits all=1000"),
        ("S, M, L", "2,000, 500", "refused"),
    ] {
        let (sizes, stock, price) = (sizes.into(), stock.into(), "9".into());
        let form = ProductForm { sizes, stock, price, ..ProductForm::default() };
        let shown = form.input(&shop).map(|input| {
            let each = input.sizes.iter();
            let each = each.map(|it| format!("{}={}", it.label, it.stock.unwrap_or(input.stock)));
            Vec::from_iter(each).join("|")
        });
        assert_eq!(shown.as_deref().unwrap_or("refused"), read);
    }
    assert_eq!(product_form::one_label("42,5"), Ok("42,5".to_owned()));
    assert_eq!(product_form::one_label("US 13, US 14"), Err(Reason::OneSizeAtATime));
}

#[test]
fn a_template_survives_the_trip_through_its_form() {
    let shop = cafe();
    let typed = TemplateForm {
        name: "Tea".into(),
        kind: "percent".into(),
        percent: "12,5 %".into(),
        cap: "¥10".into(),
        skus: "green，black\r\n\r\n green ;oolong".into(),
        opens_when: "later".into(),
        opens_at: "2030-01-31T09:30:15".into(),
        valid_for: "36".into(),
        valid_unit: "hours".into(),
        valid_until: "2030-02-28".into(),
        ..TemplateForm::blank()
    };
    let check = |form: &TemplateForm| form.input(&shop).unwrap().check(&shop).unwrap();
    let (spec, stock) = check(&typed);
    assert_eq!(spec.value.skus, ["green", "black", "oolong"]);
    let shown = TemplateForm::of(&spec, stock, &shop);
    assert_eq!((&*shown.percent, &*shown.valid_until), ("12.5", "2030-02-28"));
    assert_eq!(check(&shown), (spec, stock));
}
