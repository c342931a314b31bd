//! Words a coupon and a draw's result as the values that their emails are filled in with.

use dibs_engine::{
    coupons::templates::CouponDetails,
    draws::{EntryStatus, OwnEntry, Prize},
    localizer::Localizer,
};

use crate::{Language, Texts, claimable_path};

/// The name and the text of each value in an email's messages.
pub(crate) type Values = Vec<(&'static str, String)>;

impl Texts {
    pub(crate) fn coupon_values(
        &self,
        language: Language,
        CouponDetails { coupon, spec, shop }: &CouponDetails,
    ) -> Values {
        let worth = language.worth(&spec.value.discount, shop);
        // As on the coupon's face, the merchant's own headline comes first, and the worth under it.
        let mut lines = Vec::from_iter(spec.headline.as_ref().map(|_| worth.clone()));
        lines.extend(language.conditions(&spec.value, shop));
        lines.extend(spec.validity.from.map(|_| language.valid_from(coupon.valid_from, shop)));
        let until = language.zoned("valid-until", language.end(coupon.expires_at, shop), shop);
        lines.extend([until, spec.value.terms.clone()]);
        vec![
            ("shop", shop.name.clone()),
            ("name", spec.name.clone()),
            ("worth", spec.headline.clone().unwrap_or(worth)),
            ("conditions", lines.join("\n").trim_end().to_owned()),
            ("code", coupon.printed_code()),
            ("link", self.coupon_link(&coupon.code)),
        ]
    }

    pub(crate) fn draw_values(
        &self,
        language: Language,
        prize: &Prize,
        mine: &OwnEntry,
    ) -> (&'static str, Values) {
        let (url, shop) = (&self.public_url, &prize.shop);
        let mut values = vec![
            ("shop", shop.name.clone()),
            ("name", prize.name.clone()),
            ("entry", mine.id.to_string()),
            ("results", format!("{url}{}/draw", claimable_path(prize.claimable))),
        ];
        let key = match &mine.standing {
            EntryStatus::Coupon(coupon) => {
                let until = language.valid_until(coupon.expires_at, shop);
                values.extend([("link", self.coupon_link(&coupon.code)), ("until", until)]);
                "won-coupon"
            }
            EntryStatus::Order(order) => {
                values.push(("link", format!("{url}/orders/{}", order.id)));
                values.extend([
                    ("time", language.time(order.expires_at, shop)),
                    ("zone", language.zone_note(shop)),
                ]);
                if prize.is_giveaway { "won-giveaway" } else { "won-order" }
            }
            standing => {
                values.push(("outcome", language.standing(prize, standing)));
                if matches!(standing, EntryStatus::Cancelled) { "called-off" } else { "not-won" }
            }
        };
        (key, values)
    }
}
