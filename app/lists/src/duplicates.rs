//! Detects the rows that name a person who is already on the list.
//!
//! A row is a duplicate if its recipient appeared on an earlier row, or if one of its aliases was
//! all that an earlier row had. So a phone number alone matches an address with that number, in
//! either order, while two addresses that share a number are two people.

use std::{
    array,
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use dibs_domain::mailbox;

use crate::{Fault, Recipient, person::Person};

/// The contacts are spread over this many maps. A map that grows holds its old table and its new one
/// for a moment, which for a single map would be half as much memory again.
const SHARDS: usize = 256;

/// A keyed 96-bit hash of a contact, so that millions take little memory. The odds that two of five
/// million collide are below one in 10^15. Its first byte picks the map, which stores the rest.
type Key = (u8, [u8; 11]);

pub struct Seen {
    hashers: [RandomState; 2],
    shards: [HashMap<[u8; 11], Sighting>; SHARDS],
}

/// It is packed so that, with its key, it takes 16 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Sighting {
    /// The first row of the person who has this contact.
    first_row: u32,
    /// True while no better contact is known for that person.
    is_best_known: bool,
}

impl Default for Seen {
    fn default() -> Self {
        Self { hashers: Default::default(), shards: array::from_fn(|_| HashMap::new()) }
    }
}

impl Seen {
    /// Records a row's person, and returns the recipient unless the row is a duplicate.
    pub fn once(&mut self, person: Person, row: u32) -> Result<Recipient, Fault> {
        let key = self.key(&person.recipient);
        let aliases: Vec<Key> = person.aliases.iter().map(|alias| self.key(alias)).collect();
        let by_alias = || {
            let mut earlier = aliases.iter().filter_map(|alias| self.get(*alias));
            earlier.find(|sighting| sighting.is_best_known)
        };
        let first_row = self.get(key).or_else(by_alias).map_or(row, |it| it.first_row);

        self.get_or_insert(key, first_row);
        for alias in aliases {
            self.get_or_insert(alias, first_row).is_best_known = false;
        }
        if first_row == row { Ok(person.recipient) } else { Err(Fault::Duplicate { first_row }) }
    }

    fn get(&self, (shard, rest): Key) -> Option<Sighting> {
        self.shards[usize::from(shard)].get(&rest).copied()
    }

    fn get_or_insert(&mut self, (shard, rest): Key, first_row: u32) -> &mut Sighting {
        let entry = self.shards[usize::from(shard)].entry(rest);
        entry.or_insert(Sighting { first_row, is_best_known: true })
    }

    fn key(&self, recipient: &Recipient) -> Key {
        let ascii = with_ascii_domain(recipient);
        let recipient = ascii.as_ref().unwrap_or(recipient);
        let [a, b] = self.hashers.each_ref().map(|hasher| hasher.hash_one(recipient));
        let [shard, rest @ .., _, _, _, _] = ((u128::from(b) << 64) | u128::from(a)).to_le_bytes();
        (shard, rest)
    }
}

/// Respells an address at an international domain in Punycode, so that its two spellings match.
fn with_ascii_domain(recipient: &Recipient) -> Option<Recipient> {
    let Recipient::Email(address) = recipient else { return None };
    mailbox::in_punycode(address).map(Recipient::Email)
}
