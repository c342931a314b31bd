//! Seeded random carts and offers, from so few prices and names that ties and overlaps are common.

use dibs_domain::{
    cart::{Line, LineKind},
    code::CouponCode,
    conditions::{Conditions, MinSpendCounts},
    discount::{BuyGet, Discount, Off, Tier},
    id::TemplateId,
    money::MAX_AMOUNT,
    pricing::Candidate,
    reference::Reference,
    rules::{AppliesTo, Rules},
    spec::Value,
};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
};

const SKUS: [&str; 3] = ["A", "B", "C"];
const TAGS: [&str; 2] = ["sale", "tea"];

#[derive(Clone, Debug)]
pub struct Offer {
    pub code: Option<CouponCode>,
    pub template: u64,
    pub value: Value,
    pub budget: Option<i64>,
}

impl Offer {
    pub fn candidate(&self) -> Candidate<'_> {
        let (code, template) = (self.code.as_ref(), TemplateId(self.template));
        Candidate { code, template, name: "", value: &self.value, budget_left: self.budget }
    }
}

pub fn line(index: usize, quantity: u32, unit_price: i64) -> Line {
    Line {
        id: Reference::parse(&index.to_string(), "id").unwrap(),
        sku: SKUS[index % 3].into(),
        tags: TAGS.get(index % 4).map(|tag| tag.to_uppercase()).into_iter().collect(),
        quantity,
        unit_price,
        kind: match index {
            3 | 7 => LineKind::Shipping,
            5 => LineKind::Other,
            _ => LineKind::Goods,
        },
    }
}

pub fn stackable(discount: Discount) -> Value {
    Value {
        discount,
        min_spend: None,
        skus: Vec::new(),
        product_names: [].into(),
        terms: String::new(),
        rules: Rules { stackable: true, ..Rules::default() },
        conditions: Conditions::default(),
    }
}

fn amounts() -> impl Strategy<Value = i64> {
    prop_oneof![2 => 0..4_i64, 2 => Just(450), 5 => 0..5_000_i64, 1 => 0..MAX_AMOUNT / 100]
}

fn percents() -> impl Strategy<Value = u16> {
    prop_oneof![Just(1_000), Just(5_000), Just(10_000), 1..=10_000_u16]
}

fn names(from: &'static [&'static str], odds: f64) -> impl Strategy<Value = Vec<String>> {
    option::weighted(odds, subsequence(from, 1..from.len()))
        .prop_map(|names| names.into_iter().flatten().map(str::to_owned).collect())
}

/// Generates carts. Each has a line for every SKU and for shipping, so that most coupons apply.
pub fn carts() -> impl Strategy<Value = Vec<Line>> {
    vec((1..8_u32, amounts()), 4..12).prop_map(|drawn| {
        drawn.into_iter().enumerate().map(|(index, (n, price))| line(index, n, price)).collect()
    })
}

fn first_kinds() -> impl Strategy<Value = Discount> {
    prop_oneof![
        amounts().prop_map(|amount| Discount::Amount(amount + 1)),
        (percents(), option::of(amounts()))
            .prop_map(|(basis_points, cap)| Discount::Percent { basis_points, cap }),
        Just(Discount::FreeItem),
    ]
}

fn discounts() -> impl Strategy<Value = Discount> {
    let off = prop_oneof![(1..900_i64).prop_map(Off::Amount), percents().prop_map(Off::Percent)];
    let deal = (1..3_u32, 1..3_u32, percents(), option::of(1..3_u32), names(&SKUS, 0.5));
    prop_oneof![
        3 => first_kinds(),
        1 => (1..3_000_i64, 1..500_i64, option::of(1..2_000_i64))
            .prop_map(|(spend, amount, cap)| Discount::Every { spend, amount, cap }),
        1 => vec(off, 1..4).prop_map(|offs| {
            let tier = |(off, step): (Off, i64)| Tier { min_spend: 500 + 8_000 * step, off };
            Discount::Tiers(offs.into_iter().zip(0..).map(tier).collect())
        }),
        3 => deal.prop_map(|(buy, get, basis_points, max_sets, get_skus)| {
            Discount::BuyGet(BuyGet { buy, get, basis_points, max_sets, get_skus })
        }),
        1 => (amounts(), option::of(1..9_u32))
            .prop_map(|(unit_price, max_units)| Discount::Price { unit_price, max_units }),
    ]
}

fn values(discounts: impl Strategy<Value = Discount>) -> impl Strategy<Value = Value> {
    let minimum = option::weighted(0.3, 1..20_000_i64);
    let drawn = (discounts, names(&SKUS, 0.5), minimum, prop::bool::weighted(0.2), 0..20_u8);
    drawn.prop_map(|(discount, skus, min_spend, is_shipping, dice)| {
        let is_shipping = is_shipping && !matches!(discount, Discount::BuyGet(_));
        let applies_to = if is_shipping { AppliesTo::Shipping } else { AppliesTo::Goods };
        let rules = Rules { applies_to, stackable: dice > 0, ..Rules::default() };
        Value { skus, min_spend, rules, ..stackable(discount) }
    })
}

fn values_with_conditions() -> impl Strategy<Value = Value> {
    use MinSpendCounts::{Cart, CartAfterDiscounts, Scope};
    let lists = (names(&TAGS, 0.2), names(&SKUS, 0.1), names(&TAGS, 0.2));
    let rest = (option::weighted(0.1, 1..9_u32), select(vec![Scope, Cart, CartAfterDiscounts]));
    (values(discounts()), lists, rest).prop_map(|(value, lists, (min_quantity, counts))| {
        let (tags, except_skus, except_tags) = lists;
        let is_tiers = matches!(value.discount, Discount::Tiers(_));
        let min_spend_counts = if is_tiers && counts == CartAfterDiscounts { Cart } else { counts };
        let first_order_only = false;
        let conditions = Conditions {
            tags,
            except_skus,
            except_tags,
            min_quantity,
            first_order_only,
            min_spend_counts,
        };
        Value { conditions, ..value }
    })
}

fn with_codes(values: Vec<Value>) -> Vec<Offer> {
    let coupon = |(value, template): (Value, u64)| {
        // The codes' order is neither that of the list nor that of the templates.
        let code = Some(CouponCode::read(&format!("CODE{}", (template * 37 + 50) % 101)));
        Offer { code, template, value, budget: None }
    };
    values.into_iter().zip(0..).map(coupon).collect()
}

/// Generates coupons such as the first release had.
pub fn first_coupons() -> impl Strategy<Value = Vec<Offer>> {
    vec(values(first_kinds()), 0..6).prop_map(with_codes)
}

pub fn coupons(most: usize) -> impl Strategy<Value = Vec<Offer>> {
    vec(values_with_conditions(), 0..=most).prop_map(with_codes)
}

pub fn automatic(most: usize) -> impl Strategy<Value = Vec<Offer>> {
    let drawn = (values_with_conditions(), option::weighted(0.2, 0..2_000_i64), any::<bool>());
    vec(drawn, 0..=most).prop_map(|drawn| {
        let offer = |((mut value, budget, stacks), template): ((Value, _, _), _)| {
            value.rules.stackable = stacks || template % 2 == 0;
            Offer { code: None, template, value, budget }
        };
        drawn.into_iter().zip(100..).map(offer).collect()
    })
}
