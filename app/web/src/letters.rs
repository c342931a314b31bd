//! Chooses the translation key and the arguments for each kind of email.

use dibs_domain::draw::Allocation;
use dibs_engine::{
    Digest, Letter, Trouble,
    flows::{
        draws::{Mine, Prize, Standing},
        reminders::Opening,
        wallet::Described,
    },
};

use crate::{Language, Site, campaign_path, claimable_path};

type Values = Vec<(&'static str, String)>;

impl Site {
    pub(crate) fn contents(&self, language: Language, letter: Letter) -> (&'static str, Values) {
        let link = |path: &str| ("link", format!("{}{path}", self.settings.public_url));
        match letter {
            Letter::Coupon { described, is_expiring, unsubscribe_link } => {
                let mut values = self.coupon(language, described);
                values.push(("unsubscribe", unsubscribe_link.into()));
                (if is_expiring { "expiry" } else { "coupon" }, values)
            }
            Letter::Draw { prize, mine } => self.draw(language, prize, mine),
            Letter::Reminder(Opening { of, name, shop, allocation, opens_at, .. }) => {
                let values = vec![
                    ("shop", shop.name.clone()),
                    ("name", name.clone()),
                    ("time", language.time(*opens_at, shop)),
                    ("zone", language.zone_note(shop)),
                    link(&campaign_path(*of)),
                ];
                (if *allocation == Allocation::Draw { "draw-reminder" } else { "reminder" }, values)
            }
            Letter::VerifyEmail { username, token } => {
                ("verify", vec![("username", username.into()), link(&format!("/verify/{token}"))])
            }
            Letter::ResetPassword { username, token } => {
                ("reset", vec![("username", username.into()), link(&format!("/reset/{token}"))])
            }
            Letter::Alert { node, digest: Digest { count, troubles } } => {
                let first = troubles.first().map_or("", |trouble| &trouble.message);
                let values = vec![
                    ("node", node.into()),
                    ("count", count.to_string()),
                    ("first", first.chars().take(80).filter(|c| !c.is_control()).collect()),
                    ("troubles", Vec::from_iter(troubles.iter().map(trouble)).join("\n\n")),
                    link("/operator"),
                ];
                ("alert", values)
            }
        }
    }

    fn coupon(&self, language: Language, Described { coupon, spec, shop }: &Described) -> Values {
        let mut lines = language.conditions(&spec.value, shop);
        lines.extend(spec.validity.from.map(|_| language.valid_from(coupon.valid_from, shop)));
        lines.extend([language.valid_until(coupon.expires_at, shop), spec.value.terms.clone()]);
        vec![
            ("shop", shop.name.clone()),
            ("name", spec.name.clone()),
            ("worth", language.worth(spec.value.discount, shop)),
            ("conditions", lines.join("\n").trim_end().to_owned()),
            ("code", coupon.code.spaced()),
            ("link", self.coupon_link(&coupon.code)),
        ]
    }

    fn draw(&self, language: Language, prize: &Prize, mine: &Mine) -> (&'static str, Values) {
        let (url, shop) = (&self.settings.public_url, &prize.shop);
        let mut values = vec![
            ("shop", shop.name.clone()),
            ("name", prize.name.clone()),
            ("entry", mine.id.to_string()),
            ("results", format!("{url}{}/draw", claimable_path(prize.claimable))),
        ];
        let key = match &mine.standing {
            Standing::Coupon(coupon) => {
                let until = language.valid_until(coupon.expires_at, shop);
                values.extend([("link", self.coupon_link(&coupon.code)), ("until", until)]);
                "won-coupon"
            }
            Standing::Order(order) => {
                values.push(("link", format!("{url}/orders/{}", order.id)));
                values.extend([
                    ("time", language.time(order.expires_at, shop)),
                    ("zone", language.zone_note(shop)),
                ]);
                "won-order"
            }
            standing => {
                values.push(("outcome", language.standing(prize, standing)));
                if matches!(standing, Standing::Cancelled) { "called-off" } else { "not-won" }
            }
        };
        (key, values)
    }
}

/// Formats an alert's entry as the log has it, so that the operator can search the log for it.
fn trouble(Trouble { message, request, count, last_at }: &Trouble) -> String {
    let request = request.as_ref().map(|id| format!(" request={id}")).unwrap_or_default();
    format!("{count} × {message}\n{last_at:.0}{request}")
}
