//! Tests of the sessions that need no password: guests', and those from a shop's sign-in link.

mod guests;
mod listing;
mod sign_in_links;
mod slow;
