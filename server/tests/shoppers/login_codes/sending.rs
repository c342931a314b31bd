//! Tests of the limits on sending codes, and of the bot check.

use dibs_domain::{contact::Contact, locale::Locale};
use dibs_engine::identity::login_codes::{self, Caller, CodeRequest};
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::KAI;
use crate::support::{Answer, App, Client, Inbox};

const NETWORK: &str = "203.0.113.9";

fn accepted(answers: &[Answer]) -> usize {
    answers.iter().filter(|answer| answer.status == 202).count()
}

/// Asks for 25 codes at once, on both nodes.
async fn flood(
    nodes: &[Client; 2],
    to: fn(usize) -> String,
    network: fn(usize) -> String,
) -> Vec<Answer> {
    let ask = |n: usize| async move {
        nodes[n % 2].request_login_code_from(&network(n), json!({ "to": to(n) })).await
    };
    join_all((0..25).map(ask)).await
}

#[tokio::test]
async fn tags_do_not_multiply_a_mailboxs_mail_and_one_sender_cannot_lock_its_owner_out() {
    let app = App::start().await;
    let nodes = [app.visitor(), app.node(0).await.visitor()];
    let (tagged, plain) =
        (|n: usize| format!("email:kai+{n}@x.example"), |_: usize| KAI.to_owned());
    let (one, many) = (|_: usize| NETWORK.to_owned(), |n: usize| format!("198.51.100.{n}"));

    let answers = flood(&nodes, tagged, one).await;
    assert_eq!(accepted(&answers), 10);
    let refused = answers.iter().find(|answer| answer.status != 202).unwrap();
    assert_eq!(refused.gist(), "429 rate_limited to");
    assert!((60..=3_600).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
    assert_eq!(accepted(&flood(&nodes, tagged, many).await), 10);
    assert_eq!(accepted(&flood(&nodes, plain, one).await), 10);

    // The owner's codes are used, and so count towards none of this.
    for _ in 0..11 {
        app.sign_in_by_code(&nodes[0], KAI).await;
    }
    assert_eq!(accepted(&flood(&nodes, plain, many).await), 10);
    let queued = "SELECT COUNT(*) FROM jobs WHERE payload LIKE '%mail_login_code%'";
    assert_eq!(app.count(queued).await, 51);
}

async fn solve(visitor: &Client, to: &str) -> String {
    let puzzle = visitor.post("/login-codes/challenges", json!({ "to": to })).await.expect(201);
    let (salt, digest) = (puzzle.field("salt"), hex::decode(puzzle.field("digest")).unwrap());
    let limit = puzzle.number("limit");
    let search =
        move || (0..limit).find(|n| Sha256::digest(format!("{salt}{n}"))[..] == digest[..]);
    let number = tokio::task::spawn_blocking(search).await.unwrap().unwrap();
    format!("{}:{number}", puzzle.field("challenge"))
}

#[tokio::test]
async fn a_network_that_leaves_many_codes_unused_must_pass_the_bot_check() {
    let (_inbox, app) = Inbox::with_idle_app(|_| {}).await;
    let visitor = app.visitor();
    let ask = async |to: &str, solution: Option<&str>| {
        visitor.request_login_code_from(NETWORK, json!({ "to": to, "solution": solution })).await
    };
    let addresses = Vec::from_iter((0..35).map(|n| format!("p{n}@x.example")));
    assert_eq!(accepted(&join_all(addresses.iter().map(|to| ask(to, None))).await), 30);

    let solution = solve(&visitor, KAI).await;
    let (challenge, number) = solution.split_once(':').unwrap();
    let unsolved = format!("{challenge}:{}", number.parse::<u32>().unwrap() + 1);
    for (to, solution) in
        [(KAI, None), (KAI, Some(&*unsolved)), ("lee@x.example", Some(&*solution))]
    {
        assert_eq!(ask(to, solution).await.gist(), "403 forbidden solution");
    }
    let post = async |solution: &str| {
        let form = [("step", "send"), ("to", "kai@x.example"), ("solution", solution)];
        let request = visitor.request(Method::POST, "/sign-in").header("x-forwarded-for", NETWORK);
        Answer::to(request.form(&form)).await.expect(200).text
    };
    let held_up = post("").await;
    assert!(held_up.contains("wait 15 minutes") && !held_up.contains("one-time-code"));
    assert!(post(&solution).await.contains("one-time-code"));
    ask(KAI, Some(&solution)).await.expect(202);
    visitor.request_login_code("lee@x.example").await.expect(202);

    // With limits by address off, a request has none, and nothing asks for the check.
    for address in addresses {
        let request = CodeRequest {
            to: Contact::Email(address),
            shop: None,
            language: Locale::English,
            from: None,
            solution: None,
            caller: Caller::Program,
        };
        login_codes::request(&app.engine.identity, &request).await.unwrap();
    }

    app.sql("UPDATE login_codes SET sends = 40").await;
    let solution = solve(&visitor, "new@x.example").await;
    assert_eq!(ask("new@x.example", Some(&solution)).await.gist(), "429 rate_limited to");
}
