//! Uses a code up as proof of an address or a number, without signing anyone in.

use dibs_domain::{
    contact::Contact,
    refusal::{At, Reason},
};
use dibs_infra::{Error, Result};

use super::{
    checker::Checker,
    id::{self, CodeAttempt, CodeId},
    requests::Spending,
};
use crate::identity::context::IdentityContext;

/// Uses a code up, and returns where it went. A wrong, used or old one is `invalid` at `code`.
pub async fn spend(cx: &IdentityContext, attempt: &CodeAttempt) -> Result<Contact> {
    submit(cx, Some(&attempt.id), &attempt.code, None).await
}

/// Uses up a code that went to one of `own`: the one with this id, or with none, any that is live.
pub async fn spend_own(
    cx: &IdentityContext,
    id: Option<&CodeId>,
    typed: &str,
    own: Vec<Contact>,
) -> Result<()> {
    submit(cx, id, typed, Some(own)).await.map(drop)
}

async fn submit(
    cx: &IdentityContext,
    id: Option<&CodeId>,
    typed: &str,
    own: Option<Vec<Contact>>,
) -> Result<Contact> {
    let item = Spending { id: id.cloned(), digits: id::read_digits(typed).at("code")?, own };
    cx.codes.proofs.submit(cx, (), item, run_batch).await
}

async fn run_batch(
    cx: IdentityContext,
    (): (),
    tries: Vec<Spending>,
) -> Result<Vec<Result<Contact>>> {
    let rows = Vec::from_iter(tries.iter().filter_map(|it| Some(it.id.as_ref()?.row)));
    let recipients = Vec::from_iter(tries.iter().flat_map(|it| it.own.iter().flatten()));
    let mut tx = cx.codes.infra.db.begin().await?;
    let mut checker = Checker::lock(&mut tx, &cx.infra.secret, &rows, &recipients).await?;
    let mut answers = Vec::new();
    for Spending { id, digits, own } in &tries {
        let verdict = match id {
            Some(id) => checker.check(id, digits, own.as_deref()),
            None => checker.check_any(own.as_deref().unwrap_or_default(), digits),
        };
        // A code that has signed someone in does not prove anything a second time.
        let proved = verdict.and_then(|accepted| match checker.has_opened_session(accepted.row) {
            true => Err(Reason::LoginCodeEnded),
            false => Ok(accepted.to),
        });
        answers.push(proved.at("code").map_err(Error::from));
    }
    checker.save(&cx.notify, &mut tx);
    tx.commit().await?;
    Ok(answers)
}
