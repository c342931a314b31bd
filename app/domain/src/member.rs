//! One person on a shop's member list, and the holders by which the shop knows them.

use std::{iter, ops::Not};

use serde::{Deserialize, Serialize};

use crate::holder::Holder;

pub const MAX_MEMBERS: u32 = 10_000_000;

/// A member has at most one customer id, one email address and one phone number.
///
/// Two entries are one person if either has the other's `holder`. So a number alone is whoever has
/// that number, while two customer ids or two addresses that share a number are two people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// The customer id, or else the address, or else the number. No other member of a list has it
    /// as theirs.
    pub holder: Holder,
    /// The rest of those three, in the same order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<Holder>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub refuses_mail: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub refuses_texts: bool,
}

impl Member {
    pub fn new(holder: Holder) -> Self {
        Self { holder, aliases: Vec::new(), refuses_mail: false, refuses_texts: false }
    }

    /// Adds a holder, unless the member has one of its kind already.
    pub fn add(&mut self, mut holder: Holder) {
        if self.holders().all(|own| rank(own) != rank(&holder)) {
            if rank(&holder) < rank(&self.holder) {
                std::mem::swap(&mut self.holder, &mut holder);
            }
            self.aliases.push(holder);
            self.aliases.sort_by_key(rank);
        }
    }

    /// Fills this entry's gaps from another for the same person. A refusal in either counts.
    pub fn join(mut self, other: Self) -> Self {
        self.refuses_mail |= other.refuses_mail;
        self.refuses_texts |= other.refuses_texts;
        for holder in iter::once(other.holder).chain(other.aliases) {
            self.add(holder);
        }
        self
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        iter::once(&self.holder).chain(&self.aliases)
    }

    /// Returns the holder by which the member is best reached: the address, or else the number, or else
    /// the customer id.
    pub fn recipient(&self) -> &Holder {
        self.holders().find(|it| !matches!(it, Holder::Customer(_))).unwrap_or(&self.holder)
    }

    pub fn phone(&self) -> Option<&Holder> {
        self.holders().find(|it| matches!(it, Holder::Phone(_)))
    }

    /// True if the member refused the kind of message that would reach this holder.
    pub fn refuses(&self, recipient: &Holder) -> bool {
        if matches!(recipient, Holder::Phone(_)) { self.refuses_texts } else { self.refuses_mail }
    }

    /// Returns the customer id, the address and the number, each without its kind.
    pub fn details(&self) -> [Option<&str>; 3] {
        let mut details = [None; 3];
        for holder in self.holders() {
            if let Holder::Customer(text) | Holder::Email(text) | Holder::Phone(text) = holder {
                details[rank(holder)] = Some(text.as_str());
            }
        }
        details
    }
}

/// Orders the kinds of holder by how surely they tell one person from another.
fn rank(holder: &Holder) -> usize {
    match holder {
        Holder::Customer(_) => 0,
        Holder::Email(_) => 1,
        Holder::Phone(_) => 2,
        Holder::Account(_) => 3,
    }
}
