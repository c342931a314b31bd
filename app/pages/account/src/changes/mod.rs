//! The pages that change how an account is reached.

pub mod email;
pub mod password;
pub mod phone;
