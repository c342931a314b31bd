//! Decides which columns name the people on a list, and in what order they are tried.

use std::collections::HashSet;

use super::{
    heading::{Heading, Owner},
    sample::{Sample, Tally},
};
use crate::{Unreadable, column_name, line::Line, recipient::Kind};

/// A column that recipients are read from.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub index: usize,
    pub kind: Kind,
}

/// A column that its heading or its content shows to hold contacts, though maybe not the customers'.
#[derive(Clone, Copy)]
pub struct Candidate {
    column: Column,
    heading: Heading,
    tally: Tally,
}

impl Candidate {
    fn is_named(&self) -> bool {
        self.heading.owner == Owner::Customer
    }

    fn contacts(&self) -> usize {
        self.tally.addresses + self.tally.phones
    }

    /// Returns the key by which columns are ordered. An unexplained mix of addresses and numbers is
    /// often a login elsewhere, so it comes after the columns that a heading names.
    fn rank(&self) -> (Kind, Owner, bool, bool, u32) {
        let Heading { owner, is_secondary, is_mobile, order, .. } = self.heading;
        let kind = match self.column.kind {
            Kind::Contact => self.heading.kind.filter(|_| self.is_named()).unwrap_or(Kind::Phone),
            kind => kind,
        };
        (kind, owner, is_secondary, !is_mobile, order)
    }
}

pub fn candidates(headings: &[String], sample: Sample) -> Vec<Candidate> {
    let candidate = |(index, heading): (usize, &String)| {
        let (heading, mut tally) = (Heading::read(heading), sample.tally(index));
        if heading.is_data {
            tally.phones = 0;
        }
        let by_content = match (tally.addresses, tally.phones) {
            (addresses, phones) if (addresses + phones) * 2 < tally.filled.max(1) => None,
            (_, 0) => Some(Kind::Email),
            (0, _) => Some(Kind::Phone),
            _ => Some(Kind::Contact),
        };
        let kind = match (heading.kind.filter(|_| heading.owner == Owner::Customer), by_content) {
            (None, _) => by_content?,
            // "Contact" heads names as often as it does addresses.
            (Some(Kind::Contact), _) => by_content.map(|_| Kind::Contact)?,
            // Many systems call an email address a login or an account.
            (_, Some(Kind::Email)) => Kind::Email,
            (Some(Kind::Email | Kind::Phone), Some(Kind::Contact)) => Kind::Contact,
            (Some(_), Some(Kind::Contact)) if tally.addresses * 2 > tally.filled => Kind::Email,
            (Some(named), _) => named,
        };
        Some(Candidate { column: Column { index, kind }, heading, tally })
    };
    headings.iter().enumerate().filter_map(candidate).collect()
}

/// Returns the customers' own columns, best first, and the reason if the merchant must choose.
pub fn settle(
    candidates: &[Candidate],
    headings: &[String],
    sample: Sample,
) -> (Vec<Column>, Option<Unreadable>) {
    let mut kept = candidates.to_vec();
    kept.retain(|one| one.is_named() || may_be_customers(one, candidates, sample));
    // On a list of staff, their columns are all that there is.
    if kept.iter().any(|one| one.heading.owner != Owner::SomeoneElse) {
        kept.retain(|one| one.heading.owner != Owner::SomeoneElse);
    }
    kept.sort_by_key(Candidate::rank);

    let name = |one: &Candidate| {
        let index = one.column.index;
        format!("{} {}", column_name(index), headings[index].trim()).trim().to_owned()
    };
    let refusal = match &kept[..] {
        [] => Some(Unreadable::NoColumn),
        [first, rest @ ..] => rest
            .iter()
            .find(|other| other.rank() == first.rank() && disagree(first, other, sample))
            .map(|second| Unreadable::AmbiguousColumns {
                first: name(first),
                second: name(second),
            }),
    };
    (kept.iter().map(|one| one.column).collect(), refusal)
}

/// True if a column that no heading gives to the customer may be read all the same.
fn may_be_customers(one: &Candidate, all: &[Candidate], sample: Sample) -> bool {
    let named = || all.iter().filter(|other| other.is_named());
    // A second column of addresses, with a heading that is not understood, may be anybody's.
    let adds_a_kind = (one.tally.addresses > 0 && named().all(|it| it.tally.addresses == 0))
        || (one.tally.phones > 0 && named().all(|it| it.tally.phones == 0));
    // About half of all ten-digit ids are valid phone numbers somewhere.
    let is_convincing = one.tally.addresses > 0
        || one.heading.kind.is_some()
        || named().next().is_none()
        || one.contacts() * 10 >= one.tally.filled * 9;
    adds_a_kind && is_convincing && !is_shared(one, all, sample)
}

/// True if a column's values each stand beside several people, as a salesperson's or a branch's do.
fn is_shared(one: &Candidate, all: &[Candidate], sample: Sample) -> bool {
    let distinct = |it: &Candidate| sample.filled(it.column.index).collect::<HashSet<_>>().len();
    let (own, is_staff) = (distinct(one), one.heading.owner == Owner::SomeoneElse);
    let is_outnumbered = all.iter().any(|other| other.is_named() || distinct(other) > own);
    // Rows that differ in no contact may be one customer's orders, unless the heading says staff.
    let differs_in = |column: usize| is_staff || all.iter().any(|it| it.column.index == column);
    let person = |line: &Line| {
        let cells = line.cells.iter().enumerate().filter(|(column, _)| differs_in(*column));
        cells.map(|(_, cell)| cell.clone()).collect::<Vec<_>>()
    };
    let has_value = |line: &&Line| {
        one.column.kind.first_valid(line.cell(one.column.index), sample.country).is_some()
    };
    let people = sample.lines.iter().filter(has_value).map(person).collect::<HashSet<_>>().len();
    // A couple may well share a phone.
    let too_many = if is_staff || one.tally.addresses > 0 { 2 } else { 3 };
    people >= own * too_many && (is_outnumbered || is_staff)
}

/// True if some row has different contacts in two columns, and neither is the better one.
fn disagree(first: &Candidate, second: &Candidate, sample: Sample) -> bool {
    sample.lines.iter().any(|line| {
        let read =
            |it: &Candidate| it.column.kind.first_valid(line.cell(it.column.index), sample.country);
        read(first).zip(read(second)).is_some_and(|(a, b)| a != b && a.is_landline == b.is_landline)
    })
}

/// Returns the column that the merchant picked, with the kind that it seems to hold.
pub fn chosen(index: usize, candidates: &[Candidate], sample: Sample) -> Column {
    let known = candidates.iter().map(|one| one.column).find(|column| column.index == index);
    known.unwrap_or_else(|| {
        let fits = |kind: &Kind| sample.share(index, *kind) >= 0.5;
        let kind = [Kind::Contact, Kind::Account].into_iter().find(fits);
        Column { index, kind: kind.unwrap_or(Kind::Username) }
    })
}

/// Lists the columns that hold addresses or numbers, but are not read.
pub fn ignored(candidates: &[Candidate], read: &[Column]) -> Vec<usize> {
    let holding = candidates.iter().filter(|one| one.contacts() > 0).map(|one| one.column.index);
    holding.filter(|index| read.iter().all(|column| column.index != *index)).collect()
}
