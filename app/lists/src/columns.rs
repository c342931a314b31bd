//! Finds, in the first rows of a sheet, where the list starts and which columns name people.

use std::cmp::Reverse;

use dibs_domain::text;

use crate::{
    Recipient, Unreadable, column_name,
    line::Line,
    recipient::{Country, Kind},
};

/// Titles and notes may take this many rows above the header.
const MAX_ROWS_ABOVE: usize = 30;

/// The known headings, in lower case and without spaces or punctuation. An earlier entry beats a
/// later one.
const HEADINGS: [(Kind, &str); 5] = [
    (
        Kind::Email,
        "email emails emailaddress emailadresse mail 邮箱 邮箱地址 电子邮箱 电子邮件 邮件 邮件地址 电邮",
    ),
    (Kind::Phone, "mobile mobilenumber mobilephone mobileno cell cellphone 手机 手机号 手机号码"),
    (Kind::Phone, "phone phones phonenumber phoneno tel telephone 电话 电话号码 联系电话"),
    (Kind::Username, "username usernames login loginname 用户名 登录名"),
    (Kind::Account, "accountid account userid 账号id 帐号id 账户id 用户id"),
];
/// A heading that merely contains one of these words counts only if the column's cells are of that
/// kind.
const HINTS: [(Kind, &str); 3] =
    [(Kind::Email, "mail 邮箱 邮件"), (Kind::Phone, "mobile 手机"), (Kind::Phone, "phone 电话")];

/// The rank of a column whose heading has a hint, but which is empty in the first rows.
const UNPROVEN: usize = usize::MAX;

#[derive(Clone, Debug)]
pub struct Layout {
    /// Rows up to this number are titles and the header.
    pub last_heading_row: u32,
    pub headings: Vec<String>,
    pub is_named_by_header: bool,
    /// The recipient columns, in the order in which they are tried.
    pub columns: Result<Vec<(usize, Kind)>, Unreadable>,
    /// The number of rows in the sample that name a valid recipient.
    pub recognised: usize,
}

/// A possible recipient column: its kind, its rank and its index. A lower rank is a better match.
type Candidate = (Kind, usize, usize);

/// Works out a sheet's layout from its first lines. `chosen` is the column that the merchant
/// picked.
pub fn find(head: &[Line], chosen: Option<usize>, country: Country) -> Layout {
    let is_contact = |cell: &String| Kind::Contact.read(cell, country).is_ok();
    let first_contact = head.iter().position(|line| line.cells.iter().any(is_contact));
    let named = |at: usize| by_heading(&head[at].cells, &head[at + 1..], country);
    // A note above the header may hold an address too, so exact headings count wherever they are.
    let header = (0..head.len().min(MAX_ROWS_ABOVE))
        .filter(|at| !head[*at].cells.iter().any(is_contact))
        .map(|at| (at, named(at)))
        .filter(|(at, found)| {
            let is_exact = found.iter().any(|(_, rank, _)| *rank < HEADINGS.len());
            let above = head[..*at].iter().filter(|line| line.cells.iter().any(is_contact)).count();
            !found.is_empty() && (above == 0 || (is_exact && above == 1))
        })
        // A row of data can have a cell that reads "Email", but the cells below it won't agree.
        .min_by_key(|(at, found)| {
            let agrees = found.iter().any(|c| share(&head[at + 1..], c.2, c.0, country) > 0.0);
            (!agrees, Reverse(head[*at].filled()))
        });

    let is_named_by_header = header.is_some();
    let (start, candidates) = match header {
        Some((at, found)) => (at + 1, found),
        None => {
            let found = by_content(&head[first_contact.unwrap_or(0)..], country);
            let is_tried = |line: &Line| found.iter().any(|c| looks_like_recipient(line.cell(c.2)));
            let first = head.iter().position(is_tried).unwrap_or(0);
            // The first row that is as wide as the list is its header. Rows after it are
            // recipients.
            let header =
                head[..first].iter().position(|line| line.filled() >= head[first].filled());
            (header.map_or(first, |at| at + 1), found)
        }
    };
    let (above, body) = head.split_at(start);
    let mut headings = above.last().map(|line| line.cells.clone()).unwrap_or_default();
    headings.resize(
        body.iter().map(|line| line.cells.len()).fold(headings.len(), usize::max),
        String::new(),
    );

    let columns = match chosen {
        Some(column) if column >= headings.len() => Err(Unreadable::NoColumn),
        Some(column) => Ok(vec![(column, kind_of_chosen(column, &candidates, body, country))]),
        None => settle(candidates, &headings),
    };
    let names_somebody = |line: &&Line| {
        columns
            .iter()
            .flatten()
            .any(|(column, kind)| kind.read(line.cell(*column), country).is_ok())
    };
    let recognised = body.iter().filter(names_somebody).count();
    Layout {
        last_heading_row: above.last().map_or(0, |line| line.number),
        headings,
        is_named_by_header,
        columns,
        recognised,
    }
}

