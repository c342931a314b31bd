//! The words that the pages of drops and offers share.

use dibs_domain::guards::Guards;
use dibs_islands::grab::Words;
use dibs_web::Language;

pub fn guard_facts(language: Language, guards: Guards) -> impl Iterator<Item = String> {
    guards.names().map(move |name| language.say(&format!("guard-{name}")))
}

/// Returns the `Grab` island's labels for a drop. Offers and draws override some of them.
pub fn words(language: Language) -> Words {
    Words {
        grab: language.say("grab"),
        grab_another: language.say("grab-another"),
        working: language.say("grab-working"),
        retrying: language.say("grab-retrying"),
        unsure: language.say("grab-unsure"),
        won: language.say("grab-won"),
        show: language.say("grab-show"),
        opens_in: language.say("grab-opens-in"),
        days: language.say("grab-days"),
        upcoming: language.say("grab-upcoming"),
        open: language.say("grab-open"),
        paused: language.say("code-paused"),
        closed: language.say("code-closed"),
        sold_out: language.say("code-sold_out"),
        at_limit: language.say("shopper-had-all"),
        next_step: language.say("shopper-use-coupon"),
        qr: Some(language.say("coupon-qr")),
        quantity: None,
    }
}
