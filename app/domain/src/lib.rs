//! The rules of Dibs that need no I/O: what is valid, what a claim deserves, what a cart costs.

pub mod account;
pub mod cart;
pub mod claim;
pub mod code;
pub mod coupon;
pub mod discount;
pub mod holder;
pub mod id;
pub mod local_time;
pub mod locale;
pub mod money;
pub mod pricing;
pub mod redemption;
pub mod reference;
pub mod refusal;
pub mod rules;
pub mod shop;
pub mod spec;
pub mod spending;
pub mod staff;
pub mod template;
pub mod template_form;
pub mod text;
pub mod till;
