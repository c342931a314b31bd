//! Makes guests in batches. A batch is one transaction in one round trip, with no password to hash.

use std::{net::IpAddr, sync::Arc};

use dibs_domain::id::AccountId;
use dibs_infra::{Result, boxed};

use super::{queue::GuestQueue, store};
use crate::identity::{
    IdentityContext, accounts,
    sessions::{self, NewSession, SessionId},
};

/// Makes a guest and its session. It refuses with `rate_limited` if `from` has had too many.
#[boxed]
pub async fn create(cx: &IdentityContext, from: Option<IpAddr>) -> Result<(AccountId, SessionId)> {
    cx.guests.waiting.submit(&cx.guests, (), from, run).await
}

/// Makes one batch of guests, and puts their sessions in this node's cache, so that the claims that
/// follow need no look-up.
async fn run(
    queue: Arc<GuestQueue>,
    (): (),
    addresses: Vec<Option<IpAddr>>,
) -> Result<Vec<Result<(AccountId, SessionId)>>> {
    let (ids, now) = (queue.infra.ids.take(addresses.len()).await?, queue.infra.now());
    let (mut answers, mut guests, mut opened) = (Vec::new(), Vec::new(), Vec::new());
    for (from, id) in addresses.into_iter().zip(ids) {
        if let Err(refusal) = queue.count(from) {
            answers.push(Err(refusal.into()));
            continue;
        }
        let new = NewSession::guest(AccountId(id), now);
        answers.push(Ok((AccountId(id), new.id())));
        guests.push(AccountId(id));
        opened.push(new);
    }
    if !guests.is_empty() {
        let mut tx = queue.infra.db.begin().await?;
        accounts::insert_guests(&mut tx, &guests, now);
        sessions::insert(&mut tx, &opened);
        store::insert(&mut tx, &guests, now);
        tx.commit().await?;
    }
    for new in opened {
        queue.sessions.insert(new.id(), new.session());
    }
    Ok(answers)
}
