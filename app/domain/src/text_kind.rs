//! The kinds of text message.

use strum::{EnumIter, IntoStaticStr};

/// What a text message is about. A provider that takes no free text needs a template for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum TextKind {
    /// A sign-in code.
    Code,
    /// A coupon that was sent to a list.
    Coupon,
    /// A reminder of an opening.
    Reminder,
    /// Word that a card payment is being refunded.
    Refund,
    /// Word that the refund of a card payment has failed.
    RefundFailed,
    /// An entrant's result in a draw.
    Draw,
    /// The news that something which was sold out is available again.
    Stock,
    /// Word that an order has shipped.
    Shipped,
}

impl TextKind {
    /// Returns the name that settings and gateways know it by.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
