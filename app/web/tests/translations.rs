//! Checks that both languages have every message, with the same arguments.

#![allow(clippy::unwrap_used)]

use std::{collections::BTreeMap, fs};

use dibs_domain::{
    coupon::Status,
    locale::Locale,
    refusal::{Code, Reason},
};
use dibs_engine::shops::{activity::Event, webhooks};
use dibs_lists::{Fault, Unreadable};
use dibs_web::Language;
use strum::IntoEnumIterator;

/// Returns each message's key, with the names of its arguments.
fn messages(language: Language) -> BTreeMap<String, Vec<String>> {
    let files = fs::read_dir(format!("locales/{}", language.tag())).unwrap();
    let text: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let message = |line: &str| {
        let (key, text) = line.split_once(" = ")?;
        let name = |after: &str| after.split([' ', '}']).next().unwrap().to_owned();
        let mut values: Vec<String> = text.split('$').skip(1).map(name).collect();
        values.sort();
        values.dedup();
        Some((key.to_owned(), values))
    };
    text.replace("\n\n ", " ").replace("\n ", " ").lines().filter_map(message).collect()
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_values() {
    assert!(messages(Language(Locale::English)).len() > 200);
    assert_eq!(messages(Language(Locale::English)), messages(Language(Locale::Chinese)));
}

#[test]
fn every_refusal_status_and_event_has_words() {
    let known = messages(Language(Locale::English));
    let keys = (Code::iter().map(|code| format!("code-{}", <&str>::from(code))))
        .chain(Reason::iter().map(|reason| format!("reason-{}", <&str>::from(reason))))
        .chain(Status::iter().map(|status| format!("status-{}", <&str>::from(status))))
        .chain(Fault::iter().map(|fault| format!("fault-{}", <&str>::from(fault))))
        .chain(Unreadable::iter().map(|why| format!("unreadable-{}", <&str>::from(why))))
        .chain(
            webhooks::topics()
                .into_iter()
                .map(|topic| format!("topic-{}", <&str>::from(topic).replace('.', "-"))),
        )
        .chain(Event::iter().map(|event| format!("event-{}", <&str>::from(event))));
    assert_eq!(keys.filter(|key| !known.contains_key(key)).collect::<Vec<_>>(), [""; 0]);
    for reason in Reason::iter() {
        let words = Language(Locale::Chinese).explain(&Code::Invalid.because(reason));
        assert!(!words.is_ascii() && !words.contains(['{', '$']), "{words}");
    }
}

#[test]
fn only_the_operator_is_told_the_names_of_settings() {
    for tag in ["en", "zh-CN"] {
        for path in fs::read_dir(format!("locales/{tag}")).unwrap().map(|it| it.unwrap().path()) {
            let names_one = fs::read_to_string(&path).unwrap().contains("DIBS_");
            assert!(!names_one || path.ends_with("operator.ftl"), "{path:?}");
        }
    }
}

/// Returns the lines of a language's messages whose text has one of the lowercase `words`.
fn lines_saying(tag: &str, words: &[&str]) -> Vec<String> {
    let files = fs::read_dir(format!("locales/{tag}")).unwrap();
    let text: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let says_one = |line: &&str| {
        let said = line.split_once(" =").map_or(*line, |(_, said)| said).to_lowercase();
        !line.starts_with('#') && words.iter().any(|word| said.contains(*word))
    };
    text.lines().filter(says_one).map(str::to_owned).collect()
}

#[test]
fn english_keeps_the_words_of_the_code_off_the_pages() {
    let words = ["template", "distribution", "series", "minor unit", "idempotency"];
    assert_eq!(lines_saying("en", &words), [""; 0]);
}

#[test]
fn chinese_is_written_as_shops_write_it() {
    let jargon = ["模板", "名单发放", "店员", "正在抢", " sku"];
    assert_eq!(lines_saying("zh-CN", &jargon), [""; 0]);
    // The pages say 秒杀, 通用码, 顾客, 店铺, 管理员, 选填 and 你.
    let synonyms = ["限时抢购", "优惠码", "买家", "商家", "运营者", "（可选）", "您"];
    assert_eq!(lines_saying("zh-CN", &synonyms), [""; 0]);
}
