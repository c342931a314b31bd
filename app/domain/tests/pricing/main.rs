//! Property tests of pricing, suggestions and refunds, over seeded random carts.

#![allow(clippy::unwrap_used)]

mod first_release;
mod generators;
mod model;

use dibs_domain::{
    cart::{Line, LineKind, MAX_CODES, MAX_LINES, MAX_QUANTITY},
    conditions::MinSpendCounts,
    discount::{BuyGet, Discount},
    money::Currency,
    pricing::{Basket, Candidate, Price},
    redemption::ReturnedLine,
    refusal::Refusal,
    rules::AppliesTo,
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::generators::{Offer, automatic, carts, coupons, first_coupons, line, stackable};

fn basket(lines: &[Line]) -> Basket<'_> {
    Basket::new(lines, false, Currency::parse("USD").unwrap())
}

fn candidates(offers: &[Offer]) -> Vec<Candidate<'_>> {
    offers.iter().map(Offer::candidate).collect()
}

fn price(lines: &[Line], typed: &[Offer], automatic: &[Offer]) -> Result<Price, Refusal> {
    basket(lines).price(&candidates(typed), &candidates(automatic))
}

/// Prices the cart, dropping each code that is refused, as a shopper would.
fn price_what_fits(lines: &[Line], typed: &mut Vec<Offer>, automatic: &[Offer]) -> Price {
    loop {
        match price(lines, typed, automatic) {
            Ok(price) => return price,
            Err(refusal) => typed.retain(|offer| offer.code != refusal.coupon_code),
        }
    }
}

fn shares(price: &Price) -> Vec<i64> {
    price.lines.iter().map(|line| line.discount).collect()
}

fn subsets(offers: &[Offer]) -> impl Iterator<Item = Vec<&Offer>> {
    (0..1 << offers.len()).map(move |mask: u32| {
        offers.iter().zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).map(|it| it.0).collect()
    })
}

