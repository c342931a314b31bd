//! The `sign-ins` benchmark measures how fast a crowd gets in. It compares strangers who win a drop
//! with signed-in shoppers who do, and sign-ins by code with registrations by password.

use std::{collections::HashSet, ops::Range};

use anyhow::{Result, ensure};
use hyper::body::Bytes;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, ConnectOptions};

use crate::{
    claims::{self, CONNECTIONS},
    http::{Connection, FORM},
    inbox::Inbox,
    load::{self, LoadProfile, Measurement},
    node::{Merchant, Node, text},
};

const SHOPPERS: usize = 20_000;
/// A round's codes are few because it must wait for each one's mail.
const CODES: usize = 4_000;
const REGISTRATIONS: usize = 128;
/// These are enough to keep the password hashers busy, and few enough to fit in their queue.
const REGISTERING_CONNECTIONS: usize = 32;

/// Strangers must win at this share of the signed-in shoppers' rate, or better.
const STRANGERS_TARGET: f64 = 0.5;
/// Sign-ins by code must be at least this many times as fast as registrations.
const CODES_TARGET: f64 = 20.0;

pub async fn run(node: &Node) -> Result<()> {
    println!("\nSign-ins on {}: {SHOPPERS} shoppers, {CODES} codes a round", node.flavour()?);
    let ratios = [
        ("strangers against signed-in shoppers", compare_grabs(node).await?, STRANGERS_TARGET),
        ("codes against passwords", compare_sign_ins(node).await?, CODES_TARGET),
    ];
    print!("  {}", node.run(&["audit"]).await?);
    for (name, ratio, target) in ratios {
        ensure!(ratio >= target, "the ratio of {name} is {ratio:.2}, and must be {target} or more");
    }
    Ok(())
}

/// Returns the rate at which strangers win, as a share of that of signed-in shoppers.
async fn compare_grabs(node: &Node) -> Result<f64> {
    let seeded = node.run(&["seed-shoppers", &SHOPPERS.to_string()]).await?;
    let crowds = [vec![""; SHOPPERS], load::shuffled(seeded.lines())];
    let mut merchant = node.merchant().await?;
    // This caches the signed-in shoppers' sessions, as opening the page would.
    let warm_up = format!("drop={}", merchant.publish(1, json!({})).await?);
    claims::with_tickets(LoadProfile::at(&node.address, CONNECTIONS), &crowds[1], &[warm_up])
        .await?;
    let [strangers, signed_in] =
        Measurement::compare([("strangers", "wins"), ("signed in", "wins")], async |side| {
            grab(node, &mut merchant, &crowds[side]).await
        })
        .await?;
    Ok(strangers / signed_in)
}

/// Has each shopper fetch a ticket and win a new drop that is open to anyone, as the page's island
/// does. One whose cookie is empty is a stranger, and claims with the cookie that the ticket brings.
async fn grab(node: &Node, merchant: &mut Merchant, cookies: &[&str]) -> Result<Measurement> {
    let id = merchant.publish(cookies.len(), json!({ "who": "anyone" })).await?;
    let target = format!("drop={id}");
    let win = async |connection: &mut Connection, index: usize| {
        let (own, form) = (cookies[index], (FORM, Bytes::from(target.clone())));
        let (given, ticket) = connection.send_for_cookie("/fn/ticket", own, form).await?;
        let ticket = text(&claims::accepted(&ticket)?)?;
        ensure!(given.is_some() == own.is_empty(), "strangers, and only they, must get a cookie");
        let form = (FORM, Bytes::from(format!("{target}&ticket={ticket}")));
        connection.send("POST", "/fn/grab", given.as_deref().unwrap_or(own), form).await
    };
    let profile = LoadProfile::at(&node.address, CONNECTIONS);
    let measurement = load::repeat(profile, cookies.len(), win).await?;
    let stored: HashSet<String> = merchant.codes(&id).await?.into_iter().collect();
    ensure!(claims::codes_won(&measurement)? == stored, "the wins are not those in MySQL");
    Ok(measurement)
}

