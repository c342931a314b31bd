//! The choice to text a list its coupons, with the number of texts that it would send.

use dibs_domain::{shop::Shop, text_kind::TextKind};
use dibs_engine::{Result, distributions::Distribution, notify::texts};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

/// What texting a list would come to.
#[derive(Clone, Copy, Default)]
pub struct TextCount {
    texts: u32,
    /// The mobile numbers in countries that texts may not go to.
    elsewhere: u32,
    a_day: u32,
}

impl TextCount {
    /// Counts the texts of a list that has been read. All is 0 if coupons cannot be texted.
    pub async fn of(cx: &RequestContext, shop: &Shop, it: &Distribution) -> Result<Self> {
        let notify = &cx.engine().notify;
        if it.survey.mobiles.is_empty() || !texts::offers_for(notify, shop, TextKind::Coupon) {
            return Ok(Self::default());
        }
        let texts =
            it.survey.mobiles_in(&texts::countries_for(notify, shop, TextKind::Coupon).await?);
        let elsewhere = it.survey.mobiles.values().sum::<u32>() - texts;
        // No cap holds back a test shop's texts.
        let a_day = if shop.is_test { u32::MAX } else { texts::coupons_a_day(notify) };
        Ok(Self { texts, elsewhere, a_day })
    }

    pub fn view(self, language: Language, is_checked: bool) -> AnyView {
        let say = |key: &str, count: u32| {
            language.fill(key, &[("count", count.into()), ("texts", language.count(count).into())])
        };
        let choice = (self.texts > 0).then(|| {
            let label = say("field-text", self.texts);
            view! {
                <label class="check">
                    <input type="checkbox" name="text" checked=is_checked />
                    {label}
                </label>
            }
        });
        let hints = [
            (self.texts > 0).then(|| language.say("texts-consent")),
            (self.texts > self.a_day).then(|| say("texts-take-days", self.a_day)),
            (self.elsewhere > 0).then(|| say("texts-elsewhere", self.elsewhere)),
        ];
        let hint = |text: String| view! { <p class="hint">{text}</p> };
        view! { {choice} {hints.into_iter().flatten().map(hint).collect_view()} }.into_any()
    }
}
