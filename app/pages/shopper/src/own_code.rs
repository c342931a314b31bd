//! The part of a coupon's page that shows a code from the shop's own store.

use dibs_engine::coupons::templates::CouponDetails;
use dibs_islands::CopyButton;
use dibs_web::Language;
use leptos::prelude::*;

use crate::{barcode, kit::parts};

/// Renders the code with the ways to use it. `badge` is the coupon's status, and one that `is_spent`
/// shows only that and its code.
pub(super) fn stub(
    language: Language,
    details: &CouponDetails,
    is_spent: bool,
    badge: AnyView,
) -> AnyView {
    let code = details.coupon.printed_code();
    let picture = (!is_spent).then(|| scannable(language, &code));
    let actions = (!is_spent).then(|| actions(language, code.clone(), details.store_link()));
    view! {
        <div class="stub pass">
            {picture}
            <div><p class="code own-code">{code}</p>{badge}</div>
            {actions}
        </div>
    }
    .into_any()
}

/// Renders a barcode, or a QR code for a code that no barcode on a phone could hold.
fn scannable(language: Language, code: &str) -> AnyView {
    let Some(bars) = barcode::svg(code) else {
        return parts::qr_code(code, language.say("coupon-qr"));
    };
    let label = language.say("own-code-barcode");
    view! { <div class="barcode" role="img" aria-label=label inner_html=bars></div> }.into_any()
}

fn actions(language: Language, code: String, link: Option<String>) -> AnyView {
    let apply = link.map(|href| {
        view! { <a class="button primary" href=href rel="noreferrer">{language.say("own-code-apply")}</a> }
    });
    view! {
        <div class="actions own-code-actions">
            {apply}
            <CopyButton text=code label=language.say("own-code-copy") done=language.say("copied") />
        </div>
    }
    .into_any()
}
