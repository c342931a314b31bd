//! Uses a batch of sign-in links in one transaction. It takes no lock: the primary keys refuse a
//! link or a new customer that another node stored first, and the batch is then decided again.

use std::sync::Arc;

use dibs_domain::{id::AccountId, refusal::Code};
use dibs_infra::{Infra, Result};

use super::{
    context::LinkQueue,
    link::{self, Attempt, Opened},
    store::{self, Use},
};
use crate::identity::{
    accounts, links,
    sessions::{self, NewSession},
    wallet_jobs,
};

const MAX_TRIES: usize = 3;

pub async fn run(
    queue: Arc<LinkQueue>,
    (): (),
    batch: Vec<Attempt>,
) -> Result<Vec<Result<Opened>>> {
    for _ in 0..MAX_TRIES {
        if let Some(answers) = decide(&queue.infra, &batch).await? {
            return Ok(answers);
        }
    }
    Err(Code::Busy.into())
}

/// Answers each attempt, in order. Returns `None`, with nothing written, if another node came first.
async fn decide(infra: &Infra, batch: &[Attempt]) -> Result<Option<Vec<Result<Opened>>>> {
    let (spare_ids, now) = (infra.ids.take(batch.len()).await?, infra.now());
    let mut tx = infra.db.begin().await?;
    let mut uses = store::uses(&mut tx, batch).await?;
    let mut customers = store::customers(&mut tx, batch).await?;
    let (mut new_customers, mut new_sessions, mut new_uses) = (Vec::new(), Vec::new(), Vec::new());
    let (mut replaced, mut answers) = (Vec::new(), Vec::<Result<Opened>>::new());
    let mut returning = Vec::new();
    for (Attempt { link, browser, replaces }, spare_id) in batch.iter().zip(spare_ids) {
        if let Some(first) = uses.get(&link.id) {
            let again = first.opened.filter(|_| browser.is_some() && *browser == first.browser);
            answers.push(again.ok_or_else(|| link::spent().into()));
            continue;
        }
        let account = *customers.entry((link.shop, link.customer.clone())).or_insert_with(|| {
            new_customers.push((AccountId(spare_id), link.shop, link.customer.clone()));
            AccountId(spare_id)
        });
        let new = NewSession::customer(account, link.shop, now);
        let id = new.id();
        new_sessions.push(new);
        returning.extend((account != AccountId(spare_id)).then_some(account));
        new_uses.push((link.id, *browser, id));
        uses.insert(link.id, Use { browser: *browser, opened: Some((account, id)) });
        replaced.extend(*replaces);
        answers.push(Ok((account, id)));
    }
    if !replaced.is_empty() {
        sessions::revoke(&mut tx, &replaced);
    }
    sessions::make_room(&mut tx, &returning).await?;
    wallet_jobs::fill_later(&mut tx, new_customers.iter().map(|(account, ..)| *account))?;
    store::insert_uses(&mut tx, &mut new_uses, now);
    store::insert_customers(&mut tx, &mut new_customers);
    accounts::insert_customers(&mut tx, &new_customers, now);
    links::mark(&mut tx, new_customers.iter().map(|(account, ..)| *account).collect());
    sessions::insert(&mut tx, &new_sessions);
    let Some(invalidation) = tx.commit_unless_duplicate().await? else { return Ok(None) };
    invalidation.done().await;
    Ok(Some(answers))
}
