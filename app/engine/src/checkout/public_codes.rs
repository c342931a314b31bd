//! Finds the template that a typed public code means.

use std::collections::HashMap;

use dibs_domain::{
    code::CouponCode,
    id::TemplateId,
    template::{State, Template},
};

/// Some templates' public codes, by their keys.
pub struct PublicCodes(HashMap<String, Vec<Candidate>>);

struct Candidate {
    id: TemplateId,
    code: CouponCode,
    is_live: bool,
}

impl PublicCodes {
    pub fn of(templates: &[Template]) -> Self {
        let mut by_key: HashMap<String, Vec<Candidate>> = HashMap::new();
        for Template { id, state, spec, .. } in templates {
            let Some(code) = spec.public_code.clone() else { continue };
            let is_live = *state != State::Ended;
            by_key.entry(code.key()).or_default().push(Candidate { id: *id, code, is_live });
        }
        Self(by_key)
    }

    /// Finds a code's template. A code may be reused, so one that has not ended comes first. Two
    /// that were published before codes had keys may both be live, so the exact spelling comes
    /// next, and then the newest.
    pub fn find(&self, typed: &CouponCode) -> Option<TemplateId> {
        let candidates = self.0.get(&typed.key())?.iter();
        candidates.max_by_key(|it| (it.is_live, it.code == *typed, it.id)).map(|it| it.id)
    }
}
