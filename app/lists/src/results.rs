//! What a merchant chooses for a reading, and what comes of it. These are stored as JSON, so a
//! field that is added needs a default.

use std::collections::{BTreeMap, BTreeSet};

use std::ops::Not;

use dibs_domain::member::Member;
use serde::{Deserialize, Serialize};

use crate::{Fault, Recipient};

/// The sheet and the column that the merchant picked, if any. Both count from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub sheet: Option<usize>,
    pub column: Option<usize>,
    /// Whether the sheet's hidden rows are left out of the list.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub skip_hidden: bool,
    /// Whether the rows are read as members, who may have customer ids but are never accounts.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub as_members: bool,
}

/// Describes the sheets, headings and recipient columns that were found in a file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DetectedLayout {
    /// The names of the sheets. A text file has none.
    pub sheets: Vec<String>,
    pub sheet: usize,
    /// The other sheets that also hold a list. They are not read.
    pub other_lists: Vec<usize>,
    /// The columns' headings, which are empty strings if the sheet has no header.
    pub headings: Vec<String>,
    /// The columns that recipients were read from, in the order in which they are tried.
    pub columns: Vec<usize>,
    /// The columns that hold addresses or numbers too, but were not taken for the customers' own.
    pub ignored_columns: Vec<usize>,
    /// The number of rows that a filter or a person has hidden, whether or not they were left out.
    pub hidden_rows: u32,
    /// The number of recipients who refused marketing.
    pub opted_out: u32,
    /// The first rows of those of them who refused only on a later row.
    pub opted_out_later: BTreeSet<u32>,
    /// The number of recipients in each country who are mobile numbers, and whose own row does not
    /// refuse texts. The reader's caller sets this, with [`crate::count_mobiles`].
    pub mobiles: BTreeMap<String, u32>,
}

impl DetectedLayout {
    /// True if a row's recipient refused marketing, there or on a later row.
    pub fn has_opted_out(&self, row: &Row) -> bool {
        row.is_opted_out || self.opted_out_later.contains(&row.number)
    }

    /// Counts the recipients who could be texted, if texts may go to these countries.
    pub fn mobiles_in(&self, countries: &[String]) -> u32 {
        self.mobiles.iter().filter(|(country, _)| countries.contains(country)).map(|it| it.1).sum()
    }

    /// Returns the counts alone, without anything that the file says.
    pub fn counts_only(&self) -> Self {
        let (hidden_rows, opted_out) = (self.hidden_rows, self.opted_out);
        Self { hidden_rows, opted_out, mobiles: self.mobiles.clone(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The row number, as a spreadsheet shows it.
    pub number: u32,
    pub cells: Vec<String>,
    /// The index of the cell that the recipient was read from.
    pub column: usize,
    pub recipient: Result<Recipient, Fault>,
    /// True if the row says that its recipient refused marketing, and so must get no message.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_opted_out: bool,
    /// True if no account had the row's username or id when the list was read. The reader knows no
    /// accounts, so its caller sets this.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_unknown_account: bool,
    /// All that the row says of its person, if it was read as a member. A duplicate has it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
}

impl Row {
    pub fn value(&self) -> &str {
        self.cells.get(self.column).map_or("", |cell| cell.trim())
    }

    /// Returns the code of the failure that the row is headed for, if that is already known.
    pub fn problem(&self) -> Option<&'static str> {
        match self.recipient {
            Err(fault) => Some(fault.code()),
            Ok(_) => self.is_unknown_account.then_some("unknown_account"),
        }
    }
}
