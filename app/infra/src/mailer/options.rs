//! What the mailer is started with.

use std::{path::PathBuf, time::Duration};

#[derive(Clone)]
pub struct MailOptions {
    /// The server. If there is one here, no other can be chosen while the node runs.
    pub smtp_url: Option<String>,
    /// Where mail is written as `.eml` files, when there is no server.
    pub folder: PathBuf,
    pub from: String,
    /// True if `from` was given, and false if it is only the default.
    pub is_from_set: bool,
    /// The most mails that each node sends in a second.
    pub per_second: f64,
    /// How long the server may take to accept a sender, and again to accept one mail.
    pub timeout: Duration,
}