fn by_heading(cells: &[String], below: &[Line], country: Country) -> Vec<Candidate> {
    let candidate = |(column, cell): (usize, &String)| {
        let word = text::plain(cell).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        if let Some(rank) =
            HEADINGS.iter().position(|(_, words)| words.split(' ').any(|w| w == word))
        {
            // Many systems call an email address a login or an account.
            let is_addresses = share(below, column, Kind::Email, country) > 0.5;
            let kind = HEADINGS[rank].0;
            return Some((if is_addresses { Kind::Email } else { kind }, rank, column));
        }
        let is_hinted = |at: &usize| HINTS[*at].1.split(' ').any(|hint| word.contains(hint));
        let hinted: Vec<usize> = (0..HINTS.len()).filter(is_hinted).collect();
        let (first, last) = (HINTS[*hinted.first()?].0, HINTS[*hinted.last()?].0);
        let kind = if first == last { first } else { Kind::Contact };
        if below.iter().all(|line| text::filled(line.cell(column)).is_none()) {
            return Some((kind, UNPROVEN, column));
        }
        (share(below, column, kind, country) >= 0.5).then_some((
            kind,
            HEADINGS.len() + hinted[0],
            column,
        ))
    };
    let found: Vec<Candidate> = cells.iter().enumerate().filter_map(candidate).collect();
    if found.iter().all(|candidate| candidate.1 == UNPROVEN) { Vec::new() } else { found }
}

fn by_content(body: &[Line], country: Country) -> Vec<Candidate> {
    let width = body.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let candidate = |column| {
        let read = |line: &Line| Kind::Contact.read(line.cell(column), country).ok();
        let has_addresses = body.iter().filter_map(read).any(|r| matches!(r, Recipient::Email(_)));
        let kind = if has_addresses { Kind::Contact } else { Kind::Phone };
        (share(body, column, kind, country) >= 0.5).then_some((kind, 0, column))
    };
    (0..width).filter_map(candidate).collect()
}

/// Returns the fraction of a column's filled cells that are valid for `kind`.
fn share(lines: &[Line], column: usize, kind: Kind, country: Country) -> f32 {
    let filled: Vec<&str> =
        lines.iter().filter_map(|line| text::filled(line.cell(column))).collect();
    let good = filled.iter().filter(|cell| kind.read(cell, country).is_ok()).count();
    good as f32 / filled.len().max(1) as f32
}

/// True if a cell looks like an attempt at an address or a number. A mistyped first recipient must
/// be reported, not taken for a title.
fn looks_like_recipient(cell: &str) -> bool {
    let cell = text::plain(cell);
    cell.contains('@')
        || (cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic))
}

/// Orders the candidates, so that the best is the main column and the others are fallbacks. A tie
/// for first place is refused as ambiguous.
fn settle(
    mut candidates: Vec<Candidate>,
    headings: &[String],
) -> Result<Vec<(usize, Kind)>, Unreadable> {
    candidates.sort();
    let name = |column: usize| {
        format!("{} {}", column_name(column), headings[column].trim()).trim().to_owned()
    };
    match &candidates[..] {
        [] => Err(Unreadable::NoColumn),
        [first, second, ..]
            if (first.0, first.1) == (second.0, second.1) && first.1 != UNPROVEN =>
        {
            Err(Unreadable::AmbiguousColumns { first: name(first.2), second: name(second.2) })
        }
        _ => Ok(candidates.iter().map(|(kind, _, column)| (*column, *kind)).collect()),
    }
}

fn kind_of_chosen(
    column: usize,
    candidates: &[Candidate],
    body: &[Line],
    country: Country,
) -> Kind {
    let known =
        candidates.iter().find(|candidate| candidate.2 == column).map(|candidate| candidate.0);
    let fits = |kind: &Kind| share(body, column, *kind, country) >= 0.5;
    known
        .or_else(|| [Kind::Contact, Kind::Account].into_iter().find(fits))
        .unwrap_or(Kind::Username)
}
