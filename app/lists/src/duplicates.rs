//! Detects the rows that name a person who is already on the list.
//!
//! A row is a duplicate if its recipient appeared on an earlier row, or if one of its aliases was
//! all that an earlier row had. So a phone number alone matches an address with that number, in
//! either order, while two addresses that share a number are two people.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use dibs_domain::mailbox;

use crate::{Fault, Recipient, person::Person};

/// A keyed 96-bit hash of a contact, so that five million take little memory. The odds that two of
/// them collide are below one in 10^15.
type Key = [u32; 3];

#[derive(Default)]
pub struct Seen {
    hashers: [RandomState; 2],
    contacts: HashMap<Key, Sighting>,
}

struct Sighting {
    /// The first row of the person who has this contact.
    first_row: u32,
    /// True while no better contact is known for that person.
    is_best_known: bool,
}

impl Seen {
    /// Records a row's person, and returns the recipient unless the row is a duplicate.
    pub fn once(&mut self, person: Person, row: u32) -> Result<Recipient, Fault> {
        let key = self.key(&person.recipient);
        let aliases: Vec<Key> = person.aliases.iter().map(|alias| self.key(alias)).collect();
        let by_alias = || {
            let mut earlier = aliases.iter().filter_map(|alias| self.contacts.get(alias));
            earlier.find(|sighting| sighting.is_best_known)
        };
        let first_row = self.contacts.get(&key).or_else(by_alias).map_or(row, |it| it.first_row);

        self.contacts.entry(key).or_insert(Sighting { first_row, is_best_known: true });
        for alias in aliases {
            let new = Sighting { first_row, is_best_known: false };
            self.contacts.entry(alias).or_insert(new).is_best_known = false;
        }
        if first_row == row { Ok(person.recipient) } else { Err(Fault::Duplicate { first_row }) }
    }

    fn key(&self, recipient: &Recipient) -> Key {
        let ascii = with_ascii_domain(recipient);
        let recipient = ascii.as_ref().unwrap_or(recipient);
        let [a, b] = self.hashers.each_ref().map(|hasher| hasher.hash_one(recipient));
        [a as u32, (a >> 32) as u32, b as u32]
    }
}

/// Respells an address at an international domain in Punycode, so that its two spellings match.
fn with_ascii_domain(recipient: &Recipient) -> Option<Recipient> {
    let Recipient::Email(address) = recipient else { return None };
    mailbox::in_punycode(address).map(Recipient::Email)
}
