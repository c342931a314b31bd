//! Reads the lists that people type in one field for all sizes of a product: labels, SKUs and counts.

use crate::{product::Product, refusal::Reason, size, text};

const SEPARATORS: [char; 7] = [',', '，', '、', ';', '；', '\n', '\t'];

/// Splits a list of labels or SKUs. The comma of a half size such as `42,5` stays, if the list has
/// some other separator.
pub fn split(typed: &str) -> Vec<String> {
    let typed = typed.trim();
    let has_other_separator =
        typed.contains(", ") || typed.contains(|c: char| c != ',' && SEPARATORS.contains(&c));
    let is_decimal_mark = |at: usize| {
        let is_digit = |c: char| c.is_ascii_digit();
        has_other_separator
            && typed[..at].ends_with(is_digit)
            && typed[at..].strip_prefix(",5").is_some_and(|rest| !rest.starts_with(is_digit))
    };
    let (mut items, mut start) = (Vec::new(), 0);
    for (at, mark) in typed.match_indices(SEPARATORS).filter(|(at, _)| !is_decimal_mark(*at)) {
        items.push(&typed[start..at]);
        start = at + mark.len();
    }
    items.push(&typed[start..]);
    items.into_iter().filter_map(text::filled).map(str::to_owned).collect()
}

/// Splits a list of labels. One without commas is split too where it can only be a list, as are
/// `S/M/L`, `40 41 42`, and `US 8 US 9`, which is what a browser makes of a pasted column.
pub fn labels(typed: &str) -> Vec<String> {
    let items = split(typed);
    if items.len() != 1 {
        return items;
    }
    let words = Vec::from_iter(items[0].split_whitespace());
    // Two parts may be one size, such as `S/M` or `32 34`.
    for parts in [&words, &Vec::from_iter(items[0].split('/').map(str::trim))] {
        if parts.len() > 2 && parts.iter().copied().all(is_bare_size) {
            return parts.iter().copied().map(str::to_owned).collect();
        }
    }
    let is_like_first = |pair: &[&str]| pair.len() == 2 && pair[0] == words[0];
    match words.chunks(2).all(is_like_first) {
        true => words.chunks(2).map(|pair| pair.join(" ")).collect(),
        false => items.clone(),
    }
}

/// True for a size that is only a number or letters, such as `9.5`, `M` or `2XL`.
fn is_bare_size(word: &str) -> bool {
    let is_part = |c: char| c.is_ascii_digit() || ".XSMLxsml".contains(c);
    !word.is_empty() && word.chars().all(is_part)
}

/// Reads one count, or a count for each of so many `sizes`.
pub fn counts(typed: &str, sizes: usize) -> Result<Vec<i64>, Reason> {
    // In "2,000, 500", a comma with no space after it marks thousands.
    let spaced = typed.split(|c: char| c != ',' && is_gap(c)).map(|part| part.trim_matches(','));
    let mut parts = Vec::from_iter(spaced.filter(|part| !part.is_empty()));
    let has_thousands = match parts[..] {
        // But "100,200" is two counts.
        [only] => only.len() == "1,500".len() && is_in_thousands(only),
        _ => parts.iter().copied().any(is_in_thousands),
    };
    if !has_thousands {
        parts = Vec::from_iter(typed.split(is_gap).filter(|part| !part.is_empty()));
    }
    // No list has an item such as the end of "10,000".
    let is_one = parts.len() < 2 || parts.iter().any(|it| it.len() == 3 && it.starts_with('0'));
    if is_one {
        return Ok(vec![text::whole_number(typed)?]);
    }
    if parts.len() != sizes {
        return Err(Reason::OneForEachSize { count: sizes as i64 });
    }
    parts.into_iter().map(text::whole_number).collect()
}

fn is_in_thousands(count: &str) -> bool {
    count.contains(',') && count.split(',').skip(1).all(|group| group.len() == 3)
}

/// Reads how many of each of a product's `sizes` a sale offers, and leaves out those with none.
/// `typed` is one count, a count for each size, or pairs such as `US 8 = 2, US 9 = 4`. One count is
/// for every size, unless the product was `named` by the SKU of one. The first size's SKU does not
/// count, since forms fill it in for the whole product.
pub fn offered<'a>(
    typed: &str,
    named: &str,
    sizes: &'a [Product],
) -> Result<Vec<(&'a Product, i64)>, Reason> {
    let is_named = |it: &&Product| it.sku.to_lowercase() == named.to_lowercase();
    let mut offered = match ['=', '＝', ':', '：'].into_iter().find(|mark| typed.contains(*mark))
    {
        Some(mark) => pairs(typed, mark, sizes)?,
        None => match (&counts(typed, sizes.len())?[..], sizes.iter().skip(1).find(is_named)) {
            (&[count], Some(only)) => vec![(only, count)],
            (&[count], None) => sizes.iter().map(|it| (it, count)).collect(),
            (each, _) => sizes.iter().zip(each.iter().copied()).collect(),
        },
    };
    offered.retain(|(_, count)| *count != 0);
    offered.sort_by_key(|(product, _)| product.id);
    text::at_least_one(&offered)?;
    Ok(offered)
}

/// Writes the pairs that [`offered`] reads.
pub fn typed<'a>(counts: impl Iterator<Item = (&'a Product, u32)>) -> String {
    let pair = |(product, count): (&Product, u32)| {
        format!("{} = {count}", product.size_label().unwrap_or_default())
    };
    Vec::from_iter(counts.map(pair)).join(", ")
}

/// Splits at the marks and not at the commas, since a label may have a comma.
fn pairs<'a>(
    typed: &str,
    mark: char,
    sizes: &'a [Product],
) -> Result<Vec<(&'a Product, i64)>, Reason> {
    let mut parts = typed.split(mark);
    let (mut label, mut pairs) = (parts.next().unwrap_or_default(), Vec::new());
    for part in parts.map(str::trim) {
        let (count, next) = part.split_once(is_gap).unwrap_or((part, ""));
        let name = label.trim_matches(is_gap);
        let is_meant = |it: &&Product| it.size_label().is_some_and(|it| size::is_same(it, name));
        let product = sizes.iter().find(is_meant);
        let product = product.ok_or_else(|| Reason::UnknownSize { name: name.to_owned() })?;
        pairs.push((product, text::whole_number(count)?));
        label = next;
    }
    if label.trim_matches(is_gap).is_empty() { Ok(pairs) } else { Err(Reason::NotWholeNumber) }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character)
}
