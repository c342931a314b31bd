//! Finds the column of a table that holds branches' names, and the rows above them.

use std::collections::HashSet;

use crate::{cell, line::Line};

/// The headings of the column, with the surest last. The first could also be a branch's name or kind.
const HEADINGS: [&str; 4] = [
    "store shop location outlet site",
    "branch branches stores shops locations outlets filiale 门店 分店 店铺 网点 門店",
    "name names 名称 名稱",
    "branchname storename shopname locationname outletname sitename nameofbranch \
     门店名称 门店名 分店名称 分店名 店铺名称 网点名称 店名 門店名稱",
];
const TITLE_WORDS: &str = "list branches stores locations outlets";
const TITLE_PARTS: [&str; 4] = ["列表", "清单", "名单", "一览"];
/// In a list of one column, the header is among this many lines at the top.
const HEAD_LINES: usize = 3;

pub struct NameColumn<'a> {
    pub index: usize,
    /// The number of the last row of the title and the header, or 0 if there is neither.
    pub last_heading_row: u32,
    pub heading: Option<&'a str>,
}

pub fn find(lines: &[Line]) -> NameColumn<'_> {
    if let Some((line, index)) = header(lines) {
        return NameColumn {
            index,
            last_heading_row: line.number,
            heading: Some(line.cell(index)),
        };
    }
    let title = lines.first().filter(|_| has_title(lines));
    let rows = &lines[usize::from(title.is_some())..];
    let width = rows.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    // Names differ from each other. Row numbers and codes such as B001 do too, but are no words.
    let most_are = |index: usize, is_name: fn(&str) -> bool| {
        let cells = rows.iter().map(|line| line.cell(index).trim()).filter(|it| is_name(it));
        cells.collect::<HashSet<_>>().len() * 2 > rows.len()
    };
    let is_filled = |index: &usize| rows.iter().any(|line| !line.cell(*index).trim().is_empty());
    let index = ((0..width).find(|index| most_are(*index, is_words)))
        .or_else(|| (0..width).find(|index| most_are(*index, has_letter)))
        .or_else(|| (0..width).find(is_filled));
    NameColumn {
        index: index.unwrap_or(0),
        last_heading_row: title.map_or(0, |line| line.number),
        heading: None,
    }
}

/// Returns the header and its column of names. In a table, the header is no lower than the first
/// row of full width, so a cell that says "Store" further down is not taken for one.
pub fn header(lines: &[Line]) -> Option<(&Line, usize)> {
    let width = usual_width(lines);
    let count = match width {
        0 | 1 => HEAD_LINES,
        _ => lines.iter().position(|line| line.filled() >= width)? + 1,
    };
    let mut found = None;
    for (at, line) in lines.iter().enumerate().take(count) {
        let ranked =
            (0..line.cells.len()).rev().filter_map(|index| Some((rank(line.cell(index))?, index)));
        let Some((sureness, index)) = ranked.max_by_key(|(sureness, _)| *sureness) else {
            continue;
        };
        let next_is_alike = lines.get(at + 1).is_some_and(|next| rank(next.cell(index)).is_some());
        let is_data = sureness == 0 && (next_is_alike || (width == 1 && at > 0));
        if !is_data && (width == 1 || line.filled() > 1) {
            found = Some((line, index));
        }
    }
    found
}

/// Says how surely a cell heads the names, if it may. A remark in brackets does not count.
fn rank(text: &str) -> Option<usize> {
    let word = cell::compact(text.split(['(', '（']).next()?);
    HEADINGS.iter().position(|words| cell::is_among(&word, words))
}

fn usual_width(lines: &[Line]) -> usize {
    let mut widths: Vec<usize> = lines.iter().map(Line::filled).collect();
    widths.sort_unstable();
    widths.get(widths.len() / 2).copied().unwrap_or(0)
}

/// True if the first line is one cell that reads as a title, or that stands apart above a table.
fn has_title(lines: &[Line]) -> bool {
    let [first, second, ..] = lines else { return false };
    let text = first.cells.concat().trim().to_lowercase();
    let reads_as_title = text.ends_with([':', '：'])
        || TITLE_PARTS.iter().any(|part| text.contains(part))
        || text.split(|c: char| !c.is_alphanumeric()).any(|word| cell::is_among(word, TITLE_WORDS));
    let stands_apart = usual_width(lines) > 1 && second.number - first.number > 1;
    first.filled() == 1 && (reads_as_title || stands_apart)
}

fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

fn is_words(text: &str) -> bool {
    let is_code = text.is_ascii() && !text.contains(' ') && cell::digits(text).next().is_some();
    has_letter(text) && !is_code
}
