//! Plays the fault run's guests, who grab, prove an address with a code, and grab again.

use std::{rc::Rc, time::Duration};

use anyhow::{Result, bail};
use futures_util::future::try_join3;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    Run,
    client::{Answer, Call},
    fixture::Claimable,
    history::Kind,
    person::{Browser, Person},
};
use crate::{inbox::Inbox, node::text};

/// A browser needs another code each time that the answer to a sign-in is lost.
const MAX_CODES: usize = 20;
/// A person's browsers start within this time, so that some sign-ins race and others do not.
const STAGGER_MS: u64 = 1_000;

impl Run<'_> {
    /// Plays one person in three browsers at once. Two prove the same address, so one guest becomes
    /// its account and the other joins that. The third gets an account that shares the mailbox.
    pub async fn play_guests(&self, number: usize, rng: &mut StdRng) -> Result<()> {
        let fixture = self.current_fixture()?;
        let mut browse = |address: String| {
            Box::pin(self.play_browser(&fixture.guests_drop, address, StdRng::from_rng(rng)))
        };
        let browsers = try_join3(
            browse(format!("guest{number}@example.com")),
            browse(format!("Guest{number}@Example.com")),
            browse(format!("guest{number}+deals@example.com")),
        )
        .await?;
        let person =
            Person { per_person: fixture.guests_drop.per_person, browsers: browsers.into() };
        self.people.borrow_mut().push(Rc::new(person));
        Ok(())
    }

    /// Becomes a guest, may grab, signs in as `address`, and grabs again.
    async fn play_browser(
        &self,
        claimable: &Claimable,
        address: String,
        mut rng: StdRng,
    ) -> Result<Browser> {
        let rng = &mut rng;
        sleep(Duration::from_millis(rng.random_range(0..STAGGER_MS))).await;
        let create = Call::new("POST", "/api/v1/guests", "", &json!({}));
        let (guest, guest_cookie) = session_in(&self.expect_success(create, None, rng).await?)?;

        // This claim stays out of the history for now, or the load would replay it with a cookie
        // whose session the sign-in has ended.
        let mut first = None;
        if rng.random_bool(0.6) {
            let claim = self.draft_claim(claimable, &guest_cookie, 1, None, rng).await?;
            self.send_with_retries(&claim, rng).await;
            first = Some(claim);
        }
        let (account, cookie) = self.sign_in_by_code(&address, &guest_cookie, rng).await?;
        let (signed_in_at, mut claims) = (Instant::now(), Vec::new());

        // A guest's ticket passes to the account, and must still give the same answer.
        if let Some(mut claim) = first {
            claim.call.cookie.clone_from(&cookie);
            claims.push(self.history.record(claim));
        }
        for _ in 0..claimable.per_person {
            claims.push(self.prepare_claim(claimable, &cookie, 1, None, rng).await?);
        }
        for claim in &claims {
            self.send_with_retries(claim, rng).await;
        }
        self.try_ended_session(&guest_cookie, rng).await;
        Ok(Browser { address, guest, account, cookie, signed_in_at, claims })
    }

    /// Signs in with a mailed code, and returns the account's id and the new cookie.
    ///
    /// If a sign-in's answer is lost, its code is used and its cookie is gone. The browser then asks
    /// for another code, and still sends the guest's cookie, which a node may or may not accept.
    async fn sign_in_by_code(
        &self,
        address: &str,
        cookie: &str,
        rng: &mut StdRng,
    ) -> Result<(String, String)> {
        let inbox = Inbox::in_data_folder(self.cluster.host.folder.path());
        let to = json!({ "to": format!("email:{address}") });
        for _ in 0..MAX_CODES {
            let request = Call::new("POST", "/api/v1/login-codes", cookie, &to);
            let request = self.history.add(Kind::CodeRequest, request);
            let id = match self.send_until_known(&request, None, rng).await? {
                Answer::Success(_, body) => text(&body["id"])?,
                other => bail!("asking for a code for {address} answered {other:?}"),
            };
            let typed = json!({ "code": inbox.wait_for_code(&id, address).await? });
            let path = format!("/api/v1/login-codes/{id}/session");
            let sign_in = self.history.add(Kind::SignIn, Call::new("POST", &path, cookie, &typed));
            if let Some(body) = self.send_until_known(&sign_in, None, rng).await?.body() {
                return session_in(body);
            }
        }
        bail!("none of {MAX_CODES} codes signed {address} in")
    }
}

/// Returns the account's id and the cookie from an answer that opened a session.
fn session_in(body: &Value) -> Result<(String, String)> {
    Ok((text(&body["id"])?, text(&body["cookie"])?))
}
