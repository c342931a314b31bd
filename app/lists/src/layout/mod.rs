//! Finds, in the first rows of a sheet, where the list starts and what its columns hold.

mod columns;
mod consent;
mod customer_ids;
mod header;
mod heading;
mod sample;
mod words;

pub use self::heading::Heading;
use self::{columns::Column, consent::Consent, sample::Sample};
use crate::{
    Unreadable,
    cell::{bare, compact, is_among},
    line::Line,
    phone::{self, Country},
};

/// The headings of the column in which a Failures workbook gives its reasons.
const REASON_HEADINGS: &str = "reason 原因";
/// The headings of a column that gives the phone numbers' country codes apart from them.
const CALLING_CODE_HEADINGS: &str = "countrycode phonecountrycode mobilecountrycode callingcode \
    dialcode diallingcode dialingcode ländervorwahl 国家码 国家代码 国家区号 国际区号 手机区号";

pub struct Layout {
    /// Rows up to this number are titles and the header.
    pub last_heading_row: u32,
    pub headings: Vec<String>,
    pub is_named_by_header: bool,
    /// The recipient columns, in the order in which they are tried.
    pub columns: Vec<Column>,
    /// The other columns that hold addresses or phone numbers.
    pub ignored_columns: Vec<usize>,
    pub reason_columns: Vec<usize>,
    calling_code_column: Option<usize>,
    pub consent: Consent,
    /// Why the sheet cannot be read until the merchant picks a column. Without one, `columns` is
    /// not empty.
    pub refusal: Option<Unreadable>,
    /// The number of rows in the sample that name a valid recipient.
    pub recognised: usize,
}

impl Layout {
    /// Returns the country of a row's phone numbers, if the row gives their calling code.
    pub fn country_of(&self, line: &Line) -> Country {
        phone::country_of(&bare(line.cell(self.calling_code_column?)))
    }

    /// True if a line repeats the header, as it does where two exports were joined.
    pub fn is_header(&self, line: &Line) -> bool {
        self.headings.starts_with(&line.cells)
    }
}

/// Works out a sheet's layout from its first lines. `chosen` is the column that the merchant
/// picked, and `as_members` is true for a member list.
pub fn find(head: &[Line], chosen: Option<usize>, country: Country, as_members: bool) -> Layout {
    let mut header = header::find(head, country);
    if as_members {
        header = customer_ids::header(head, country, header);
    }
    let (above, lines) = head.split_at(header.as_ref().map_or(0, |header| header.position + 1));
    let mut headings = above.last().map(|line| line.cells.clone()).unwrap_or_default();
    let width = lines.iter().map(|line| line.cells.len()).fold(headings.len(), usize::max);
    headings.resize(width, String::new());

    let sample = Sample { lines, country };
    let candidates = columns::candidates(&headings, sample);
    let (mut columns, mut refusal) = match chosen {
        Some(index) if index >= width => (Vec::new(), Some(Unreadable::NoColumn)),
        Some(index) => (vec![columns::chosen(index, &candidates, sample)], None),
        None => columns::settle(&candidates, &headings, sample),
    };
    if as_members {
        customer_ids::adapt(&mut columns, chosen.is_some(), &headings, sample);
        refusal = match columns.is_empty() {
            true => Some(Unreadable::NoColumn),
            false => refusal.filter(|why| *why != Unreadable::NoColumn),
        };
    }
    let names_somebody = |line: &&Line| {
        columns.iter().any(|it| it.kind.first_valid(line.cell(it.index), country).is_some())
    };
    let headed = |known: &str| {
        Vec::from_iter((0..width).filter(|index| is_among(&compact(&headings[*index]), known)))
    };
    Layout {
        last_heading_row: above.last().map_or(0, |line| line.number),
        is_named_by_header: header.is_some_and(|header| header.names_recipients),
        ignored_columns: columns::ignored(&candidates, &columns),
        reason_columns: headed(REASON_HEADINGS),
        calling_code_column: headed(CALLING_CODE_HEADINGS).first().copied(),
        consent: Consent::find(&headings, sample),
        recognised: lines.iter().filter(names_somebody).count(),
        headings,
        columns,
        refusal,
    }
}