/// Returns how many times as fast as with a password people get a new account with a code.
async fn compare_sign_ins(node: &Node) -> Result<f64> {
    let mut next = 0;
    let sides = [("by code", "sign-ins"), ("by password", "sign-ups")];
    let [by_code, by_password] = Measurement::compare(sides, async |side| {
        let people = next..next + [CODES, REGISTRATIONS][side];
        next = people.end;
        match side {
            0 => sign_in_by_code(node, people).await,
            _ => register(node, people).await,
        }
    })
    .await?;
    Ok(by_code / by_password)
}

/// Has everyone ask for a code, and then sign in with it. Both steps are timed, but the wait for the
/// mail between them is not.
async fn sign_in_by_code(node: &Node, people: Range<usize>) -> Result<Measurement> {
    let addresses = load::shuffled(people.map(|number| format!("person{number}@example.com")));
    let profile = LoadProfile::at(&node.address, CONNECTIONS);
    let ask = async |connection: &mut Connection, index: usize| {
        let body = as_json(&json!({ "to": format!("email:{}", addresses[index]) }));
        connection.send("POST", "/api/v1/login-codes", "", body).await
    };
    let asking = load::repeat(profile, addresses.len(), ask).await?;

    let (inbox, mut codes) = (Inbox::in_data_folder(node.folder.path()), Vec::new());
    for (answer, address) in asking.answers.iter().zip(&addresses) {
        let id = id_in(answer)?;
        let code = inbox.wait_for_code(&id, address).await?;
        codes.push((format!("/api/v1/login-codes/{id}/session"), json!({ "code": code })));
    }
    let redeem = async |connection: &mut Connection, index: usize| {
        let (path, body) = &codes[index];
        open_session(connection, path, body).await
    };
    let redeeming = load::repeat(profile, codes.len(), redeem).await?;
    check_accounts(node, &redeeming, &addresses, "email").await?;
    Ok(asking.followed_by(redeeming))
}

/// Has everyone register with a username and a password. They give no address, so no mail is sent.
async fn register(node: &Node, people: Range<usize>) -> Result<Measurement> {
    let names = load::shuffled(people.map(|number| format!("person{number}")));
    let send = async |connection: &mut Connection, index: usize| {
        let body = json!({ "username": names[index], "password": "correct horse" });
        open_session(connection, "/api/v1/accounts", &body).await
    };
    let profile = LoadProfile::at(&node.address, REGISTERING_CONNECTIONS);
    let measurement = load::repeat(profile, names.len(), send).await?;
    check_accounts(node, &measurement, &names, "username").await?;
    Ok(measurement)
}

/// Posts a request that must sign its sender in, and returns the answer's body.
async fn open_session(connection: &mut Connection, path: &str, body: &Value) -> Result<Bytes> {
    let (cookie, answer) = connection.send_for_cookie(path, "", as_json(body)).await?;
    ensure!(cookie.is_some(), "{path} gave no cookie");
    Ok(answer)
}

/// Checks that each answer names an account that has a session in MySQL, and its sender's name in
/// `column`.
async fn check_accounts(
    node: &Node,
    measurement: &Measurement,
    names: &[String],
    column: &str,
) -> Result<()> {
    let select = format!(
        "SELECT a.id, CAST(a.{column} AS CHAR) FROM accounts a \
         JOIN sessions s ON s.account_id = a.id WHERE a.{column} LIKE 'person%'"
    );
    let mut mysql = node.database().connect().await?;
    let rows: Vec<(u64, String)> =
        sqlx::query_as(AssertSqlSafe(select)).fetch_all(&mut mysql).await?;
    let stored: HashSet<(u64, String)> = rows.into_iter().collect();
    for (answer, name) in measurement.answers.iter().zip(names) {
        let account: (u64, String) = (id_in(answer)?.parse()?, name.clone());
        ensure!(stored.contains(&account), "{account:?} is not signed in according to MySQL");
    }
    Ok(())
}

fn as_json(body: &Value) -> (&'static str, Bytes) {
    ("application/json", body.to_string().into())
}

fn id_in(answer: &Bytes) -> Result<String> {
    text(&serde_json::from_slice::<Value>(answer)?["id"])
}
