//! Property tests of pricing and refunds, over seeded random carts.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    cart::{Line, LineKind},
    code::CouponCode,
    discount::Discount,
    money::{Currency, MAX_AMOUNT},
    pricing::{self, Price},
    redemption::ReturnedLine,
    reference::Reference,
    rules::{AppliesTo, Rules},
    spec::Value,
};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::RngSeed,
};

const SKUS: [&str; 3] = ["A", "B", "C"];
type Coupons = Vec<(CouponCode, Value)>;

fn amounts() -> impl Strategy<Value = i64> {
    prop_oneof![0..4_i64, 0..5_000_i64, 0..MAX_AMOUNT / 100]
}

/// Generates carts. Each has a line for every SKU and for shipping, so that every coupon applies.
fn carts() -> impl Strategy<Value = Vec<Line>> {
    vec((1..8_u32, amounts()), 4..12).prop_map(|drawn| {
        let line = |(index, (quantity, unit_price)): (usize, (u32, i64))| Line {
            id: Reference::parse(&index.to_string(), "id").unwrap(),
            sku: SKUS[index % 3].into(),
            quantity,
            unit_price,
            kind: match index {
                3 | 7 => LineKind::Shipping,
                5 => LineKind::Other,
                _ => LineKind::Goods,
            },
        };
        drawn.into_iter().enumerate().map(line).collect()
    })
}

fn coupons() -> impl Strategy<Value = Coupons> {
    let percents = prop_oneof![Just(1_000), Just(10_000), 1..=10_000_u16];
    let discount = prop_oneof![
        amounts().prop_map(|amount| Discount::Amount(amount + 1)),
        (percents, option::of(amounts()))
            .prop_map(|(basis_points, cap)| Discount::Percent { basis_points, cap }),
        Just(Discount::FreeItem),
    ];
    let target = select(vec![AppliesTo::Goods, AppliesTo::Goods, AppliesTo::Shipping]);
    vec((discount, subsequence(&SKUS[..], 0..3), target), 0..6).prop_map(|drawn| {
        let coupon =
            |(index, (discount, skus, applies_to)): (usize, (Discount, Vec<&str>, AppliesTo))| {
                let rules = Rules { applies_to, stackable: true, ..Rules::default() };
                let skus = skus.into_iter().map(str::to_owned).collect();
                (
                    CouponCode::read(&format!("CODE{index}")),
                    Value {
                        discount,
                        min_spend: None,
                        skus,
                        product_names: [].into(),
                        terms: String::new(),
                        rules,
                    },
                )
            };
        drawn.into_iter().enumerate().map(coupon).collect()
    })
}

fn price(lines: &[Line], coupons: &Coupons) -> Price {
    let coupons: Vec<_> = coupons.iter().map(|(code, value)| (code, value)).collect();
    pricing::price(lines, &coupons, Currency::parse("USD").unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn shares_sum_to_the_discount(lines in carts(), coupons in coupons()) {
        let price = price(&lines, &coupons);
        prop_assert_eq!(price.lines.iter().map(|line| line.discount).sum::<i64>(), price.discount());
    }

    #[test]
    fn nothing_is_ever_negative_and_other_lines_are_untouched(lines in carts(), coupons in coupons()) {
        let price = price(&lines, &coupons);
        prop_assert!(price.total() >= 0 && price.codes.iter().all(|code| code.discount >= 0));
        for priced in &price.lines {
            prop_assert!(priced.discount >= 0 && priced.paid() >= 0);
            prop_assert!(priced.line.kind != LineKind::Other || priced.discount == 0);
        }
    }

    #[test]
    fn the_order_of_codes_does_not_matter(
        lines in carts(),
        (coupons, shuffled) in coupons().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        prop_assert_eq!(price(&lines, &coupons), price(&lines, &shuffled));
    }

    #[test]
    fn refunds_in_any_steps_sum_to_what_was_paid(
        lines in carts(),
        coupons in coupons(),
        steps in vec((0..12_usize, 1..4_i64), 0..40),
    ) {
        let (mut price, mut paid_back) = (price(&lines, &coupons), 0);
        let rest = (0..lines.len()).flat_map(|index| [(index, 1); 8]);
        for (index, quantity) in steps.into_iter().chain(rest) {
            let before = price.clone();
            match price.take_back(&[ReturnedLine { id: index.to_string(), quantity }]) {
                Ok(refunded) => paid_back += refunded[0].amount,
                Err(_) => prop_assert_eq!(&price, &before),
            }
            prop_assert!((before.refunded()..=price.total()).contains(&paid_back));
        }
        prop_assert_eq!(paid_back, price.total());
    }
}
