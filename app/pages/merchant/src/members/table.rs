//! The table of a list's members.

use dibs_domain::member::Member;
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::parts;

const HEADINGS: [&str; 4] = [
    "members-column-member",
    "members-column-also",
    "members-column-refused",
    "members-column-action",
];

/// Renders members, each with the button that removes them by posting to `path`.
pub fn view(language: Language, members: &[Member], path: &str) -> AnyView {
    let row = |member: &Member| {
        let recipient = member.recipient();
        let others = member.holders().filter(|holder| *holder != recipient);
        let others = Vec::from_iter(others.map(|holder| language.holder(holder, None)));
        let refusals = [
            (member.refuses_mail, "members-refused-mail"),
            (member.refuses_texts, "members-refused-texts"),
        ];
        let refusals = refusals.into_iter().filter(|(is_refused, _)| *is_refused);
        let refusals = Vec::from_iter(refusals.map(|(_, key)| language.say(key)));
        let holder = member.holder.to_string();
        let fields = [("command", "remove"), ("holder", holder.as_str())];
        vec![
            language.holder(recipient, None).into_any(),
            or_dash(language.list(&others)),
            or_dash(language.list(&refusals)),
            parts::confirmed(language, "members-remove", path.to_owned(), &fields),
        ]
    };
    parts::table(language, "members-people", &HEADINGS, members.iter().map(row).collect())
}

fn or_dash(text: String) -> AnyView {
    if text.is_empty() { "–".into_any() } else { text.into_any() }
}
