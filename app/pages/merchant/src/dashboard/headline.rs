//! The main figures, each against the period before.

use std::cmp::Ordering;

use dibs_domain::shop::Shop;
use dibs_engine::reports::dashboard::{Dashboard, Figures, Scope};
use dibs_web::Language;
use leptos::prelude::*;

use super::filter;

/// Something that Home shows of a set of figures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Sales,
    Discount,
    Orders,
    Issued,
    Redeemed,
    Rate,
}

impl Measure {
    /// Returns the key of its name.
    pub fn key(self) -> &'static str {
        match self {
            Self::Sales => "figure-sales",
            Self::Discount => "figure-discount",
            Self::Orders => "column-paid-orders",
            Self::Issued => "count-issued",
            Self::Redeemed => "count-redeemed",
            Self::Rate => "figure-rate",
        }
    }

    /// Leaves out the measures that rest on issues, unless the figures have those.
    pub fn available(measures: &[Self], has_issues: bool) -> Vec<Self> {
        let is_known = |it: &Self| has_issues || !matches!(it, Self::Issued | Self::Rate);
        measures.iter().copied().filter(is_known).collect()
    }

    /// Returns an amount, a count or a whole percentage. There is no rate without issues.
    pub fn of(self, figures: &Figures) -> Option<i64> {
        match self {
            Self::Sales => Some(figures.all_sales()),
            Self::Discount => Some(figures.net_discount),
            Self::Orders => Some(figures.orders),
            Self::Issued => Some(figures.issued),
            Self::Redeemed => Some(figures.redeemed),
            Self::Rate => figures.rate().map(|rate| (rate * 100.0).round() as i64),
        }
    }

    pub fn is_money(self) -> bool {
        matches!(self, Self::Sales | Self::Discount)
    }

    pub fn show(self, language: Language, shop: &Shop, figures: &Figures) -> String {
        match self.of(figures) {
            None => "–".into(),
            Some(amount) if self.is_money() => shop.currency.exact(amount),
            Some(percent) if self == Self::Rate => format!("{percent}%"),
            Some(count) => language.count(count.max(0).unsigned_abs()),
        }
    }
}

pub fn view(
    language: Language,
    shop: &Shop,
    scope: Scope,
    it: &Dashboard,
    has_issues: bool,
) -> AnyView {
    use Measure::*;
    let mut measures =
        Measure::available(&[Sales, Discount, Redeemed, Issued, Rate, Orders], has_issues);
    let has_orders = it.total.orders > 0 || it.previous.orders > 0;
    measures.retain(|measure| *measure != Orders || has_orders);
    let tile = |measure: Measure| {
        let value = measure.show(language, shop, &it.total);
        let class = if value.chars().count() > 10 { "home-long" } else { "" };
        view! {
            <div class=class>
                <dt>{language.say(measure.key())}</dt>
                <dd>{value}</dd>
                {change(language, shop, measure, it)}
            </div>
        }
    };
    let money = |amount: i64| shop.currency.exact(amount);
    let mut sentences = Vec::new();
    if it.total.redeemed > 0 {
        let (sales, discount) = (money(it.total.sales), money(it.total.net_discount));
        let values = [("sales", sales.into()), ("discount", discount.into())];
        sentences.push(language.fill("home-coupons-paid", &values));
    }
    if it.total.orders > 0 {
        let values = [("sales", money(it.total.order_sales).into())];
        sentences.push(language.fill("home-sales-paid", &values));
    }
    let before = scope.period.before();
    let dates = filter::span(language, before.from, before.until);
    sentences.push(language.fill("home-compared", &[("dates", dates.into())]));
    view! {
        <dl class="figures home-figures">{measures.into_iter().map(tile).collect_view()}</dl>
        <p class="hint">{sentences.join(" ")}</p>
    }
    .into_any()
}

/// Says how a measure has moved. More discount is neither good nor bad, so it gets no colour.
fn change(language: Language, shop: &Shop, measure: Measure, it: &Dashboard) -> Option<AnyView> {
    let (now, before) = (measure.of(&it.total)?, measure.of(&it.previous)?);
    let (key, tone) = match now.cmp(&before) {
        Ordering::Greater => ("home-up", "home-better"),
        Ordering::Less => ("home-down", "home-worse"),
        Ordering::Equal => ("home-same", ""),
    };
    let percent = (now.abs_diff(before) as f64 * 100.0 / before.max(1) as f64).round() as u64;
    let has_percent = before > 0 && percent > 0 && measure != Measure::Rate;
    let key = if has_percent { format!("{key}-by") } else { key.to_owned() };
    let values = [
        ("percent", language.count(percent).into()),
        ("before", measure.show(language, shop, &it.previous).into()),
    ];
    let class = format!("home-change {}", if measure == Measure::Discount { "" } else { tone });
    Some(view! { <dd class=class>{language.fill(&key, &values)}</dd> }.into_any())
}
