//! Tests of spending coupons at an online checkout.

mod holds;
mod mailboxes;
mod prices;
mod public_codes;
mod refunds;
mod refusals;
mod spellings;
