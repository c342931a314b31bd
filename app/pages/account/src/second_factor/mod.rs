//! The pages of the second factor, which they call two-step verification.

pub mod adding;
pub mod managing;
mod present_code;
mod recovery_codes;
pub mod signing_in;
