//! Stores codes and queues their messages, in batches.

use std::collections::HashMap;

use dibs_domain::{contact::Contact, refusal::Refusal};
use dibs_infra::{Error, Result, boxed, db::Tx};

use super::{
    bot_check,
    code::LoginCode,
    history::History,
    id::CodeId,
    jobs::{Delivery, MailCode, TextCode},
    limits,
    requests::{CodeRequest, Sending},
    store,
};
use crate::{
    identity::context::IdentityContext,
    notify::{messages, texts},
};

/// A code that is about to be sent, with the request that it answers.
type Outgoing<'a> = (&'a LoginCode, &'a CodeRequest);

/// Queues a code's mail or text, and returns the id with which to redeem it. It does the same work,
/// and gives the same answer, whether or not anyone has the address.
///
/// A limit refuses the field `to`. The bot check refuses `solution`, as `forbidden` because
/// `ProofNeeded` or `ProofWrong`.
#[boxed]
pub async fn request(cx: &IdentityContext, request: &CodeRequest) -> Result<CodeId> {
    let CodeRequest { to, shop, solution, .. } = request;
    if let Contact::Phone(number) = to {
        let country = shop.as_ref().map(|shop| shop.country.as_str());
        texts::check_number(&cx.notify, number, country).await?;
    }
    let sending = Sending {
        origin: limits::origin(&cx.infra.secret, request),
        is_solved: solution.as_ref().is_some_and(|it| bot_check::is_solved(cx, to, it)),
        request: request.clone(),
    };
    cx.codes.requests.submit(cx, (), sending, run_batch).await
}

async fn run_batch(
    cx: IdentityContext,
    (): (),
    batch: Vec<Sending>,
) -> Result<Vec<Result<CodeId>>> {
    let infra = &cx.codes.infra;
    let spare_ids = infra.ids.take(batch.len()).await?;
    let mut tx = infra.db.begin().await?;
    let mut history = History::lock(&mut tx, &batch).await?;
    let grants = Vec::from_iter(batch.iter().zip(spare_ids).map(|(it, id)| history.grant(it, id)));
    let mut outgoing: Vec<Outgoing> = Vec::new();
    for (grant, sending) in grants.iter().zip(&batch) {
        if let Ok(granted) = grant
            && granted.must_send
        {
            outgoing.push((&granted.code, &sending.request));
        }
    }
    let over_cap = admit_texts(&cx, &mut tx, &outgoing).await?;
    outgoing.retain(|(code, _)| !over_cap.contains_key(&code.id));
    send(&mut tx, &outgoing).await?;
    tx.commit().await?;

    let mut answers = Vec::new();
    for grant in grants {
        let id = grant.and_then(|granted| match over_cap.get(&granted.code.id) {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(granted.code.public_id(&infra.secret)),
        });
        answers.push(id.map_err(Error::from));
    }
    Ok(answers)
}

/// Counts the texts towards their caps, and returns the refusal of each code that is over one.
async fn admit_texts(
    cx: &IdentityContext,
    tx: &mut Tx,
    outgoing: &[Outgoing<'_>],
) -> Result<HashMap<u64, Refusal>> {
    let (mut rows, mut numbers) = (Vec::new(), Vec::new());
    for (code, request) in outgoing {
        if let Contact::Phone(number) = &code.to {
            rows.push(code.id);
            numbers.push((number.as_str(), request.shop.as_ref().map(|shop| shop.id)));
        }
    }
    let verdicts = texts::admit_codes(&cx.notify, tx, &numbers).await?;
    let refused = rows.into_iter().zip(verdicts);
    Ok(refused.filter_map(|(row, verdict)| Some((row, verdict.err()?))).collect())
}

async fn send(tx: &mut Tx, outgoing: &[Outgoing<'_>]) -> Result<()> {
    store::save_sends(tx, outgoing.iter().map(|(code, _)| *code));
    let (mut by_mail, mut by_text) = (Vec::new(), Vec::new());
    for (code, request) in outgoing {
        let (language, shop) = (request.language, request.shop.clone());
        let delivery = Delivery { code: code.id, number: code.sends, language, shop };
        match code.to {
            Contact::Email(_) => by_mail.push(MailCode { delivery }),
            Contact::Phone(_) => by_text.push(TextCode { delivery }),
        }
    }
    messages::queue_for_accounts(tx, by_mail).await?;
    messages::queue_for_accounts(tx, by_text).await
}
