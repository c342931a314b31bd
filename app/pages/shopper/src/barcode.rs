//! Draws Code 128 barcodes, which any till's scanner reads.

use std::fmt::Write;

/// Each symbol's bars and spaces, by their widths in turn, from ISO/IEC 15417.
#[rustfmt::skip]
const SYMBOLS: [u32; 107] = [
    212222, 222122, 222221, 121223, 121322, 131222, 122213, 122312, 132212, 221213, 221312, 231212,
    112232, 122132, 122231, 113222, 123122, 123221, 223211, 221132, 221231, 213212, 223112, 312131,
    311222, 321122, 321221, 312212, 322112, 322211, 212123, 212321, 232121, 111323, 131123, 131321,
    112313, 132113, 132311, 211313, 231113, 231311, 112133, 112331, 132131, 113123, 113321, 133121,
    313121, 211331, 231131, 213113, 213311, 213131, 311123, 311321, 331121, 312113, 312311, 332111,
    314111, 221411, 431111, 111224, 111422, 121124, 121421, 141122, 141221, 112214, 112412, 122114,
    122411, 142112, 142211, 241211, 221114, 413111, 241112, 134111, 111242, 121142, 121241, 114212,
    124112, 124211, 411212, 421112, 421211, 212141, 214121, 412121, 111143, 111341, 131141, 114113,
    114311, 411113, 411311, 113141, 114131, 311141, 411131, 211412, 211214, 211232, 2331112,
];
/// The symbol that starts text, in code set B.
const START_TEXT: usize = 104;
/// The symbol that starts pairs of digits, in code set C.
const START_DIGITS: usize = 105;
const STOP: usize = 106;
const CHECK_MODULUS: usize = 103;
/// With more symbols than this, a phone 320 px wide would give a bar less than a pixel.
const MAX_SYMBOLS: usize = 18;
/// The blank margin that a scanner needs on each side, in the width of the thinnest bar.
const QUIET_ZONE: u32 = 10;

/// Draws `text` as SVG, or returns `None` if it is too long or is not printable ASCII.
pub(super) fn svg(text: &str) -> Option<String> {
    let (mut path, mut x) = (String::new(), QUIET_ZONE);
    let widths = String::from_iter(symbols(text)?.into_iter().map(|it| SYMBOLS[it].to_string()));
    for (at, width) in widths.bytes().map(|digit| u32::from(digit - b'0')).enumerate() {
        if at.is_multiple_of(2) {
            _ = write!(path, "M{x} 0h{width}v1h-{width}z");
        }
        x += width;
    }
    let width = x + QUIET_ZONE;
    Some(format!(
        r##"<svg viewBox="0 0 {width} 1" preserveAspectRatio="none"><path fill="#fff" d="M0 0h{width}v1H0z"/><path fill="#000" d="{path}"/></svg>"##
    ))
}

/// Encodes `text` with its start, check and stop symbols.
fn symbols(text: &str) -> Option<Vec<usize>> {
    let bytes = text.as_bytes();
    let mut symbols = Vec::new();
    if bytes.len().is_multiple_of(2) && bytes.iter().all(u8::is_ascii_digit) {
        symbols.push(START_DIGITS);
        symbols.extend(bytes.chunks(2).map(|it| usize::from((it[0] - b'0') * 10 + it[1] - b'0')));
    } else if bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        symbols.push(START_TEXT);
        symbols.extend(bytes.iter().map(|byte| usize::from(byte - b' ')));
    }
    if !(2..=MAX_SYMBOLS + 1).contains(&symbols.len()) {
        return None;
    }
    let sum: usize = symbols.iter().enumerate().map(|(at, symbol)| at.max(1) * symbol).sum();
    symbols.extend([sum % CHECK_MODULUS, STOP]);
    Some(symbols)
}
