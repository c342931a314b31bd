//! Tests of spending coupons at an online checkout.

mod automatic;
mod budgets;
mod holds;
mod kinds;
mod mailboxes;
mod prices;
mod public_codes;
mod refunds;
mod refusals;
mod spellings;
mod suggestions;
