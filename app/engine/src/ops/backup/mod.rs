//! Writes a whole installation to one file, and restores it.

mod format;
mod restoring;
mod writing;

pub use self::{restoring::Backup, writing::write};
