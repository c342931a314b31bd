//! Finds the columns that record consent to marketing, and reads a row's answer from them.

use super::{
    sample::Sample,
    words::{self, Word},
};
use crate::{
    Recipient,
    cell::{self, is_among},
    line::Line,
};

/// A heading that contains one of these asks whether the person refused. They are in lower case,
/// without spaces or punctuation, as are the lists below.
const ASKS_REFUSAL: &str = "unsub optout optedout donotemail donotmail donotcontact donottext \
    donotsms donotmarket nomarketing suppress abgemeldet werbesperre 退订 退訂 拒收 拒绝 免打扰";
const ASKS_CONSENT: &str = "marketing consent optin optedin subscri newsletter permission promotions \
    einwilligung werbung 同意 订阅 訂閱 营销 行銷";
/// Under such a heading only an explicit answer counts, since "no" could mean anything.
const ASKS_STATUS: &str = "status 状态";

const YES: &str = "yes y true t 1 x on ja oui si sí sim wahr 是";
const NO: &str = "no n false f 0 off nein non não falsch 否";
const AGREED: &str = "subscribed optin optedin accepted granted 同意 已订阅 订阅 接受";
const REFUSED: &str = "unsubscribed unsubscribe notsubscribed nonsubscribed neversubscribed optout \
    optedout suppressed donotcontact donotemail abgemeldet 不同意 退订 已退订 未订阅 取消订阅 拒收";
/// These are refusals under a heading about consent, but an order's status can read the same.
const DECLINED: &str = "declined refused denied revoked withdrawn 拒绝 不接受";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Consent,
    Refusal,
    Status,
}

struct ConsentColumn {
    index: usize,
    question: Question,
    is_about_mail: bool,
    is_about_texts: bool,
}

pub struct Consent(Vec<ConsentColumn>);

impl Consent {
    pub fn find(headings: &[String], sample: Sample) -> Self {
        let column = |(index, heading): (usize, &String)| {
            let (words, compact) = (words::of(heading), cell::compact(heading));
            let has = |any: &[Word]| words.iter().any(|word| any.contains(word));
            let mail = has(&[Word::Email]) || compact.contains("mail");
            let texts = has(&[Word::Texts, Word::Mobile, Word::Phone]) || compact.contains("sms");
            let question = question(&compact, &words, index, sample)?;
            let (is_about_mail, is_about_texts) = (mail || !texts, texts || !mail);
            Some(ConsentColumn { index, question, is_about_mail, is_about_texts })
        };
        Self(headings.iter().enumerate().filter_map(column).collect())
    }

    /// True if a row refuses the kind of message that would reach its recipient. An empty cell is
    /// no refusal.
    pub fn is_refused(&self, line: &Line, recipient: &Recipient) -> bool {
        self.refuses(line, matches!(recipient, Recipient::Phone(_)))
    }

    /// True if a row refuses texts, or with `is_phone` false, mail.
    pub fn refuses(&self, line: &Line, is_phone: bool) -> bool {
        let applies =
            |it: &&ConsentColumn| if is_phone { it.is_about_texts } else { it.is_about_mail };
        self.0.iter().filter(applies).any(|column| {
            // A form's answer may go on, as in "No, thanks".
            let answer = line.cell(column.index).split([',', '，']).next().unwrap_or_default();
            let answer = cell::compact(answer);
            is_among(&answer, REFUSED)
                || match column.question {
                    Question::Consent => is_among(&answer, NO) || is_among(&answer, DECLINED),
                    Question::Refusal => is_among(&answer, YES) || is_time(&answer),
                    Question::Status => false,
                }
        })
    }
}

/// True if a cell reads as the heading of a column about consent, and not as an answer in one.
pub fn is_asked_by(cell: &str) -> bool {
    let text = cell::compact(cell);
    (mentions(&text, ASKS_CONSENT) || mentions(&text, ASKS_REFUSAL))
        && !is_among(&text, AGREED)
        && !is_among(&text, REFUSED)
}

fn mentions(heading: &str, cues: &str) -> bool {
    cues.split(' ').any(|cue| heading.contains(cue))
}

/// Returns what a column asks, if it is about consent.
fn question(heading: &str, words: &[Word], index: usize, sample: Sample) -> Option<Question> {
    let has = |any: &[Word]| words.iter().any(|word| any.contains(word));
    let cells = || {
        let cells = sample.lines.iter().map(|line| cell::compact(line.cell(index)));
        cells.filter(|cell| !cell.is_empty())
    };
    let is_answer =
        |cell: &str| [YES, NO, AGREED, REFUSED, DECLINED].iter().any(|all| is_among(cell, all));
    // A count, such as "Newsletter opens", has zeros that are no refusals.
    let is_count = || cells().any(|cell| cell.parse().is_ok_and(|number: u64| number > 1));
    // "Email" or "Accepts SMS" asks for consent if its cells are all answers. A column of nothing
    // but "no" or "0" under "Phone" only says that nobody has one.
    let is_answered_channel = || {
        has(&[Word::Email, Word::Texts, Word::Mobile, Word::Phone, Word::Contact])
            && !has(&[Word::Unknown, Word::Data, Word::Name, Word::NotCustomer, Word::Secondary])
            && cells().all(|cell| is_answer(&cell))
            && (has(&[Word::Accepts, Word::Texts]) || cells().any(|cell| !is_among(&cell, NO)))
    };
    match () {
        () if mentions(heading, ASKS_REFUSAL) => Some(Question::Refusal),
        () if mentions(heading, ASKS_CONSENT) && !is_count() => Some(Question::Consent),
        () if is_answered_channel() => Some(Question::Consent),
        () => (mentions(heading, ASKS_CONSENT) || mentions(heading, ASKS_STATUS))
            .then_some(Question::Status),
    }
}

/// True for the time at which someone unsubscribed, which some exports give in place of a yes.
fn is_time(answer: &str) -> bool {
    answer.starts_with(|c: char| c.is_ascii_digit()) && cell::looks_like_number(answer)
}
