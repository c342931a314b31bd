//! Tests that every card payment ends as one paid order or one refund, whatever goes wrong. The one
//! that kills a node is in `operators/slow`.

mod events;
mod late;
mod outages;
mod stand_in;

use std::fs;

use mail_parser::MessageParser;

use crate::support::{CardSale, Winner, eventually};

/// Returns the files of the `receipt`, `refund` or `failure` mails about a winner's payment.
async fn mail_files(sale: &CardSale<'_>, winner: &Winner, kind: &str) -> Vec<String> {
    let name = format!("{kind}-{}", sale.payments(winner).await[0]["id"].as_str().unwrap());
    let files = fs::read_dir(&sale.app.options.mail.folder).into_iter().flatten().flatten();
    let paths = files.map(|file| file.path().display().to_string());
    paths.filter(|path| path.contains(&name) && path.ends_with(".eml")).collect()
}

/// Waits for one such mail, and returns its text.
async fn mail(sale: &CardSale<'_>, winner: &Winner, kind: &str) -> String {
    let has_come = async || !mail_files(sale, winner, kind).await.is_empty();
    eventually(&format!("the {kind} mail has come"), has_come).await;
    let raw = fs::read(&mail_files(sale, winner, kind).await[0]).unwrap();
    MessageParser::default().parse(&raw).unwrap().body_text(0).unwrap().into_owned()
}
