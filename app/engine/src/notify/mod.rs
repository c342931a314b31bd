//! Outgoing messages: those to people, which go by mail or by text, and webhooks.
//!
//! It owns the tables `mailings`, `unsent_messages`, `unsubscribes`, `text_counts`, `text_stops`,
//! `text_tries`, `provider_settings`, `webhooks`, `webhook_messages` and `webhook_deliveries`. The
//! features that use it decide what to say, and to whom. It also owns `test_messages`, where a test shop's messages end.

mod background;
mod context;
pub mod mail;
pub mod messages;
pub(crate) mod pauses;
pub mod providers;
pub mod test_shops;
pub mod texts;
pub(crate) mod unsubscribes;
pub mod webhooks;

pub(crate) use self::{background::register, context::NotifyContext};
