//! Writes each kind of email, by choosing its translation key and filling in its values.

use dibs_domain::{
    draw::Allocation,
    locale::Locale,
    series::{Obstacle, Series},
    shop::Shop,
    template::Template,
};
use dibs_engine::{
    Digest, ErrorGroup, Messages,
    checkout::BudgetMail,
    coupons::{CouponMail, templates::CouponDetails},
    draws::{DrawMail, OwnEntry, Prize},
    identity::{AccountMail, FactorEvent},
    notify::{mail::MailText, texts::Wording},
    ops::AlertMail,
    reminders::{Opening, ReminderMail, stock_alerts::Subject},
    series::SeriesMail,
};

use crate::{
    Language, Texts, campaign_path, claimable_path,
    mail_html::{Brand, HtmlMail},
    mail_values::Values,
    sms,
};

impl Messages for Texts {}

impl AccountMail for Texts {
    fn verification(
        &self,
        locale: Locale,
        username: &str,
        token: &str,
        next: Option<&str>,
    ) -> MailText {
        let link = self.link(&format!("/verify/{token}{}", query(next)));
        self.write(locale, None, "verify", vec![("username", username.into()), link])
    }

    fn address_replaced(&self, locale: Locale, email: &str) -> MailText {
        self.write(locale, None, "replaced", vec![("email", email.into()), self.link("/account")])
    }

    fn second_factor(&self, locale: Locale, username: &str, event: FactorEvent) -> MailText {
        let key = format!("second-factor-{}", <&str>::from(event));
        self.write(locale, None, &key, vec![("username", username.into()), self.link("/account")])
    }

    fn password_reset(
        &self,
        locale: Locale,
        username: &str,
        token: &str,
        next: Option<&str>,
    ) -> MailText {
        let link = self.link(&format!("/reset/{token}{}", query(next)));
        self.write(locale, None, "reset", vec![("username", username.into()), link])
    }
}

impl CouponMail for Texts {
    fn coupon(
        &self,
        locale: Locale,
        coupon: &CouponDetails,
        is_expiring: bool,
        unsubscribe_link: &str,
    ) -> MailText {
        let mut values = self.coupon_values(Language(locale), coupon);
        values.push(("unsubscribe", unsubscribe_link.into()));
        let mut key = if is_expiring { "expiry" } else { "coupon" };
        if let Some(link) = coupon.store_link() {
            values.push(("apply", link));
            key = if is_expiring { "store-expiry" } else { "store-coupon" };
        }
        self.write(locale, Some(&coupon.shop), key, values)
    }

    fn coupon_text(&self, locale: Locale, coupon: &CouponDetails, unsubscribe: &str) -> Wording {
        sms::coupon(self, Language(locale), coupon, unsubscribe)
    }

    fn unsubscribe_link(&self, token: &str) -> String {
        format!("{}/unsubscribe/{token}", self.public_url)
    }
}

impl DrawMail for Texts {
    fn draw_result(&self, locale: Locale, prize: &Prize, entry: &OwnEntry) -> MailText {
        let (key, values) = self.draw_values(Language(locale), prize, entry);
        self.write(locale, Some(&prize.shop), key, values)
    }

    fn draw_result_text(&self, locale: Locale, prize: &Prize, entry: &OwnEntry) -> Wording {
        sms::draw_result(self, Language(locale), prize, entry)
    }
}

impl SeriesMail for Texts {
    fn series_stopped(&self, shop: &Shop, series: &Series, name: &str, why: Obstacle) -> MailText {
        let values = vec![
            ("shop", shop.name.clone()),
            ("name", name.into()),
            ("why", Language(shop.language).translate_variant("reason", &why.reason())),
            self.link(&format!("/shops/{}/series/{}", shop.id, series.id)),
        ];
        self.write(shop.language, Some(shop), "series-stopped", values)
    }
}

