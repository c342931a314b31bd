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

/// Reads one count, or a count for each of so many `sizes`.
pub fn counts(typed: &str, sizes: usize) -> Result<Vec<i64>, Reason> {
    let parts = Vec::from_iter(typed.split(is_gap).filter(|part| !part.is_empty()));
    // No list has an item such as the end of "1,000".
    let is_one = parts.len() < 2 || parts.iter().any(|it| it.len() == 3 && it.starts_with('0'));
    if is_one {
        return Ok(vec![text::whole_number(typed)?]);
    }
    if parts.len() != sizes {
        return Err(Reason::OneForEachSize { count: sizes as i64 });
    }
    parts.into_iter().map(text::whole_number).collect()
}

/// Reads how many of each of a product's `sizes` a sale offers, and leaves out those with none.
/// `typed` is one count, a count for each size, or pairs such as `US 8 = 2, US 9 = 4`. One count is
/// for every size, unless the product was `named` by the SKU of one.
pub fn offered<'a>(
    typed: &str,
    named: &str,
    sizes: &'a [Product],
) -> Result<Vec<(&'a Product, i64)>, Reason> {
    let is_named = |it: &&Product| it.sku.to_lowercase() == named.to_lowercase();
    let mut offered = match ['=', '＝', ':', '：'].into_iter().find(|mark| typed.contains(*mark))
    {
        Some(mark) => pairs(typed, mark, sizes)?,
        None => match (&counts(typed, sizes.len())?[..], sizes.iter().find(is_named)) {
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
