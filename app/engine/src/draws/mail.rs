//! Queues and drafts the mail and texts to a draw's entrants.

use std::time::Duration;

use dibs_domain::{
    id::{AccountId, ClaimableId, EntryId},
    locale::Locale,
    text_kind::TextKind,
};
use dibs_infra::{Result, batcher::MAX_BATCH, cache::InOutage, db::Tx, jobs::Next};

use super::{
    context::DrawsContext,
    jobs::MailEntrant,
    own, reads,
    store::entries,
    views::{EntryStatus, OwnEntry, Prize},
};
use crate::{
    claims::{Claimable, ClaimableDrop, ClaimableOffer},
    draw_state,
    goods::{orders, sales},
    identity::{self, texting},
    notify::{
        mail::MailText,
        messages::{Draft, Mailing, Textable},
        texts::Wording,
    },
};

/// Queues the messages for one batch of entrants on each run.
pub async fn fan_out(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    match id {
        ClaimableId::Drop(_) => queue_batch::<ClaimableDrop>(cx, id).await,
        ClaimableId::Offer(_) => queue_batch::<ClaimableOffer>(cx, id).await,
    }
}

async fn queue_batch<S: Claimable>(cx: &DrawsContext, id: ClaimableId) -> Result<Next> {
    let (claimable, mut tx) = (S::find(&cx.claims, id.into()).await?, cx.infra.db.begin().await?);
    claimable.lock(&mut tx, &[]).await?;
    let mut draw = draw_state::lock(&mut tx, id).await?;
    let ids = entries::ids(&mut tx, draw.id, draw.told_to, MAX_BATCH as u32).await?;
    let Some(&told_to) = ids.last() else { return Ok(Next::Done) };
    draw.told_to = told_to;
    draw_state::save(&mut tx, &draw);
    let found = entries::by_ids(&mut tx, draw.id, &ids).await?;
    let told = Vec::from_iter(
        found.iter().map(|it| (it.account, MailEntrant { claimable: id, entry: it.id })),
    );
    queue(cx, &mut tx, mailing_of(&claimable), told).await?;
    tx.commit().await.map(|()| Next::Again(Duration::ZERO))
}

/// Returns the mailing of a draw's drop or sale.
pub fn mailing_of(claimable: &impl Claimable) -> Mailing {
    Mailing::about(claimable.campaign().id(), claimable.shop())
}

/// Queues a message for each of these entrants, by whichever channel reaches them.
pub async fn queue<M: Textable>(
    cx: &DrawsContext,
    tx: &mut Tx,
    mailing: Mailing,
    addressed: Vec<(AccountId, M)>,
) -> Result<()> {
    texting::queue_from_shop(&cx.identity, tx, (mailing, TextKind::Draw), addressed).await
}

/// Says whether a message is about an award or is the result that every entrant gets, and by which
/// channel it goes.
#[derive(Clone, Copy)]
pub enum Notice {
    AwardMail,
    AwardText,
    EntrantMail,
    EntrantText,
}

/// Drafts an entrant's result. An entrant who has an award gets only the notice of that. A
/// winner's message starts their time to pay, and names the deadline that it would have if it left now.
pub async fn draft(
    cx: &DrawsContext,
    texts: &dyn DrawMail,
    claimable: ClaimableId,
    id: EntryId,
    notice: Notice,
) -> Result<Draft> {
    let is_award = matches!(notice, Notice::AwardMail | Notice::AwardText);
    let found = entries::by_ids(&mut *cx.infra.db.conn().await?, claimable.into(), &[id]).await?;
    let Some(entry) = found.first() else { return Ok(Draft::Needless) };
    let mut own_entry = own::of_entry(cx, claimable, id).await?;
    let kind = match (&own_entry.standing, is_award) {
        (
            EntryStatus::Coupon(_)
            | EntryStatus::Order(_)
            | EntryStatus::AtLimit
            | EntryStatus::Ineligible
            | EntryStatus::Lapsed,
            true,
        ) => "award",
        (EntryStatus::Waiting { .. } | EntryStatus::Excluded | EntryStatus::Cancelled, false) => {
            "entry"
        }
        _ => return Ok(Draft::Needless),
    };
    let mut start_time_to_pay = None;
    if let EntryStatus::Order(order) = &mut own_entry.standing {
        let published = sales::published(&cx.goods, order.sale, InOutage::Fail).await?;
        order.expires_at = order.pay_by(&published.sale, cx.infra.now());
        start_time_to_pay = Some(orders::start_time_to_pay(&published.sale, order.id));
    }
    let (prize, id) = (reads::prize(cx, claimable).await?, format!("{kind}-{id}"));
    let draft = if matches!(notice, Notice::AwardText | Notice::EntrantText) {
        let wording = texts.draw_result_text(entry.language, &prize, &own_entry);
        let parties = (prize.shop.id, entry.account);
        texting::text_from_shop(&cx.identity, id, parties, wording).await?
    } else {
        let text = texts.draw_result(entry.language, &prize, &own_entry);
        identity::mail_from_shop(&cx.identity, id, (&prize.shop, entry.account), text).await?
    };
    Ok(match start_time_to_pay {
        Some(statement) => Draft::OnceSent(Box::new(draft), statement),
        None => draft,
    })
}

/// Writes the mail or the text that tells an entrant how they fared.
pub trait DrawMail: Send + Sync {
    fn draw_result(&self, language: Locale, prize: &Prize, entry: &OwnEntry) -> MailText;
    fn draw_result_text(&self, language: Locale, prize: &Prize, entry: &OwnEntry) -> Wording;
}