impl BudgetMail for Texts {
    fn low_budget(&self, shop: &Shop, offer: &Template, budget: i64, left: i64) -> MailText {
        let values = vec![
            ("shop", shop.name.clone()),
            ("name", offer.spec.name.clone()),
            ("budget", shop.currency.show(budget)),
            ("left", shop.currency.show(left)),
            self.link(&format!("/shops/{}/templates/{}", shop.id, offer.id)),
        ];
        self.write(shop.language, Some(shop), "low-budget", values)
    }
}

impl ReminderMail for Texts {
    fn reminder(&self, locale: Locale, opening: &Opening) -> MailText {
        let (Opening { of, name, shop, allocation, opens_at, .. }, language) =
            (opening, Language(locale));
        let values = vec![
            ("shop", shop.name.clone()),
            ("name", name.clone()),
            ("time", language.time(*opens_at, shop)),
            ("zone", language.zone_note(shop)),
            self.link(&campaign_path(*of)),
        ];
        self.write(
            locale,
            Some(shop),
            if *allocation == Allocation::Draw { "draw-reminder" } else { "reminder" },
            values,
        )
    }

    fn reminder_text(&self, locale: Locale, opening: &Opening) -> Wording {
        sms::reminder(self, Language(locale), opening)
    }

    fn stock_alert(&self, locale: Locale, Subject { id, name, shop, .. }: &Subject) -> MailText {
        let link = self.link(&claimable_path(*id));
        let values = vec![("shop", shop.name.clone()), ("name", name.clone()), link];
        self.write(locale, Some(shop), "stock-alert", values)
    }

    fn stock_alert_text(&self, locale: Locale, subject: &Subject) -> Wording {
        sms::stock_alert(self, Language(locale), subject)
    }
}

impl AlertMail for Texts {
    fn alert(&self, node: &str, Digest { count, troubles }: &Digest) -> MailText {
        let first = troubles.first().map_or("", |group| &group.message);
        let values = vec![
            ("node", node.into()),
            ("count", count.to_string()),
            ("first", first.chars().take(80).filter(|c| !c.is_control()).collect()),
            ("troubles", Vec::from_iter(troubles.iter().map(error_line)).join("\n\n")),
            self.link("/operator"),
        ];
        self.write(Locale::English, None, "alert", values)
    }
}

/// Returns the query that names the page to return to, if there is one.
fn query(next: Option<&str>) -> String {
    let query = next.and_then(|next| serde_urlencoded::to_string([("next", next)]).ok());
    query.map(|query| format!("?{query}")).unwrap_or_default()
}

impl Texts {
    /// Fills in the messages `mail-KEY-subject` and `mail-KEY-body`, in the look of `shop` or of Dibs.
    fn write(&self, locale: Locale, shop: Option<&Shop>, key: &str, values: Values) -> MailText {
        self.write_as(locale, shop.map(Brand::of), key, values)
    }

    /// Does what [`Self::write`] does, for a caller that has only the shop's look.
    pub(crate) fn write_as(
        &self,
        locale: Locale,
        brand: Option<Brand>,
        key: &str,
        values: Values,
    ) -> MailText {
        let (language, public_url, shop) = (Language(locale), &self.public_url, brand.as_ref());
        let filled =
            Vec::from_iter(values.iter().map(|(name, text)| (*name, text.as_str().into())));
        let part = |part| language.fill(&format!("mail-{key}-{part}"), &filled);
        let subject = part("subject");
        let html = HtmlMail { language, public_url, shop, key, subject: &subject, values: &values }
            .render();
        MailText { subject, body: part("body"), html }
    }

    fn link(&self, path: &str) -> (&'static str, String) {
        ("link", format!("{}{path}", self.public_url))
    }
}

/// Formats an alert's entry as the log has it, so that the operator can search the log for it.
fn error_line(ErrorGroup { message, request, count, last_at }: &ErrorGroup) -> String {
    let request = request.as_ref().map(|id| format!(" request={id}")).unwrap_or_default();
    format!("{count} × {message}\n{last_at:.0}{request}")
}
