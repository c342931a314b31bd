//! Reads one row as a person: whom the coupon goes to, and what else identifies them.

use dibs_domain::member::Member;

use crate::{
    Fault, Recipient, cell,
    layout::{Heading, Layout},
    line::Line,
    phone::Country,
    recipient::Contact,
};

/// How a Failures workbook's reason for a duplicate starts, in each language. Workbooks that were
/// downloaded long ago come back, so none of these may be removed.
const DUPLICATE_REASONS: [&str; 4] = [
    "The same person as row",
    "This person is already on the list",
    "与第",
    "此人已在名单中出现过",
];

pub struct Person {
    pub recipient: Recipient,
    /// The row's contacts of lesser kinds, by which another row may name the same person. The
    /// best come first.
    pub aliases: Vec<Recipient>,
}

impl Person {
    /// Returns the row's member, who has its first contact of each kind. From then on this person
    /// goes by the member's holders, so that duplicates are matched as a member list matches them.
    pub fn make_member(&mut self, line: &Line, layout: &Layout) -> Option<Member> {
        let mut member = Member::new(self.recipient.holder()?);
        self.aliases.iter().filter_map(Recipient::holder).for_each(|holder| member.add(holder));
        member.refuses_mail = layout.consent.refuses(line, false);
        member.refuses_texts = layout.consent.refuses(line, true);
        if !self.aliases.is_empty() {
            self.recipient = Recipient::from(&member.holder);
            self.aliases = member.aliases.iter().map(Recipient::from).collect();
        }
        Some(member)
    }
}

/// Returns the column that the row's recipient or fault was found in, and the person. The first
/// cell that attempts a value decides, so a mistyped address is reported and not passed over.
pub fn read(
    line: &Line,
    layout: &Layout,
    country: Country,
    is_totals: bool,
) -> (usize, Result<Person, Fault>) {
    let country = layout.country_of(line).or(country);
    let mut values = layout.columns.iter().flat_map(|column| {
        let values = column.kind.read_cell(line.cell(column.index), country);
        values.into_iter().map(|value| (column.index, value))
    });
    let (column, first) = values.next().unwrap_or_else(|| stray_text(line, layout, country));
    let first = match first {
        _ if is_reported_duplicate(line, layout) => Err(Fault::ReportedDuplicate),
        Ok(contact) if contact.is_email() => Ok(contact),
        _ if is_totals || layout.is_header(line) => Err(Fault::NotPerson),
        other => other,
    };
    let mut contacts = match first {
        Ok(contact) => vec![(column, contact)],
        Err(fault) => return (column, Err(fault)),
    };
    contacts.extend(values.filter_map(|(column, value)| Some((column, value.ok()?))));

    let (column, main) = contacts.remove(best(&contacts, line));
    // Delivery finds out for certain whether a username and an account id are one person.
    let has_aliases = main.is_email() || main.is_phone();
    contacts.sort_by_key(|(_, contact)| rank(contact));
    let aliases = contacts.into_iter().map(|(_, contact)| contact);
    let aliases = aliases.filter(|contact| has_aliases && rank(contact) > rank(&main));
    let aliases = aliases.map(|contact| contact.recipient).collect();
    (column, Ok(Person { recipient: main.recipient, aliases }))
}

/// Returns the position of the contact to send to. That is the first, unless it is a phone number
/// and another is more surely a mobile's, by its digits or by a label in the cell to its left.
fn best(contacts: &[(usize, Contact)], line: &Line) -> usize {
    if contacts.len() == 1 || !contacts[0].1.is_phone() {
        return 0;
    }
    let is_labelled_mobile =
        |column: usize| column > 0 && Heading::read(line.cell(column - 1)).is_mobile;
    let phones = contacts.iter().enumerate().filter(|(_, (_, contact))| contact.is_phone());
    phones
        .min_by_key(|(_, (column, phone))| (phone.is_landline, !is_labelled_mobile(*column)))
        .map_or(0, |(at, _)| at)
}

/// Ranks the kinds of contact, from the best down.
fn rank(contact: &Contact) -> u8 {
    match contact.recipient {
        Recipient::Email(_) => 0,
        Recipient::Phone(_) if !contact.is_landline => 1,
        Recipient::Phone(_) => 2,
        Recipient::Username(_) | Recipient::Account(_) | Recipient::Customer(_) => 3,
    }
}

/// Reads a row in which no cell attempts a value, by its first text that is no placeholder.
fn stray_text(line: &Line, layout: &Layout, country: Country) -> (usize, Result<Contact, Fault>) {
    let has_text = |index| !cell::is_placeholder(&cell::bare(line.cell(index)));
    match layout.columns.iter().find(|column| has_text(column.index)) {
        Some(column) => {
            let fault = column.kind.read(line.cell(column.index), country).err();
            (column.index, Err(fault.unwrap_or(Fault::Blank)))
        }
        None => (layout.columns[0].index, Err(Fault::Blank)),
    }
}

fn is_reported_duplicate(line: &Line, layout: &Layout) -> bool {
    let mut reasons = layout.reason_columns.iter().map(|column| line.cell(*column).trim_start());
    reasons.any(|reason| DUPLICATE_REASONS.iter().any(|start| reason.starts_with(start)))
}
