//! The ways by which this site can really reach a shopper. Its pages offer no other.

use dibs_domain::text_kind::TextKind;
use dibs_engine::notify::{mail, texts};
use dibs_web::RequestContext;

use super::state::Accepts;

/// Returns those of the wanted ways by which a code would arrive.
pub fn deliverable(cx: &RequestContext, wanted: Accepts) -> Option<Accepts> {
    narrow(cx, wanted, texts::is_set_up(&cx.engine().notify))
}

/// Returns those by which a message of this kind would arrive too. Some providers of texts send only
/// codes.
pub fn remindable(cx: &RequestContext, wanted: Accepts, kind: TextKind) -> Option<Accepts> {
    narrow(cx, wanted, texts::offers(&cx.engine().notify, kind))
}

fn narrow(cx: &RequestContext, wanted: Accepts, can_text: bool) -> Option<Accepts> {
    let by_mail = wanted != Accepts::Phone && mail::is_set_up(&cx.engine().notify);
    match (by_mail, wanted != Accepts::Email && can_text) {
        (true, true) => Some(Accepts::Either),
        (true, false) => Some(Accepts::Email),
        (false, true) => Some(Accepts::Phone),
        (false, false) => None,
    }
}