/// Returns the model's largest discount with all that is `typed`, and any of the automatic offers.
fn largest(lines: &[Line], typed: &[&Offer], automatic: &[Offer]) -> Option<i64> {
    let priced =
        subsets(automatic).filter_map(|some| model::price(lines, &[typed, &some].concat()));
    priced.map(|shares| shares.iter().sum()).max()
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(4);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn prices_are_the_first_releases(lines in carts(), coupons in first_coupons()) {
        let today = price(&lines, &coupons, &[])
            .map(|price| (shares(&price), price.codes.into_iter().map(|it| (it.code, it.discount)).collect()))
            .map_err(|refusal| (refusal.code, refusal.coupon_code.unwrap(), refusal.shortfall));
        prop_assert_eq!(today, first_release::price(&lines, &coupons));
    }

    #[test]
    fn prices_and_refusals_are_the_models(lines in carts(), mut coupons in coupons(5)) {
        let model = |coupons: &[Offer]| model::price(&lines, &Vec::from_iter(coupons));
        prop_assert_eq!(price(&lines, &coupons, &[]).is_ok(), model(&coupons).is_some());
        let price = price_what_fits(&lines, &mut coupons, &[]);
        prop_assert_eq!(Some(shares(&price)), model(&coupons));
    }

    #[test]
    fn shares_sum_exactly_and_stay_within_their_lines(
        lines in carts(),
        mut coupons in coupons(5),
        automatic in automatic(4),
    ) {
        let price = price_what_fits(&lines, &mut coupons, &automatic);
        let parts = price.codes.iter().map(|it| it.discount).chain(price.automatic.iter().map(|it| it.discount));
        prop_assert!(parts.clone().all(|discount| discount >= 0));
        prop_assert_eq!(parts.sum::<i64>(), shares(&price).iter().sum::<i64>());
        for priced in &price.lines {
            prop_assert!(priced.discount >= 0 && priced.paid() >= 0);
            prop_assert!(priced.line.kind != LineKind::Other || priced.discount == 0);
        }
    }

    #[test]
    fn the_order_of_codes_and_of_offers_does_not_matter(
        lines in carts(),
        (coupons, shuffled) in coupons(4).prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
        automatic in automatic(3),
    ) {
        let reversed = Vec::from_iter(automatic.iter().rev().cloned());
        prop_assert_eq!(price(&lines, &coupons, &automatic), price(&lines, &shuffled, &reversed));
    }

    #[test]
    fn refunds_in_any_steps_sum_to_what_was_paid(
        lines in carts(),
        mut coupons in coupons(5),
        steps in vec((0..12_usize, 1..4_i64), 0..40),
    ) {
        let (mut price, mut paid_back) = (price_what_fits(&lines, &mut coupons, &[]), 0);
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

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn automatic_offers_make_the_largest_total(lines in carts(), mut typed in coupons(2), automatic in automatic(5)) {
        let price = price_what_fits(&lines, &mut typed, &automatic);
        prop_assert_eq!(Some(price.discount()), largest(&lines, &Vec::from_iter(&typed), &automatic));
        prop_assert!(price.automatic.iter().all(|offer| offer.discount > 0));
    }

    #[test]
    fn the_best_is_the_largest_then_the_fewest_then_the_earliest(
        lines in carts(),
        wallet in coupons(5),
        automatic in automatic(2),
    ) {
        let scored = subsets(&wallet).filter_map(|some| {
            let places = Vec::from_iter(some.iter().map(|offer| offer.template));
            Some((-largest(&lines, &some, &automatic)?, some.len(), places))
        });
        let best = basket(&lines).best(&candidates(&wallet), &candidates(&automatic)).best;
        let is_chosen = |offer: &&Offer| best.codes.iter().any(|it| Some(&it.code) == offer.code.as_ref());
        let places = Vec::from_iter(wallet.iter().filter(is_chosen).map(|offer| offer.template));
        prop_assert_eq!(Some((-best.discount(), places.len(), places)), scored.min());
    }

    #[test]
    fn past_the_exact_bound_the_best_is_a_real_quote_that_beats_any_one_coupon(
        lines in carts(),
        mut wallet in coupons(50),
        automatic in automatic(20),
    ) {
        let suggested = basket(&lines).best(&candidates(&wallet), &candidates(&automatic));
        let best = suggested.best;
        prop_assert!(best.codes.len() <= MAX_CODES);
        prop_assert!(suggested.alone.iter().flatten().all(|alone| *alone <= best.discount()));
        prop_assert!(price(&lines, &[], &automatic).unwrap().discount() <= best.discount());
        wallet.retain(|offer| best.codes.iter().any(|it| Some(&it.code) == offer.code.as_ref()));
        prop_assert_eq!(price(&lines, &wallet, &automatic), Ok(best));
    }
}

/// A billion units would not fit in memory, nor be priced in a test's time, one by one.
#[test]
fn the_largest_cart_is_priced_without_counting_out_its_units() {
    let lines = Vec::from_iter((8..8 + MAX_LINES).map(|index| line(index, MAX_QUANTITY, 1_000)));
    let pairs = BuyGet { buy: 1, get: 1, basis_points: 5_000, max_sets: None, get_skus: vec![] };
    let offers =
        [Discount::Price { unit_price: 800, max_units: None }, Discount::BuyGet(pairs)].map(
            |discount| Offer { code: None, template: 1, value: stackable(discount), budget: None },
        );
    assert_eq!(price(&lines, &[], &offers).unwrap().total(), 600 * 1_000_000_000);
}

#[test]
fn a_small_offer_is_left_out_if_it_would_cost_a_larger_one() {
    let offer = |template, value| Offer { code: None, template, value, budget: None };
    let mut free_shipping = stackable(Discount::Percent { basis_points: 10_000, cap: None });
    free_shipping.min_spend = Some(5_000);
    free_shipping.rules.applies_to = AppliesTo::Shipping;
    free_shipping.conditions.min_spend_counts = MinSpendCounts::CartAfterDiscounts;
    let offers = [offer(1, stackable(Discount::Amount(100))), offer(2, free_shipping)];
    for (goods, discount) in [(4_999, 100), (5_099, 700), (5_100, 800)] {
        let lines = [line(0, 1, goods), line(3, 1, 700)];
        assert_eq!(price(&lines, &[], &offers).unwrap().discount(), discount);
    }
}

/// The second free item is worth far more after the first than by itself.
#[test]
fn an_offer_that_adds_nothing_to_two_free_items_is_left_out() {
    let offer = |template, it| Offer { code: None, template, value: stackable(it), budget: None };
    let offers = [
        offer(1, Discount::Price { unit_price: 4_900, max_units: None }),
        offer(2, Discount::FreeItem),
        offer(3, Discount::FreeItem),
    ];
    let priced = price(&[line(0, 1, 100), line(1, 1, 5_000)], &[], &offers).unwrap();
    let given = Vec::from_iter(priced.automatic.iter().map(|it| (it.template.0, it.discount)));
    assert_eq!(given, [(2, 100), (3, 5_000)]);
}
