//! Where mail goes and whom it is from, by the variables and by the settings that can change.

use anyhow::Context;
use lettre::message::Mailbox;

use super::{message, options::MailOptions, server::Server, smtp::Client};

/// A mail server and a sender that were chosen while the node runs.
pub struct MailSettings {
    pub smtp_url: String,
    pub from: String,
}

pub struct Route {
    /// Without a server, mail is written to the folder.
    pub smtp: Option<Client>,
    pub from: Mailbox,
}

impl Route {
    /// Builds the route that the variables alone give.
    pub fn of(options: &MailOptions) -> anyhow::Result<Self> {
        let server = options.smtp_url.as_deref().map(Server::parse).transpose().context(
            "DIBS_SMTP_URL is not an SMTP URL; write it like smtps://user:password@host",
        )?;
        let from = message::sender(&options.from).context(
            "DIBS_MAIL_FROM is not an email address; write it like Name <name@example.com>",
        )?;
        Ok(Self { smtp: server.map(|server| Client::new(server, options.timeout)), from })
    }

    /// Builds the route through the server of `settings`. A sender that a variable sets wins.
    pub fn with(options: &MailOptions, settings: &MailSettings) -> anyhow::Result<Self> {
        let from = if options.is_from_set { &options.from } else { &settings.from };
        let smtp = Client::new(Server::parse(&settings.smtp_url)?, options.timeout);
        Ok(Self { smtp: Some(smtp), from: message::sender(from)? })
    }
}
