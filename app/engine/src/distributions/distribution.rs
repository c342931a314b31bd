//! A distribution: one push of a template to a list, and how far it has got.

use dibs_domain::id::{DistributionId, MemberListId, ShopId, TemplateId};
use dibs_lists::{Choice, DetectedLayout, Unreadable};
use jiff::Timestamp;
use strum::{EnumString, IntoStaticStr};

use crate::versions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// The list was uploaded for a preview. Nothing is sent until the merchant says so.
    Draft,
    /// The list is being read or delivered, or is waiting for its `send_at`.
    Sending,
    /// The rows that are left are being recorded as cancelled.
    Cancelling,
    Done,
    Cancelled,
    /// The file was refused as a whole, so nothing was sent.
    Failed,
}

/// The state and the clock together, as the API names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Draft,
    Scheduled,
    Running,
    Done,
    Cancelled,
    Failed,
}

/// Describes one push of a template to a list, and its progress.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub id: DistributionId,
    pub shop: ShopId,
    pub template: TemplateId,
    /// The id of the uploaded file, or `None` when it makes codes that belong to nobody. A
    /// distribution to a member list has an id that names no stored file.
    pub(super) file: Option<u64>,
    /// The file's name, or the member list's.
    pub file_name: String,
    pub member_list: Option<MemberListId>,
    pub state: State,
    /// Whether recipients are mailed their coupons.
    pub notify: bool,
    /// Whether recipients who are phone numbers are texted theirs.
    pub is_texted: bool,
    /// The sheet and column that the merchant chose to read.
    pub choice: Choice,
    /// The sheets, headings and columns that the reader found in the file.
    pub survey: DetectedLayout,
    /// Why the file was refused as a whole, if it was.
    pub unreadable: Option<Unreadable>,
    /// The number of the current attempt to read the file. Only batches with this number count.
    pub(super) reading: u64,
    /// Whether reading has ended, either at the end of the file or with a refusal.
    pub is_read: bool,
    /// The number of rows in the list. It grows while the file is being read.
    pub rows: u32,
    /// The number of rows that reading showed to be invalid, duplicate or of an unknown account.
    pub faulty: u32,
    pub issued: u32,
    pub failed: u32,
    /// The number of the last row that has been given its coupon or its failure.
    pub(super) done_to_row: u32,
    /// Whether the merchant has asked to revoke its coupons.
    pub is_recalled: bool,
    pub revoked: u32,
    /// The number of the last row that a recall has dealt with, while one is under way.
    pub(super) revoked_to_row: Option<u32>,
    pub created_at: Timestamp,
    /// When its row was last written, as of its reading. Saving leaves this copy as it is.
    pub updated_at: Timestamp,
    pub send_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
    /// Whether its file and the contents of its rows have been erased.
    pub is_erased: bool,
}

impl Distribution {
    /// Returns the version of the sheet, column and rows that were chosen.
    pub fn version(&self) -> String {
        versions::of(&self.choice)
    }

    pub(super) fn new(
        id: DistributionId,
        shop: ShopId,
        template: TemplateId,
        created_at: Timestamp,
    ) -> Self {
        Self {
            id,
            shop,
            template,
            file: None,
            file_name: String::new(),
            member_list: None,
            state: State::Draft,
            notify: false,
            is_texted: false,
            choice: Choice::default(),
            survey: DetectedLayout::default(),
            unreadable: None,
            reading: 0,
            is_read: false,
            rows: 0,
            faulty: 0,
            issued: 0,
            failed: 0,
            done_to_row: 0,
            is_recalled: false,
            revoked: 0,
            revoked_to_row: None,
            created_at,
            updated_at: created_at,
            send_at: None,
            started_at: None,
            is_erased: false,
        }
    }

    /// Returns true if this makes codes: it has no list, and its coupons have no holder.
    pub fn makes_codes(&self) -> bool {
        self.file.is_none()
    }

    /// Returns how many of its coupons a recall has not revoked.
    pub fn standing(&self) -> u32 {
        self.issued.saturating_sub(self.revoked)
    }

    pub fn is_being_recalled(&self) -> bool {
        self.revoked_to_row.is_some()
    }

    /// Returns the name that the API gives its state.
    pub fn status(&self, now: Timestamp) -> &'static str {
        match self.state {
            State::Sending if self.send_at.is_some_and(|time| time > now) => {
                Status::Scheduled.into()
            }
            State::Sending | State::Cancelling => Status::Running.into(),
            state => state.into(),
        }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Done | State::Cancelled | State::Failed)
    }

    /// Starts a new reading number, so that the batches read so far no longer count, and any
    /// attempt that is still reading stops.
    pub(super) fn discard_reading(&mut self) {
        (self.reading, self.rows, self.faulty) = (self.reading + 1, 0, 0);
    }

    /// Estimates the seconds until delivery ends, at the pace so far. Returns `None` until a row is
    /// done.
    pub fn seconds_left(&self, now: Timestamp) -> Option<i64> {
        let done = i64::from(self.issued + self.failed);
        let spent_ms = now.as_millisecond() - self.started_at?.as_millisecond();
        (spent_ms.max(0) * (i64::from(self.rows) - done)).checked_div(done * 1_000)
    }
}
