//! Small pieces that several pages share.

use dibs_domain::{
    claim::Stock,
    coupon::Status,
    spec::Audience,
    template::{Phase, Template},
};
use dibs_islands::CopyButton;
use dibs_web::{Language, RequestContext};
use fast_qr::{ECL, QRBuilder, convert::svg::SvgBuilder};
use leptos::prelude::*;

pub use super::lists::{
    command, confirmed, cut_off, empty, listing, more, more_of_second, search, table,
};

/// Renders a QR code. It is always dark on light, which is what scanners expect.
pub fn qr_code(content: &str, label: String) -> AnyView {
    let element = qr_svg(content);
    view! { <div class="qr" role="img" aria-label=label inner_html=element></div> }.into_any()
}

/// Draws a QR code as SVG, or returns `None` if the content is too long for one.
pub fn qr_svg(content: &str) -> Option<String> {
    let code = QRBuilder::new(content).ecl(ECL::M).build().ok()?;
    Some(SvgBuilder::default().to_str(&code))
}

pub fn badge(tone: &str, text: String) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text}</span> }.into_any()
}

pub fn phase_badge(cx: &RequestContext, template: &Template, stock: Stock) -> AnyView {
    let (tone, name) = match template.phase(cx.engine().now()) {
        Phase::Open if stock.remaining() == 0 => ("warning", "sold-out"),
        Phase::Open if template.spec.audience == Audience::Private => {
            return badge("info", cx.language.say("offers-ready"));
        }
        phase @ Phase::Open => ("good", phase.into()),
        phase @ Phase::Upcoming => ("info", phase.into()),
        phase @ Phase::Paused => ("warning", phase.into()),
        phase => ("plain", phase.into()),
    };
    badge(tone, cx.language.say(&format!("phase-{name}")))
}

pub fn status_badge(language: Language, status: Status) -> AnyView {
    let tone = if status == Status::Unused { "good" } else { "plain" };
    badge(tone, language.say(&format!("status-{}", <&str>::from(status))))
}

pub fn tabs(label: String, tabs: Vec<(String, String, bool)>) -> AnyView {
    let tab = |(href, text, is_current): (String, String, bool)| {
        view! { <a href=href aria-current=is_current.then_some("page")>{text}</a> }
    };
    view! { <nav class="tabs" aria-label=label>{tabs.into_iter().map(tab).collect_view()}</nav> }
        .into_any()
}

pub fn terms(language: Language, terms: &str) -> AnyView {
    let section = || view! { <section><h2>{language.say("terms")}</h2><p class="terms">{terms.to_owned()}</p></section> };
    (!terms.is_empty()).then(section).into_any()
}

/// Renders a row of counts, each given with its label's message key.
pub fn figures(language: Language, counts: &[(&str, u32)]) -> AnyView {
    let figure = |(key, count): &(&str, u32)| {
        view! { <div><dt>{language.say(key)}</dt><dd>{language.count(*count)}</dd></div> }
    };
    view! { <dl class="figures">{counts.iter().map(figure).collect_view()}</dl> }.into_any()
}

/// Renders labelled facts, each given with its label's message key. A fact with no text is left
/// out.
pub fn pairs(language: Language, facts: Vec<(&str, Option<String>)>) -> AnyView {
    let pair = |(key, text): (&str, Option<String>)| {
        text.map(|text| view! { <div><dt>{language.say(key)}</dt><dd>{text}</dd></div> })
    };
    view! { <dl class="pairs">{facts.into_iter().filter_map(pair).collect_view()}</dl> }.into_any()
}

/// Renders a secret link or API key, which is shown only this once. `name` is its heading's message
/// key.
pub fn secret(cx: &RequestContext, name: &str, text: String, is_link: bool) -> AnyView {
    let (language, title) = (cx.language, cx.language.say(name));
    view! {
        <section class="card pass" role="status">
            {is_link.then(|| qr_code(&text, title.clone()))}
            <div>
                <h2>{title.clone()}</h2>
                <p class="url">{text.clone()}</p>
                <p class="hint">{language.say(&format!("{name}-hint"))}</p>
                <CopyButton text=text.clone() label=language.say("copy") done=language.say("copied") />
            </div>
        </section>
    }
    .into_any()
}

/// Renders a public link with its QR code. `heading` is a message key.
pub fn share(cx: &RequestContext, heading: &str, link: String, poster: String) -> AnyView {
    let language = cx.language;
    view! {
        <section class="card pass">
            {qr_code(&link, language.say("share-qr"))}
            <div>
                <h2>{language.say(heading)}</h2>
                <p class="url"><a href=link.clone()>{link.clone()}</a></p>
                {cx.site.is_loopback().then(|| view! { <p class="hint">{language.say("loopback-links")}</p> })}
                <div class="actions">
                    <CopyButton text=link label=language.say("copy-link") done=language.say("copied") />
                    <a href=poster>{language.say("print-poster")}</a>
                </div>
            </div>
        </section>
    }
    .into_any()
}
