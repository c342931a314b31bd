//! Reads the customer lists that merchants really have, and writes workbooks. It knows no database.

mod cell;
mod code_column;
pub mod codes;
mod duplicates;
mod faults;
mod formats;
mod layout;
mod line;
mod mobiles;
mod name_column;
pub mod names;
mod person;
mod phone;
mod read;
mod recipient;
mod results;
mod sheets;
mod totals;
pub mod tracking;
mod write;
mod write_errors;

pub use faults::{Fault, Unreadable};
pub use mobiles::{count_mobiles, mobile_country};
pub use phone::calling_code;
pub use read::read;
pub use recipient::Recipient;
pub use results::{Choice, DetectedLayout, Row};
pub use write::{Workbook, column_name};
pub use write_errors::is_caught_panic;

pub const MAX_FILE_BYTES: u64 = 200 << 20;
/// The limit on a zipped workbook's size once it is inflated, and on all of a list's text.
pub const MAX_INFLATED_BYTES: u64 = 2 << 30;
pub const MAX_ROWS: u32 = 5_000_000;
pub const MAX_COLUMNS: usize = 1_000;
pub const MAX_ROW_BYTES: usize = 256 << 10;
/// A preview shows this many of a list's rows.
pub const FIRST_ROWS: usize = 10;
