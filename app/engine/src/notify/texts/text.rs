//! What a feature drafts when a message goes by text.

use dibs_domain::{id::ShopId, text_kind::TextKind};
use dibs_infra::sms::Sms;

/// A text that is ready to send, with the shop whose daily cap it counts towards.
pub struct Text {
    pub(super) sms: Sms,
    pub(super) shop: Option<ShopId>,
}

impl Text {
    /// Makes the text that carries a sign-in code. `id` must be the same each time that it is tried,
    /// and differ from every other code's. It becomes part of a file's name.
    pub fn code(id: String, to: String, body: String, code: String, shop: Option<ShopId>) -> Self {
        let variables = vec![("code", code)];
        Self { sms: Sms { id, to, kind: TextKind::Code, body, variables }, shop }
    }
}

/// The words of a text, in the two forms that providers take.
pub struct Wording {
    pub kind: TextKind,
    pub body: String,
    /// The values for a provider that sends only templates which it has approved. None is a link.
    pub variables: Vec<(&'static str, String)>,
}

impl Wording {
    /// Makes a text in a shop's name. `id` must be the same each time that it is tried.
    pub(crate) fn addressed(self, id: String, to: String, shop: ShopId) -> Text {
        let Self { kind, body, variables } = self;
        Text { sms: Sms { id, to, kind, body, variables }, shop: Some(shop) }
    }
}
