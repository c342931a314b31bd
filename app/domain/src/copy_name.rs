//! Names a copy after its original: "Lunch (2)", then "Lunch (3)".

use std::collections::HashSet;

use crate::{name, spec::MAX_NAME_CHARS};

/// The most copies of one name that are told apart.
pub const MAX_COPIES: u32 = 998;
/// The length of the longest ending, ` (999)`.
const MAX_ENDING_CHARS: usize = 6;

/// Returns the first numbered name that is neither the original's nor `taken`.
pub fn next(original: &str, taken: &[String]) -> String {
    let taken: HashSet<String> =
        taken.iter().map(String::as_str).chain([original]).map(name::fold).collect();
    let numbered = |number: u32| {
        let ending = format!(" ({number})");
        shorten(unnumbered(original), MAX_NAME_CHARS - ending.len()) + &ending
    };
    let free = (2..=MAX_COPIES).map(numbered).find(|name| !taken.contains(&name::fold(name)));
    free.unwrap_or_else(|| numbered(MAX_COPIES + 1))
}

/// Returns the text that the names of all of the original's copies start with.
pub fn stem(original: &str) -> String {
    shorten(unnumbered(original), MAX_NAME_CHARS - MAX_ENDING_CHARS)
}

/// Takes a copy's number off its name. A longer number, such as a year, is part of the name.
fn unnumbered(name: &str) -> &str {
    let is_number =
        |text: &str| (1..=3).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
    match name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")) {
        Some((rest, number)) if is_number(number) => rest,
        _ => name,
    }
}

fn shorten(name: &str, max_chars: usize) -> String {
    name.chars().take(max_chars).collect::<String>().trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_takes_the_first_free_number_and_stays_within_the_limit() {
        let taken = ["lunch (2)".to_owned(), "Lunch (4)".to_owned()];
        assert_eq!(next("Lunch", &[]), "Lunch (2)");
        assert_eq!(next("Lunch", &taken), "Lunch (3)");
        assert_eq!(next("Lunch (3)", &taken), "Lunch (5)");
        assert_eq!(next("Spring (2027)", &[]), "Spring (2027) (2)");
        let long = "茶".repeat(MAX_NAME_CHARS);
        assert_eq!(next(&long, &[]), format!("{} (2)", "茶".repeat(MAX_NAME_CHARS - 4)));
        assert!(next(&long, &[]).starts_with(&stem(&long)));
    }
}
