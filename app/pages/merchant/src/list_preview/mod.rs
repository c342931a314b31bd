//! The parts of uploading and previewing a file that a sending and a member list share.

mod reading;
mod rows;
mod upload_button;

pub use self::{
    reading::Reading,
    rows::PreviewRows,
    upload_button::{labelled_upload_button, upload_button},
};
