//! Decides entries, changes of size and withdrawals. They are committed in groups under the
//! claimable's lock, so that each falls wholly before the closing or is refused.

use dibs_domain::{
    draw::MAX_ENTRIES,
    id::{AccountId, EntryId, StockId},
    refusal::{Code, Reason},
    shop,
    template::Phase,
};
use dibs_infra::{Result, db::Tx};

use super::{
    context::DrawsContext,
    locked_entries::LockedEntries,
    raffle::{self, Raffle},
    store::{entries::Entry, networks},
    views::Request,
};
use crate::claims::{Claimable, LockedClaimable, Ticket, Win};

/// Holds what decides the requests for one draw.
struct Batch {
    draw: StockId,
    entries: LockedEntries,
    phase: Phase,
    is_shop_suspended: bool,
}

/// Decides one batch of requests in one transaction, and returns an answer for each, in order.
pub async fn run<S: Claimable>(
    cx: DrawsContext,
    draw: StockId,
    requests: Vec<Request>,
) -> Result<Vec<Result<Win<EntryId>>>> {
    let claimable = S::find(&cx.claims, draw).await?;
    let raffle = Raffle::find(&cx.goods, claimable.campaign(), draw).await?;
    let ids = cx.infra.ids.take(requests.len()).await?;
    let accounts = Vec::from_iter(requests.iter().map(Request::account));

    let _local_lock = claimable.lock_mutex(&cx.claims).await?;
    let mut tx = cx.infra.db.begin().await?;
    let (locked, _) = claimable.lock(&mut tx, &[]).await?;
    let (shop, now) = (claimable.shop(), locked.now());
    let entries = LockedEntries::lock(&mut tx, shop, &raffle, &accounts, now).await?;
    let mut batch = Batch {
        draw,
        phase: raffle::phase(locked.phase(), &entries.draws),
        entries,
        is_shop_suspended: locked.is_shop_suspended(),
    };
    let mut answers = Vec::new();
    for (request, id) in requests.into_iter().zip(ids) {
        answers.push(match request {
            Request::Enter { ticket, language, from } => {
                let entry = Entry { draw, id: EntryId(id), account: ticket.account, language };
                let network = from.map(|from| networks::hash(&cx.infra.secret, &raffle, from));
                batch.enter(&mut tx, ticket, entry, network)
            }
            Request::Withdraw(account) => batch.withdraw(&mut tx, account),
        });
    }
    batch.entries.write(&mut tx);
    tx.commit().await?;
    Ok(answers)
}

impl Batch {
    /// Adds `entry`, unless its account has one already. That one then moves to this draw's size.
    fn enter(
        &mut self,
        tx: &mut Tx,
        ticket: Ticket,
        entry: Entry,
        network: Option<u64>,
    ) -> Result<Win<EntryId>> {
        let own = self.entries.of(ticket.account);
        if let Some(own) = own.filter(|own| own.draw == self.draw) {
            return Ok(Win { prize: own.id, is_repeat: true });
        }
        if self.is_shop_suspended {
            return Err(shop::suspended().into());
        }
        if own.is_some() {
            raffle::require_not_closed(self.phase)?;
        }
        self.phase.require_open()?;
        if ticket.is_expired(self.entries.now) {
            return Err(Code::BadTicket.into());
        }
        if own.is_none() && self.entries.is_at_limit(ticket.account) {
            return Err(Code::LimitReached.because(Reason::MailboxEntered).into());
        }
        if self.entries.count(self.draw) >= MAX_ENTRIES {
            return Err(Code::Conflict.because(Reason::DrawFull).into());
        }
        Ok(match own {
            Some(own) => {
                self.entries.move_to(tx, own, self.draw);
                Win { prize: own.id, is_repeat: true }
            }
            None => Win { prize: self.entries.add(tx, entry, network), is_repeat: false },
        })
    }

    fn withdraw(&mut self, tx: &mut Tx, account: AccountId) -> Result<Win<EntryId>> {
        let Some(own) = self.entries.of(account) else {
            let id = self.entries.withdrawn_by(account).ok_or(Code::NotFound)?;
            return Ok(Win { prize: id, is_repeat: true });
        };
        raffle::require_not_closed(self.phase)?;
        self.entries.withdraw(tx, own);
        Ok(Win { prize: own.id, is_repeat: false })
    }
}
