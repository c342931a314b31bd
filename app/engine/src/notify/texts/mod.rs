//! The channel for text messages: which numbers may be texted, the limits on what that may cost,
//! replies of STOP, and the sending of one text.
//!
//! A sign-in code passes [`check_number`] and then [`admit_codes`] when it is asked for, and is
//! reported to [`count_entered_codes`] when it is typed in. Any other text is checked when its turn
//! comes.

mod counts;
mod limits;
mod numbers;
mod replies;
mod sending;
mod status;
mod store;
mod text;

pub use dibs_infra::sms::{CALLBACK_PATH, Callback};

pub(super) use self::sending::{Delivery, check_for_test, send};
pub use self::{
    limits::coupons_a_day,
    numbers::{
        check_number, countries, countries_for, is_set_up, offers, offers_for, stop_blocks_codes,
        time_to_send,
    },
    replies::receive,
    status::TextStatus,
    text::Wording,
};
pub(crate) use self::{
    limits::{admit_codes, count_entered_codes},
    status::{register, status},
    text::Text,
};
