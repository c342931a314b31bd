//! The fields of a template's form that bound how often it is used. Which of them count depends on
//! how it is given out.

use super::{TemplateForm, optional_count};
use crate::{refusal::Reason, spec::MAX_STOCK, text};

impl TemplateForm {
    /// The checkbox that makes a template hand out the codes of the merchant's own store.
    pub const OWN_CODES: &'static str = "own_codes";

    pub fn is_automatic(&self) -> bool {
        self.audience == "automatic"
    }

    /// True for a public code and an automatic offer, which are used without anyone holding them.
    pub fn is_shared(&self) -> bool {
        self.is_automatic() || self.audience == "code"
    }

    pub fn has_own_codes(&self) -> bool {
        self.ticked.contains_key(Self::OWN_CODES) && !self.is_shared()
    }

    /// Reads the stock. Own codes start with none, and an automatic offer with no limit has the
    /// most that there can be.
    pub(super) fn read_stock(&self) -> Result<i64, Reason> {
        if self.is_automatic() {
            return Ok(optional_count(&self.automatic_stock)?.unwrap_or(MAX_STOCK.into()));
        }
        if self.has_own_codes() { Ok(0) } else { text::whole_number(&self.stock) }
    }

    pub(super) fn read_per_person(&self) -> Result<Option<i64>, Reason> {
        match self.audience.as_str() {
            "automatic" => optional_count(&self.automatic_per_person),
            "code" => optional_count(&self.per_person),
            _ => text::whole_number(&self.per_person).map(Some),
        }
    }
}
