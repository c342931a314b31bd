//! A shop's branches: the places where it has a till.

mod import;
mod manage;

pub use self::{
    import::{BranchList, Imported, import},
    manage::{BranchChange, add, change, list, search, version},
};
