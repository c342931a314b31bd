//! Tests of the second factor. Their authenticator app is written from RFC 6238, apart from Dibs's.

mod codes;
mod ways_in;

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::json;
use sha1::Sha1;

use crate::support::{Answer, App, Client, Inbox, PASSWORD};

const EMAIL: &str = "ana@x.example";

struct Authenticator(Vec<u8>);

impl Authenticator {
    /// Takes a key in base 32.
    fn with_key(key: &str) -> Self {
        let value = |letter| "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".find(letter).unwrap();
        let bits = String::from_iter(key.chars().map(|it: char| format!("{:05b}", value(it))));
        let byte = |at: usize| u8::from_str_radix(&bits[at..at + 8], 2).unwrap();
        Self((0..bits.len()).step_by(8).map(byte).collect())
    }

    /// Returns the code that it will show after this many steps.
    fn code(&self, steps: i64) -> String {
        let mut mac = Hmac::<Sha1>::new_from_slice(&self.0).unwrap();
        mac.update(&(Timestamp::now().as_second() / 30 + steps).to_be_bytes());
        let hash = mac.finalize().into_bytes().to_vec();
        let at = usize::from(hash[19] % 16);
        let number = u32::from_be_bytes(hash[at..at + 4].try_into().unwrap()) & 0x7fff_ffff;
        format!("{:06}", number % 1_000_000)
    }

    /// Returns six digits that it shows at no time near now.
    fn wrong_code(&self) -> String {
        let near = Vec::from_iter((-2..=3).map(|steps| self.code(steps)));
        (0..10).map(|digit: u8| digit.to_string().repeat(6)).find(|it| !near.contains(it)).unwrap()
    }

    /// Returns a good code at once, by making the server forget which was used last.
    async fn unused_code(&self, app: &App) -> String {
        app.sql("UPDATE second_factors SET last_step = 0").await;
        self.code(0)
    }
}

/// Registers `ana`, and verifies her address.
async fn verified_ana(app: &App, inbox: &Inbox) -> Client {
    let body = json!({ "username": "ana", "password": PASSWORD, "email": EMAIL });
    let ana = app.visitor().with_cookie(&app.visitor().post("/accounts", body).await.cookie());
    ana.submit(&inbox.take(EMAIL).await.link("/verify/"), &[]).await;
    assert_eq!(ana.get("/account").await.json["email_verified"], true);
    ana
}

/// Waits for a mail whose subject has these words, and throws away any that come before it.
async fn await_notice(inbox: &Inbox, words: &str) {
    while !inbox.take(EMAIL).await.subject.contains(words) {}
}

/// Passes the first step with the password, and sends this code as the second.
async fn sign_in_with(visitor: &Client, code: &str) -> Answer {
    second_step(visitor, &visitor.sign_in("ana", PASSWORD).await, code).await
}

async fn second_step(visitor: &Client, first: &Answer, code: &str) -> Answer {
    assert_eq!((first.status, first.header("set-cookie")), (401, ""), "{}", first.text);
    let body = json!({ "second_factor_token": first.field("second_factor_token"), "code": code });
    visitor.post("/session/second-factor", body).await
}
