//! The tabs that lead from each of the operator's pages to the others.

use dibs_web::Language;
use leptos::prelude::*;

use super::paths::{ACCOUNTS, BACKUPS, SENDING, SHOPS, STATUS};
use crate::kit::parts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Status,
    Sending,
    Accounts,
    Shops,
    Backups,
}

/// Each tab, with its path and its label's message key.
const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Status, STATUS, "ops-status"),
    (Tab::Sending, SENDING, "ops-tab-sending"),
    (Tab::Accounts, ACCOUNTS, "ops-tab-accounts"),
    (Tab::Shops, SHOPS, "ops-tab-shops"),
    (Tab::Backups, BACKUPS, "ops-tab-backups"),
];

pub fn view(language: Language, current: Tab) -> AnyView {
    let tabs =
        TABS.map(|(tab, path, label)| (path.to_owned(), language.say(label), tab == current));
    parts::tabs(language.say("ops-tabs"), tabs.into())
}
