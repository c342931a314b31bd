//! Which mailboxes a holder is known to have, as keyed hashes that outlive an account. A phone number
//! counts as a mailbox here.

use std::collections::{BTreeSet, HashMap};

use anyhow::Context;
use dibs_domain::{contact::Contact, holder::Holder, id::AccountId, mailbox};
use dibs_infra::{
    Error, Result,
    db::{Columns, Conn, Tx},
    settings,
    sql::Sql,
};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};

use super::links;
use crate::columns::DomainColumns;

pub type MailboxHash = [u8; 32];

/// The setting that holds the hashes' key, which a migration makes.
const KEY: &str = "mailbox_key";

/// Records that each holder has the mailbox of its address or number, for good. If another holder
/// has it too, their limits are linked from the commit on.
pub async fn record(tx: &mut Tx, holders: &[(Contact, Holder)]) -> Result<()> {
    let sharing = lock(tx, holders).await?;
    sharing.save(tx);
    Ok(())
}

/// Holds the rows that link holders who turn out to share mailboxes, until they are saved.
#[derive(Default)]
pub(super) struct Sharing {
    shared: BTreeSet<(MailboxHash, String, Timestamp)>,
    linked: BTreeSet<AccountId>,
}

impl Sharing {
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty()
    }

    /// Saves the rows, in deferred statements.
    pub fn save(self, tx: &mut Tx) {
        let head = "INSERT IGNORE INTO shared_mailboxes (mailbox_hash, holder, shared_at) VALUES ";
        Sql::defer_insert(tx, head, self.shared, "");
        links::mark(tx, self.linked);
    }
}

/// Does the first half of [`record`]: it inserts or locks the mailboxes' rows, in order. So of two
/// holders who come at once, the second waits, and then sees the first.
pub(super) async fn lock(tx: &mut Tx, holders: &[(Contact, Holder)]) -> Result<Sharing> {
    let mut own = hashed(tx, holders).await?;
    if own.is_empty() {
        return Ok(Sharing::default());
    }
    own.sort_by_key(|(hash, _)| *hash);
    Sql::defer_insert(
        tx,
        "INSERT INTO mailboxes (mailbox_hash, holder) VALUES ",
        own.iter().map(|(hash, holder)| (*hash, holder.to_string())),
        " ON DUPLICATE KEY UPDATE holder = holder",
    );
    let select = Sql::new(
        "SELECT mailbox_hash, holder, UTC_TIMESTAMP(3) AS now FROM mailboxes FORCE INDEX (PRIMARY) WHERE mailbox_hash",
    );
    let select = select.among(own.iter().map(|(hash, _)| *hash));
    let rows = select.fetch(tx).await?;
    let now = rows.first().context("a mailbox has vanished")?.time("now")?;
    let firsts: HashMap<MailboxHash, Holder> = from_rows(&rows)?.into_iter().collect();

    let (mut shared, mut linked) = (BTreeSet::new(), BTreeSet::new());
    for (hash, holder) in &own {
        let Some(first) = firsts.get(hash).filter(|first| *first != holder) else { continue };
        for sharer in [first, holder] {
            shared.insert((*hash, sharer.to_string(), now));
            linked.extend(sharer.account());
        }
    }
    Ok(Sharing { shared, linked })
}

/// Returns the mailbox of each holder that is an address or a number, and all that each account has
/// ever verified. Holders with no mailbox are left out.
pub async fn of_holders(
    conn: &mut Conn,
    holders: &[&Holder],
) -> Result<HashMap<Holder, BTreeSet<MailboxHash>>> {
    let (contacts, accounts) = by_kind(holders);
    let mut found = hashed(conn, &contacts).await?;
    if !accounts.is_empty() {
        let select = Sql::new("SELECT mailbox_hash, holder FROM mailboxes FORCE INDEX (by_holder) WHERE holder")
            .among(&accounts)
            .then(" UNION ALL SELECT mailbox_hash, holder FROM shared_mailboxes FORCE INDEX (by_holder) WHERE holder")
            .among(&accounts);
        found.extend(from_rows(&select.fetch(conn).await?)?);
    }
    let mut hashes: HashMap<Holder, BTreeSet<MailboxHash>> = HashMap::new();
    for (hash, holder) in found {
        hashes.entry(holder).or_default().insert(hash);
    }
    Ok(hashes)
}

/// Returns these holders' mailboxes, once with each holder that has them. It leaves out an account's
/// mailbox that nobody else has or is asking about.
pub(super) async fn with_sharers(
    conn: &mut Conn,
    holders: &[&Holder],
) -> Result<Vec<(MailboxHash, Holder)>> {
    let (contacts, accounts) = by_kind(holders);
    let mut found = hashed(conn, &contacts).await?;
    let hashes = Vec::from_iter(found.iter().map(|(hash, _)| *hash));
    let select = Sql::new("SELECT mailbox_hash, holder FROM mailboxes FORCE INDEX (PRIMARY) WHERE mailbox_hash")
        .among(&hashes)
        .then(" UNION ALL SELECT mailbox_hash, holder FROM shared_mailboxes FORCE INDEX (PRIMARY) WHERE mailbox_hash")
        .among(&hashes)
        .then(
            " UNION ALL SELECT s.mailbox_hash, s.holder FROM \
             (SELECT DISTINCT mailbox_hash FROM shared_mailboxes FORCE INDEX (by_holder) WHERE holder",
        )
        .among(&accounts)
        .then(") AS own STRAIGHT_JOIN shared_mailboxes s ON s.mailbox_hash = own.mailbox_hash");
    found.extend(from_rows(&select.fetch(conn).await?)?);
    Ok(found)
}

/// Picks out the holders that are addresses or numbers, and the stored names of the accounts.
fn by_kind(holders: &[&Holder]) -> (Vec<(Contact, Holder)>, Vec<String>) {
    let contacts = holders.iter().filter_map(|it| Some((it.contact()?, (*it).clone())));
    let accounts = holders.iter().filter(|it| it.account().is_some()).map(|it| it.to_string());
    (contacts.collect(), accounts.collect())
}

/// Replaces each address or number with the hash of each of its mailbox's names.
async fn hashed(
    conn: &mut Conn,
    holders: &[(Contact, Holder)],
) -> Result<Vec<(MailboxHash, Holder)>> {
    let mut hashes = Vec::new();
    if holders.is_empty() {
        return Ok(hashes);
    }
    let key = settings::get(conn, KEY).await?.context("the key for mailboxes is missing")?;
    for (contact, holder) in holders {
        let names = match contact {
            Contact::Email(address) => mailbox::names(address),
            Contact::Phone(number) => vec![number.clone()],
        };
        for name in names {
            hashes
                .push((MailboxHash::from(Sha256::digest(format!("{key}{name}"))), holder.clone()));
        }
    }
    Ok(hashes)
}

fn from_rows(rows: &[MySqlRow]) -> Result<Vec<(MailboxHash, Holder)>> {
    let read = |row: &MySqlRow| -> Result<(MailboxHash, Holder)> {
        let hash = row.try_get::<&[u8], _>("mailbox_hash")?.try_into().map_err(Error::failed)?;
        Ok((hash, row.holder("holder")?))
    };
    rows.iter().map(read).collect()
}
