//! Writes the message with which the operator tests mail or texts.

use dibs_engine::notify::mail::MailText;

use crate::{RequestContext, Texts};

impl RequestContext {
    /// Returns the test mail in the caller's language. Its subject is also the whole test text.
    pub fn test_message(&self) -> MailText {
        let url = &self.site.settings.public_url;
        Texts::new(url).write_as(self.language.0, None, "test", vec![("site", url.clone())])
    }
}
