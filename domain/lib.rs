//! The rules of Dibs that need no I/O: what a valid input is, and what a claim deserves.

pub mod account;
pub mod claim;
pub mod code;
pub mod coupon;
pub mod discount;
pub mod holder;
pub mod id;
pub mod local_time;
pub mod money;
pub mod refusal;
pub mod shop;
pub mod spec;
pub mod template;
pub mod template_form;
pub mod text;
