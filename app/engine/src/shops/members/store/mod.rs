//! The SQL of member lists.

pub mod changes;
pub mod leftovers;
pub mod lists;
pub mod people;
pub mod rows;
pub mod uploads;
