//! Reads addresses that were pasted from a mail program, several to a line, as one person a row.

use crate::line::{Line, Sheet};

/// True if the start of a text is a run of addresses, and not a table.
pub fn is_pasted(start: &str) -> bool {
    let separators = separators(start);
    let lines = start.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<(&str, Vec<&str>)> =
        lines.map(|line| (line, entries(line, separators).collect())).collect();
    let addresses = |entries: &[&str]| entries.iter().filter(|entry| entry.contains('@')).count();
    // A line of one entry, such as a title, counts neither way.
    let runs: Vec<_> = lines.iter().filter(|(_, entries)| entries.len() > 1).collect();
    let Some((first, first_entries)) = runs.first() else { return false };
    if runs.iter().any(|(_, entries)| addresses(entries) * 2 <= entries.len()) {
        return false;
    }
    if !first_entries.iter().any(|entry| entry.ends_with('>')) {
        // Two bare addresses with a comma between them may be one person's row.
        let is_long = first_entries.len() > 2 || first.contains(';');
        return lines.len() == 1 && is_long && first_entries[0].contains('@');
    }
    // A table's rows are equally wide, where wrapped text breaks its lines after a separator.
    runs.len() == 1
        || first.ends_with(separators)
        || runs.iter().any(|(_, entries)| entries.len() != first_entries.len())
}

/// Makes a sheet in which each entry is a row, numbered in order.
pub fn sheet(text: &str) -> Sheet {
    let separators = separators(text);
    let all = text.split(['\r', '\n']).flat_map(|line| entries(line, separators));
    let line = |(number, entry): (u32, &str)| Line { number, cells: vec![entry.to_owned()] };
    Sheet { lines: (1..).zip(all).map(line).collect(), ..Sheet::default() }
}

/// Returns what parts the entries. Where semicolons do, a name may have a comma without quotes.
fn separators(text: &str) -> &'static [char] {
    if text.contains([';', '；']) { &[';', '；'] } else { &[',', '，'] }
}

/// Splits a line at the separators that are outside quotes, and at any that follows an address.
fn entries<'a>(line: &'a str, separators: &'a [char]) -> impl Iterator<Item = &'a str> {
    let (mut is_quoted, mut has_address) = (false, false);
    let is_end = move |c: char| {
        is_quoted ^= c == '"';
        has_address |= c == '@' && !is_quoted;
        let is_end = !is_quoted && (separators.contains(&c) || (has_address && c == ','));
        has_address &= !is_end;
        is_end
    };
    line.split(is_end).map(str::trim).filter(|entry| !entry.is_empty())
}
