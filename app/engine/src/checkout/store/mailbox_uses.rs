//! Counts the uses of a public code or an automatic offer by mailbox, so that `ana+2@` is no new
//! person to its limit.

use std::collections::{BTreeSet, HashMap};

use dibs_domain::{
    holder::Holder,
    id::{CouponId, TemplateId},
};
use dibs_infra::{
    Error, Result,
    db::{Conn, Tx},
    sql::Sql,
};
use sqlx::Row;

use crate::{
    coupons::CheckoutLock,
    identity::mailboxes::{self, MailboxHash},
};

/// The uses of a batch's public codes by the mailboxes of its holders.
#[derive(Default)]
pub struct MailboxUses {
    mailboxes: HashMap<Holder, BTreeSet<MailboxHash>>,
    uses: HashMap<(TemplateId, MailboxHash), Vec<CouponId>>,
    /// The rows that the batch has added, and must write.
    added: Vec<(u64, MailboxHash, u64)>,
}

impl MailboxUses {
    /// Reads the holders' mailboxes, and their uses of the `limited` templates without those given
    /// back.
    pub async fn read(conn: &mut Conn, limited: &[TemplateId], holders: &[Holder]) -> Result<Self> {
        let everyone = Vec::from_iter(holders);
        let mut read =
            Self { mailboxes: mailboxes::of_holders(conn, &everyone).await?, ..Self::default() };
        if read.mailboxes.is_empty() || limited.is_empty() {
            return Ok(read);
        }
        // The `+ 0` makes MySQL read one range for each mailbox, however many templates there are.
        let select = Sql::new(
            "SELECT m.template_id, mailbox_hash, coupon_id FROM mailbox_uses m FORCE INDEX (by_mailbox) \
             STRAIGHT_JOIN coupons c ON c.id = coupon_id WHERE state <> 'revoked' AND m.template_id + 0",
        )
        .among(limited.iter().map(|template| template.0))
        .then(" AND mailbox_hash")
        .among(read.mailboxes.values().flatten());
        for row in select.fetch(conn).await? {
            let hash = row.try_get::<&[u8], _>(1)?.try_into().map_err(Error::failed)?;
            let uses = read.uses.entry((TemplateId(row.try_get(0)?), hash)).or_default();
            uses.push(CouponId(row.try_get(2)?));
        }
        Ok(read)
    }

    /// Returns the templates that any of the holders' mailboxes has used.
    pub fn templates(&self) -> BTreeSet<TemplateId> {
        self.uses.keys().map(|(template, _)| *template).collect()
    }

    /// Returns a template's uses by any of a holder's mailboxes. The batch may since have given some
    /// of them back.
    pub fn of(&self, template: TemplateId, holder: &Holder) -> BTreeSet<CouponId> {
        let hashes = self.mailboxes.get(holder).into_iter().flatten();
        hashes.filter_map(|hash| self.uses.get(&(template, *hash))).flatten().copied().collect()
    }

    /// Counts a new use against each of its holder's mailboxes.
    pub fn add(&mut self, template: TemplateId, holder: &Holder, coupon: CouponId) {
        for hash in self.mailboxes.get(holder).into_iter().flatten() {
            self.uses.entry((template, *hash)).or_default().push(coupon);
            self.added.push((template.0, *hash, coupon.0));
        }
    }

    /// Inserts the uses that were added, in a deferred statement.
    pub fn write(&mut self, tx: &mut Tx, lock: &CheckoutLock) {
        lock.held_by(tx);
        let head = "INSERT INTO mailbox_uses (template_id, mailbox_hash, coupon_id) VALUES ";
        Sql::defer_insert(tx, head, self.added.drain(..), "");
    }
}
