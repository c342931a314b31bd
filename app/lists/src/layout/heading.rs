//! Works out what a heading says of its column: the kind of contact, and whose it is.

use super::words::{self, Word};
use crate::{
    cell::{self, is_among},
    recipient::Kind,
};

/// The headings that are known only as a whole, in lower case and without spaces or punctuation.
const WHOLE_HEADINGS: [(Kind, &str); 4] = [
    (Kind::Email, "emailid mailid"),
    (Kind::Contact, "number numbers 号码"),
    (Kind::Username, "username usernames login loginname 用户名 登录名"),
    (Kind::Account, "accountid account userid 账号id 帐号id 账户id 用户id"),
];

/// Says whose contacts a column holds. An earlier variant is the better column to send to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// The heading names a kind of contact, and every word of it fits the customer's own.
    Customer,
    #[default]
    Unknown,
    SomeoneElse,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Heading {
    pub kind: Option<Kind>,
    pub owner: Owner,
    pub is_mobile: bool,
    /// True for a second address or number, such as "E-mail 2" or "Shipping phone".
    pub is_secondary: bool,
    /// Orders headings that are otherwise alike: "Email" before "Work email" before "Email 2".
    pub order: u32,
    /// True if the column's digits are ids, dates or amounts.
    pub is_data: bool,
    /// True if it is a heading that customer lists commonly have, such as "Name".
    pub is_familiar: bool,
}

impl Heading {
    pub fn read(cell: &str) -> Self {
        let compact = cell::compact(cell);
        if let Some((kind, _)) = WHOLE_HEADINGS.iter().find(|(_, all)| is_among(&compact, all)) {
            let (kind, owner) = (Some(*kind), Owner::Customer);
            return Self { kind, owner, is_familiar: true, ..Self::default() };
        }
        let words = words::of(cell);
        let has = |any: &[Word]| words.iter().any(|word| any.contains(word));
        let kind = match (has(&[Word::Email]), has(&[Word::Mobile, Word::Phone])) {
            (true, true) => Some(Kind::Contact),
            (true, false) => Some(Kind::Email),
            (false, true) => Some(Kind::Phone),
            (false, false) => has(&[Word::Contact]).then_some(Kind::Contact),
        };
        let owner = match kind {
            _ if has(&[Word::NotCustomer]) => Owner::SomeoneElse,
            Some(_) if !has(&[Word::Unknown, Word::Data, Word::Name, Word::Accepts]) => {
                Owner::Customer
            }
            _ => Owner::Unknown,
        };
        let number = compact.replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap_or(0);
        Self {
            kind,
            owner,
            is_mobile: has(&[Word::Mobile]),
            is_secondary: number > 1 || has(&[Word::Secondary]),
            order: u32::max(number, has(&[Word::Place]).into()),
            is_data: has(&[Word::Data]) || (kind.is_none() && has(&[Word::Number])),
            is_familiar: kind.is_some()
                || (has(&[Word::Name, Word::Customer]) && !has(&[Word::Unknown])),
        }
    }
}
