//! An upload of members, and how far it has got.

use dibs_domain::id::{MemberListId, MemberUploadId, ShopId};
use dibs_lists::{Choice, DetectedLayout, Unreadable};
use jiff::Timestamp;
use strum::{EnumString, IntoStaticStr};

use crate::{shops::members::jobs::LoadMembers, versions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// The file was uploaded for a preview. The list is left alone until the merchant says so.
    Draft,
    /// It is waiting for the list's earlier uploads, or is being read before it is loaded.
    Queued,
    Loading,
    /// Its rows are loaded, and the single changes that were made meanwhile are being repeated.
    Finishing,
    Done,
    Cancelled,
    /// The file was refused as a whole.
    Failed,
}

#[derive(Clone, Debug)]
pub struct MemberUpload {
    pub id: MemberUploadId,
    pub shop: ShopId,
    pub list: MemberListId,
    pub(in crate::shops::members) file: u64,
    pub file_name: String,
    /// The country of the phone numbers that have no country code.
    pub(in crate::shops::members) country: String,
    /// Whether those who are not in the file leave the list.
    pub replaces: bool,
    pub state: State,
    pub choice: Choice,
    /// The sheets, headings and columns that the reader found in the file.
    pub survey: DetectedLayout,
    /// Why the file was refused as a whole, if it was.
    pub unreadable: Option<Unreadable>,
    /// The id under which the file's kept rows are stored. Choosing another sheet or column gives a
    /// new one.
    pub(in crate::shops::members) reading: u64,
    /// Whether the file has been read to its end or refused, so that the counts below are final.
    pub is_read: bool,
    pub rows: u32,
    pub invalid: u32,
    pub duplicates: u32,
    /// The generation that it is filling, if it does not add to the list's own.
    pub(in crate::shops::members) staged: Option<u64>,
    /// The number of rows that loading has dealt with.
    pub loaded: u32,
    /// The number of people that it has added. If it replaces the list, that is all of them.
    pub added: u32,
    /// The number of the last row that the present reading or loading has dealt with.
    pub(in crate::shops::members) done_to_row: u32,
    /// Orders a list's uploads by when they were started.
    pub(in crate::shops::members) turn: u64,
    /// The turn of the last single change that it has repeated, or that came before it.
    pub(in crate::shops::members) replayed_to: u64,
    pub created_at: Timestamp,
}

impl MemberUpload {
    /// Returns the version of the sheet, column and rows that were chosen.
    pub fn version(&self) -> String {
        versions::of(&self.choice)
    }

    /// Returns the name that the API gives its state.
    pub fn status(&self) -> &'static str {
        match self.state {
            State::Queued | State::Loading | State::Finishing => "running",
            state => state.into(),
        }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Done | State::Cancelled | State::Failed)
    }

    pub fn failed(&self) -> u32 {
        self.invalid + self.duplicates
    }

    /// Counts the distinct people in the file.
    pub fn people(&self) -> u32 {
        self.rows - self.failed()
    }

    pub(super) fn job(&self) -> LoadMembers {
        LoadMembers { shop: self.shop, list: self.list, upload: self.id }
    }
}
