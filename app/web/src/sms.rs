//! Writes the text messages that go out in a shop's name. Each is as short as it can be, since a
//! provider charges for every 160 characters, or 70 in Chinese.

use dibs_domain::{draw::Allocation, shop::Shop, text_kind::TextKind};
use dibs_engine::{
    coupons::templates::CouponDetails,
    draws::{EntryStatus, OwnEntry, Prize},
    goods::orders::OrderDetails,
    localizer::Localizer,
    notify::texts::Wording,
    reminders::{Opening, stock_alerts::Subject},
};
use jiff::Timestamp;

use crate::{Language, Texts, campaign_path, claimable_path};

/// A longer name of a shop or an offer is cut to this.
const MAX_NAME_CHARS: usize = 30;

type Values = Vec<(&'static str, String)>;

pub fn coupon(
    texts: &Texts,
    language: Language,
    CouponDetails { coupon, spec, shop }: &CouponDetails,
    unsubscribe_link: &str,
) -> Wording {
    let variables = vec![
        ("shop", short(&shop.name)),
        ("offer", short(&language.headline(spec, shop))),
        ("code", coupon.own_code.as_deref().unwrap_or(coupon.code.as_str()).to_owned()),
    ];
    let links =
        vec![("link", texts.coupon_link(&coupon.code)), ("unsubscribe", unsubscribe_link.into())];
    write(language, (TextKind::Coupon, "sms-coupon"), variables, links)
}

pub fn reminder(texts: &Texts, language: Language, opening: &Opening) -> Wording {
    let Opening { of, name, shop, allocation, opens_at, .. } = opening;
    let variables = vec![
        ("shop", short(&shop.name)),
        ("name", short(name)),
        ("time", time(language, *opens_at, shop)),
    ];
    let link = format!("{}{}", texts.public_url, campaign_path(*of));
    let key = if *allocation == Allocation::Draw { "sms-draw-reminder" } else { "sms-reminder" };
    write(language, (TextKind::Reminder, key), variables, vec![("link", link)])
}

pub fn stock_alert(texts: &Texts, language: Language, subject: &Subject) -> Wording {
    let variables = vec![("shop", short(&subject.shop.name)), ("name", short(&subject.name))];
    let link = format!("{}{}", texts.public_url, claimable_path(subject.id));
    write(language, (TextKind::Stock, "sms-stock-alert"), variables, vec![("link", link)])
}

pub fn draw_result(texts: &Texts, language: Language, prize: &Prize, entry: &OwnEntry) -> Wording {
    let url = &texts.public_url;
    let page = format!("{url}{}", claimable_path(prize.claimable));
    let (result, link) = match &entry.standing {
        EntryStatus::Coupon(coupon) => (language.say("sms-won"), texts.coupon_link(&coupon.code)),
        EntryStatus::Order(order) => {
            let due = [("time", time(language, order.expires_at, &prize.shop).into())];
            let key = if prize.is_giveaway { "sms-won-giveaway" } else { "sms-won-order" };
            (language.fill(key, &due), format!("{url}/orders/{}", order.id))
        }
        EntryStatus::Waiting { place } if !prize.is_over => {
            (language.fill("sms-in-line", &[("place", language.count(*place).into())]), page)
        }
        EntryStatus::Lapsed => (language.say("sms-lapsed"), page),
        EntryStatus::Cancelled => (language.say("sms-called-off"), page),
        _ => (language.say("sms-not-won"), page),
    };
    let variables =
        vec![("shop", short(&prize.shop.name)), ("name", short(&prize.name)), ("result", result)];
    write(language, (TextKind::Draw, "sms-draw"), variables, vec![("link", link)])
}

pub fn shipped(texts: &Texts, language: Language, placed: &OrderDetails) -> Wording {
    let (tracking, url) = (placed.parcel.tracking.clone(), &texts.public_url);
    let link = tracking.link().unwrap_or_else(|| format!("{url}/orders/{}", placed.order.id));
    let parcel = Vec::from_iter(tracking.carrier.into_iter().chain(tracking.number)).join(" ");
    let variables = vec![
        ("shop", short(&placed.shop.name)),
        ("name", short(&placed.offer().product.title())),
        ("tracking", if parcel.is_empty() { language.say("sms-untracked") } else { parcel }),
    ];
    write(language, (TextKind::Shipped, "sms-shipped"), variables, vec![("link", link)])
}

/// Fills in the message `key`. The links are kept out of the variables, since Aliyun refuses them.
pub fn write(
    language: Language,
    (kind, key): (TextKind, &str),
    variables: Values,
    links: Values,
) -> Wording {
    let values = variables.iter().chain(&links).map(|(name, text)| (*name, text.clone().into()));
    Wording { kind, body: language.fill(key, &Vec::from_iter(values)), variables }
}

/// Formats a time on the shop's clock, without its year.
fn time(language: Language, time: Timestamp, shop: &Shop) -> String {
    language.brief_time(time, shop, time)
}

pub fn short(name: &str) -> String {
    if name.chars().count() <= MAX_NAME_CHARS {
        return name.to_owned();
    }
    // The one character for an ellipsis would put an English text in the costlier alphabet.
    String::from_iter(name.chars().take(MAX_NAME_CHARS - 3)) + "..."
}
