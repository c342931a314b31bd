//! Orders: the units of an offer that a shopper has won.

mod allowances;
mod batch;
mod change;
mod commands;
mod counts;
mod deciding;
mod details;
mod events;
mod export;
mod finding;
mod late_payments;
mod placing;
mod reads;
mod store;
mod time_to_pay;

pub(crate) use self::{
    allowances::availability,
    export::{found_workbook, workbook},
    finding::check_filter,
    placing::Placing,
    reads::of_customer,
    store::by_ids,
    time_to_pay::start_time_to_pay,
};
pub use self::{
    change::Press,
    commands::{cancel, cancel_own, fulfil, hand_over, pay, refund},
    details::OrderDetails,
    finding::{find, inspect, sale_choices, search},
    reads::{allowance, at_own_branches, by_code, get, mine, of_buyer, of_sale, own},
};
pub(super) use self::{
    change::{Change, Verb},
    commands::{change as apply, expire_due, record_payment, record_refund},
    details::with_details,
    store::{by_codes, has_unfulfilled, has_unpaid, lock_row, note_change},
};
