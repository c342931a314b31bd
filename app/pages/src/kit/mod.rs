//! The parts that pages are made of.

pub mod form;
pub mod layout;
pub mod links;
pub mod parts;
pub mod trouble;
