//! The line of HTML that shows an offer on the shop's own site.

use dibs_domain::id::LinkTarget;
use dibs_islands::CopyButton;
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::kit::form::Form;

/// Renders the line with its copy button, folded away.
pub fn fold(cx: &RequestContext, target: LinkTarget) -> AnyView {
    let (site, language) = (&cx.site, cx.language);
    let (line, link) = (site.embed_html(target, language), site.embed_link(target));
    let shown = line.clone();
    let warning = (!site.is_https() && !site.is_loopback())
        .then(|| view! { <p class="notice warning">{language.say("embed-needs-https")}</p> });
    let content = view! {
        <code class="embed-line">{shown}</code>
        {warning}
        <div class="actions">
            <CopyButton text=line label=language.say("embed-copy") done=language.say("copied") />
            <a href=link>{language.say("embed-look")}</a>
        </div>
        <p class="hint">{language.say("embed-language")}</p>
    };
    Form { language, problem: None }.fold("embed-code", &[], content)
}
