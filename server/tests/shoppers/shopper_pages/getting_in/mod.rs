//! A stranger gets from a link to a coupon, by one tap or by a code, on the offer's own page.

mod browser;
mod by_code;
mod guests;
