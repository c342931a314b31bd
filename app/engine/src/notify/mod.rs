//! Outgoing messages: mail and webhooks.
//!
//! It owns the tables `unsubscribes`, `webhooks`, `webhook_messages` and `webhook_deliveries`. The
//! features that use it decide what to say, and to whom.

mod background;
mod context;
pub mod mail;
pub(crate) mod unsubscribes;
pub mod webhooks;

pub(crate) use self::{background::register, context::NotifyContext};
