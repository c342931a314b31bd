//! The parameters of a request: a form whose names nest with brackets, as `line_items[0][quantity]`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use crate::error::{Error, Result};

pub type Metadata = BTreeMap<String, String>;

#[derive(Clone, PartialEq)]
pub struct Params(Vec<(String, String)>);

impl Params {
    pub fn parse(form: &str) -> Self {
        let mut pairs = Vec::from_iter(url::form_urlencoded::parse(form.as_bytes()).into_owned());
        pairs.sort();
        Self(pairs)
    }

    /// Refuses an empty value, and any name that is not among `known`, which has spaces between its
    /// names. There `[]` stands for an index, and `[*]` for any key.
    pub fn allow(&self, known: &str) -> Result<()> {
        for (name, value) in &self.0 {
            if !known.split_whitespace().any(|pattern| fits(name, pattern)) {
                return Err(Error::invalid(name, "unknown parameter").code("parameter_unknown"));
            }
            if value.is_empty() {
                return Err(Error::invalid(name, "empty").code("parameter_invalid_empty"));
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| missing(name))
    }

    /// Reads a whole number. Without a `default` it is required.
    pub fn number(
        &self,
        name: &str,
        range: RangeInclusive<i64>,
        default: Option<i64>,
    ) -> Result<i64> {
        let Some(text) = self.get(name) else { return default.ok_or_else(|| missing(name)) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| Error::invalid(name, &format!("must be an integer in {range:?}")))
    }

    /// Refuses a value of `name` that is not among `choices`, which has spaces between its words.
    pub fn one_of(&self, name: &str, choices: &str) -> Result<()> {
        let is_known = |value: &str| choices.split_whitespace().any(|choice| choice == value);
        match self.list(name).into_iter().all(is_known) {
            true => Ok(()),
            false => Err(Error::invalid(name, &format!("must be one of {choices}"))),
        }
    }

    /// Returns the values whose names fit a pattern.
    pub fn list(&self, pattern: &str) -> Vec<&str> {
        let fitting = self.0.iter().filter(|(name, _)| fits(name, pattern));
        fitting.map(|(_, value)| value.as_str()).collect()
    }

    pub fn url(&self, name: &str) -> Result<String> {
        let text = self.require(name)?;
        match url::Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(text.into()),
            _ => Err(Error::invalid(name, "not a valid URL").code("url_invalid")),
        }
    }

    pub fn metadata(&self, name: &str) -> Metadata {
        let entry = |(own, value): &(String, String)| {
            let key = own.strip_prefix(name)?.strip_prefix('[')?.strip_suffix(']')?;
            Some((key.to_owned(), value.clone()))
        };
        self.0.iter().filter_map(entry).collect()
    }
}

fn missing(name: &str) -> Error {
    Error::invalid(name, "missing").code("parameter_missing")
}

fn fits(name: &str, pattern: &str) -> bool {
    let is_index =
        |part: &str| part.strip_suffix(']').is_some_and(|n| n.bytes().all(|b| b.is_ascii_digit()));
    name.split('[').count() == pattern.split('[').count()
        && name.split('[').zip(pattern.split('[')).all(|(part, wanted)| match wanted {
            "]" => is_index(part),
            "*]" => part.ends_with(']'),
            _ => part == wanted,
        })
}
