//! Runs one batch of a shop's commands, from the lock to the commit. A refusal of one does not
//! affect the others.

use std::collections::{BTreeSet, HashSet};

use dibs_domain::{id::ShopId, pricing::MAX_AUTOMATIC, redemption::Refund, reference::Reference};
use dibs_infra::{
    Result,
    batcher::{self, TimeSlice},
    db::Tx,
    idempotency::Keys,
};

use super::{
    batch::Batch,
    command::{Command, Lookup, Outcome, Verb},
    context::CheckoutContext,
    guesses::Guesses,
    refund_facts::RefundFacts,
    store::UseCounts,
    working_set::WorkingSet,
};
use crate::shops;

/// Decides the commands in one transaction, and returns their outcomes in order.
pub async fn run(
    cx: CheckoutContext,
    shop: ShopId,
    commands: Vec<Command>,
) -> Result<Vec<Result<Outcome>>> {
    let carts: Vec<_> = commands.iter().filter_map(|command| command.verb.cart()).collect();
    // How many automatic offers a cart will use is not known until the lock is held.
    let most_ids: usize = carts.iter().map(|(cart, _)| 1 + cart.codes.len() + MAX_AUTOMATIC).sum();
    let ids = cx.infra.ids.take(most_ids).await?;
    let guesses = Guesses::load(&cx.infra, carts.iter().map(|(_, guesser)| *guesser).collect());
    let lookups: Vec<Lookup> = commands.iter().map(Command::lookup).collect();
    let shop = shops::get(&cx.shops, shop).await?;

    let mut tx = cx.infra.db.begin().await?;
    let (locked, guesses) = tokio::join!(WorkingSet::lock(&cx, &mut tx, shop, &lookups), guesses);
    let (lock, working_set) = locked?;
    let refund_facts = RefundFacts::read(&mut tx, &lock, &working_set, &commands).await?;
    let mut batch = Batch {
        lock,
        working_set,
        refund_facts,
        guesses,
        ids: ids.into_iter(),
        changed: HashSet::new(),
        changed_coupons: BTreeSet::new(),
        confirmed: Vec::new(),
        refunded: Vec::new(),
        counts: UseCounts::default(),
    };
    let keyed = commands.iter().map(Command::keyed).collect();
    let mut keys = Keys::reserve(&mut tx, batch.working_set.shop.id.0, keyed).await?;
    let (mut outcomes, mut slice) = (Vec::new(), TimeSlice::start());
    for (index, command) in commands.iter().enumerate() {
        outcomes.push(batcher::isolate_refusal(match keys.is_repeat(index) {
            Ok(false) => batch.decide(&mut tx, command).inspect(|_| keys.spend(index)),
            repeat => repeat.and_then(|_| batch.outcome(&command.reference, None, false)),
        })?);
        slice.yield_if_spent().await;
    }
    batch.write(&mut tx).await?;
    keys.write(&mut tx);
    tx.commit().await?;
    batch.guesses.save(&cx.infra).await;
    Ok(outcomes)
}

impl Batch {
    /// Applies one command to the working set, or refuses it. It only defers statements to `tx`.
    fn decide(&mut self, tx: &mut Tx, command: &Command) -> Result<Outcome> {
        let (redemption_ref, mut refund) = (&command.reference, None);
        let mut is_new = !self.working_set.redemptions.contains_key(redemption_ref);
        match &command.verb {
            Verb::Hold { cart, guesser, seconds } => self.hold(command, cart, guesser, *seconds)?,
            Verb::Redeem { cart, guesser } => self.redeem(command, cart, guesser)?,
            Verb::Confirm { total } => self.confirm(redemption_ref, *total)?,
            Verb::Release => self.release(redemption_ref)?,
            Verb::Lapse => self.lapse(redemption_ref)?,
            Verb::Undo => self.undo(tx, redemption_ref)?,
            Verb::Refund { reference, lines } => {
                let put = self.refund(tx, redemption_ref, reference, lines)?;
                (refund, is_new) = (Some(put.value), put.is_new);
            }
        }
        self.outcome(redemption_ref, refund, is_new)
    }

    fn outcome(
        &self,
        redemption_ref: &Reference,
        refund: Option<Refund>,
        is_new: bool,
    ) -> Result<Outcome> {
        Ok(Outcome {
            redemption: self.redemption(redemption_ref)?.at(self.working_set.now),
            refund,
            is_new,
        })
    }
}
