//! Compares a released schema with today's. A request must still accept all that it did. An answer
//! must still hold all that it did, and may gain fields, `enum` values and variants of a union.

use std::ptr;

use serde_json::Value;

use super::shapes::{self, Shape};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Request,
    Answer,
}

pub struct Comparison<'a> {
    old: &'a Value,
    new: &'a Value,
    side: Side,
    /// The pairs of schemas that are being compared. Meeting one again is where recursion ends.
    open: Vec<[Vec<*const Value>; 2]>,
}

impl<'a> Comparison<'a> {
    /// Takes the two whole documents, in which references are looked up.
    pub fn new(old: &'a Value, new: &'a Value, side: Side) -> Self {
        Self { old, new, side, open: Vec::new() }
    }

    /// Returns a sentence for each loss, which starts with its place.
    pub fn losses(&mut self, at: &str, old: &[&'a Value], new: &[&'a Value]) -> Vec<String> {
        let pair = [old, new].map(|all| all.iter().map(|it| ptr::from_ref(*it)).collect());
        if self.open.contains(&pair) {
            return Vec::new();
        }
        self.open.push(pair);
        let (old, new) = (shapes::of(self.old, old), shapes::of(self.new, new));
        let mut losses = Vec::from_iter(old.iter().flat_map(|was| self.best_match(at, was, &new)));
        if self.side == Side::Answer {
            losses.extend(new.iter().flat_map(|now| self.surprises(at, now, [&old, &new])));
        }
        self.open.pop();
        losses.sort();
        losses.dedup();
        losses
    }

    /// Returns what an old shape loses in the new shape that is most like it.
    fn best_match(&mut self, at: &str, was: &Shape<'a>, new: &[Shape<'a>]) -> Vec<String> {
        let is_answer = self.side == Side::Answer;
        let is_heir = |now: &&Shape| {
            let is_now_spelled_out = is_answer && was.value.is_none();
            now.kind == was.kind
                && (now.value.is_none() || now.value == was.value || is_now_spelled_out)
        };
        let matches = new.iter().filter(is_heir).map(|now| self.shape_losses(at, was, now));
        match matches.min_by_key(Vec::len) {
            Some(losses) => losses,
            // No client minds an answer that is never null, or always a whole number.
            None if is_answer && matches!(was.kind, "null" | "number") => Vec::new(),
            None => vec![format!("{at}: can no longer be {}", was.name())],
        }
    }

    /// Returns what a client of the old shapes would not expect of an answer in a new one.
    fn surprises(&mut self, at: &str, now: &Shape<'a>, all: [&[Shape<'a>]; 2]) -> Vec<String> {
        let [old, new] = all.map(|all| Vec::from_iter(all.iter().filter(|it| it.kind == now.kind)));
        match old[..] {
            [] => vec![format!("{at}: can now be {}", now.kind)],
            // What was no union has become one, so each variant must hold all that it did.
            [was] if new.len() > 1 => self.shape_losses(at, was, now),
            _ => Vec::new(),
        }
    }

    fn shape_losses(&mut self, at: &str, was: &Shape<'a>, now: &Shape<'a>) -> Vec<String> {
        let mut losses = Vec::new();
        let mut note = |what: String| losses.push(format!("{at}{what}"));
        if self.side == Side::Request {
            now.stricter_than(was).iter().for_each(|it| note(format!(": is stricter in {it}")));
            for name in now.required.difference(&was.required) {
                note(format!(".{name}: is now required"));
            }
            if now.is_closed && !was.is_closed {
                note(": now refuses unknown fields".into());
            }
            if was.default.is_some() && now.default != was.default {
                note(": has another default".into());
            }
        } else {
            was.stricter_than(now).iter().for_each(|it| note(format!(": is looser in {it}")));
            for name in was.required.difference(&now.required) {
                note(format!(".{name}: may now be missing"));
            }
        }
        for (name, old) in &was.fields {
            losses.extend(match now.fields.get(name) {
                Some(new) => self.losses(&format!("{at}.{name}"), old, new),
                None => vec![format!("{at}.{name}: is gone")],
            });
        }
        if !was.members.is_empty() || !now.members.is_empty() {
            losses.extend(self.losses(&format!("{at}[]"), &was.members, &now.members));
        }
        losses
    }
}
