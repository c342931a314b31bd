//! Lets a page redirect once a code has been sent, and show the same step again afterwards.

use dibs_engine::identity::login_codes::CodeId;

use super::state::{Accepts, CodeForm, Step};

impl CodeForm {
    /// Returns the id of the code that it waits for, and where that code went.
    pub fn awaited(&self) -> Option<(&CodeId, &str)> {
        if let Step::Code(id) = &self.step { Some((id, self.to.as_str())) } else { None }
    }

    /// True if its code was just asked for again, which the form then says.
    pub fn is_resent(&self) -> bool {
        self.is_resent
    }

    /// Returns the form that waits for the digits of a code that [`Self::awaited`] named.
    pub fn awaiting(accepts: Accepts, id: CodeId, to: &str, is_resent: bool) -> Self {
        Self { step: Step::Code(id), is_resent, ..Self::new(accepts).with_address(to) }
    }
}
