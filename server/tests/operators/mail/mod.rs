//! Tests of email.

mod messages;
mod queue;
mod results;
mod servers;
mod settings;
