//! The status page's warnings and section about text messages.

use dibs_domain::text_kind::TextKind;
use dibs_engine::notify::texts::TextStatus;
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::parts;

pub fn warnings(language: Language, it: &TextStatus) -> Vec<String> {
    let paused = |why: &str| language.fill("ops-texts-paused", &[("why", why.into())]);
    let others = [
        ("ops-warn-texts-cap", it.is_near_cap),
        ("ops-warn-texts-unentered", it.are_few_codes_entered),
        ("ops-warn-texts-file", it.provider == "file"),
    ];
    let others = others.into_iter().filter(|(_, applies)| *applies);
    let pause = it.pause.as_deref().map(paused);
    pause.into_iter().chain(others.map(|(key, _)| language.say(key))).collect()
}

pub fn section(language: Language, it: &TextStatus) -> AnyView {
    let out_of = |count: u32, cap: u32| {
        let values = [("count", language.count(count).into()), ("cap", language.count(cap).into())];
        language.fill("ops-texts-of", &values)
    };
    let kind = |kind: &TextKind| language.say(&format!("ops-texts-kind-{}", kind.name()));
    let facts = vec![
        ("ops-texts-provider", Some(language.say(&format!("ops-texts-by-{}", it.provider)))),
        ("ops-texts-kinds", Some(language.list(&Vec::from_iter(it.kinds.iter().map(kind))))),
        ("ops-texts-countries", (!it.countries.is_empty()).then(|| language.list(&it.countries))),
        ("ops-texts-today", Some(out_of(it.today, it.daily_cap))),
    ];
    let row = |(name, count): &(Option<String>, u32)| {
        let name = name.clone().unwrap_or_else(|| language.say("ops-texts-no-shop"));
        vec![name.into_any(), out_of(*count, it.shop_daily_cap).into_any()]
    };
    let busiest = (!it.busiest.is_empty()).then(|| {
        let rows = it.busiest.iter().map(row).collect();
        parts::table(language, "ops-texts-busiest", &["ops-name", "ops-texts-today"], rows)
    });
    view! {
        <section class="stack">
            <h2>{language.say("ops-texts")}</h2>
            {parts::pairs(language, facts)}
            {busiest}
        </section>
    }
    .into_any()
}
