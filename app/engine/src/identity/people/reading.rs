//! Reads the persons behind a batch's holders, in at most four round trips.

use dibs_domain::{
    holder::Holder,
    id::{AccountId, ShopId},
};
use dibs_infra::{
    Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};
use sqlx::mysql::MySqlRow;

use super::person::People;
use crate::{columns::DomainColumns, identity::mailboxes};

const EMAILS: &str =
    "SELECT 'alias' AS kind, CONCAT('email:', email) AS holder, account_id FROM verified_emails ";
const PHONES: &str =
    "SELECT 'alias' AS kind, CONCAT('phone:', phone) AS holder, account_id FROM verified_phones ";
const GUESTS: &str = "SELECT 'alias' AS kind, CONCAT('account:', guest_id) AS holder, account_id FROM joined_guests ";
const CUSTOMERS: &str = "SELECT 'alias' AS kind, CONCAT('customer:', customer) AS holder, account_id FROM shop_customers ";
// Each statement names its index, since MySQL would scan a table that its statistics take for small.
const BY_ALIAS: &str = "FORCE INDEX (PRIMARY) WHERE ";
const BY_ACCOUNT: &str = "FORCE INDEX (by_account) WHERE ";

/// Says whether persons who share a mailbox count against each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folding {
    /// They do not. This is for whatever a shop gives, and for who owns a coupon.
    Exact,
    /// They do. This is for grabs, orders and entries.
    ByMailbox,
}

impl People {
    /// Reads who these holders are. A customer id counts only if it is this shop's.
    #[boxed]
    pub async fn read(
        conn: &mut Conn,
        shop: ShopId,
        holders: &[Holder],
        folding: Folding,
    ) -> Result<Self> {
        let mut people = Self::default();
        holders.iter().for_each(|holder| people.add_holder(holder.clone()));
        if let Some(owners) = select_owners(shop, holders) {
            people.add_rows(&owners.fetch(conn).await?)?;
        }

        let mut sharers = Vec::new();
        if folding == Folding::ByMailbox {
            let known = people.holders();
            sharers = mailboxes::with_sharers(conn, &Vec::from_iter(&known)).await?;
            sharers.iter().for_each(|(_, sharer)| people.add_holder(sharer.clone()));
        }
        let accounts = people.accounts();
        if !accounts.is_empty() {
            let aliases = select_aliases(shop, &accounts).fetch(conn).await?;
            people.add_rows(&aliases)?;
        }
        people.set_mailboxes(holders, sharers);
        Ok(people)
    }

    /// Reads who these accounts are, and with whom they share a mailbox. Only linked ones need be
    /// asked about, since any other is a person alone.
    pub async fn of_shoppers(conn: &mut Conn, shop: ShopId, ids: &[AccountId]) -> Result<Self> {
        let holders = Vec::from_iter(ids.iter().copied().map(Holder::Account));
        Self::read(conn, shop, &holders, Folding::ByMailbox).await
    }

    fn add_rows(&mut self, rows: &[MySqlRow]) -> Result<()> {
        for row in rows {
            let (account, holder) = (row.number("account_id")?, row.holder("holder")?);
            match row.text("kind")? {
                "alias" => self.add_alias(account, holder),
                _ => self.add_released(account, holder),
            }
        }
        Ok(())
    }
}

/// Selects those of the holders that are aliases, each with its account. It is `None` for no holders.
fn select_owners(shop: ShopId, holders: &[Holder]) -> Option<Sql> {
    let (mut emails, mut phones) = (Vec::new(), Vec::new());
    let (mut accounts, mut customers) = (Vec::new(), Vec::new());
    for holder in holders {
        match holder {
            Holder::Email(address) => emails.push(address),
            Holder::Phone(number) => phones.push(number),
            Holder::Account(id) => accounts.push(id.0),
            Holder::Customer(id) => customers.push(id),
        }
    }
    let from = |table| Sql::new(table).then(BY_ALIAS);
    let of_shop = from(CUSTOMERS).then("shop_id = ").value(shop.0);
    let selects = [
        (!emails.is_empty()).then(|| from(EMAILS).then("email").among(emails)),
        (!phones.is_empty()).then(|| from(PHONES).then("phone").among(phones)),
        (!accounts.is_empty()).then(|| from(GUESTS).then("guest_id").among(accounts)),
        (!customers.is_empty()).then(|| of_shop.then(" AND customer").among(customers)),
    ];
    selects.into_iter().flatten().reduce(Sql::followed_by)
}

/// Selects the accounts' aliases, and the addresses and numbers that they have given up.
fn select_aliases(shop: ShopId, accounts: &[AccountId]) -> Sql {
    let ids = Sql::new("account_id").among(accounts.iter().map(|account| account.0));
    let from = |table| Sql::new(table).then(BY_ACCOUNT).part(&ids);
    let released = "SELECT 'released' AS kind, holder, account_id FROM released_contacts ";
    from(EMAILS)
        .followed_by(from(PHONES))
        .followed_by(from(GUESTS))
        .followed_by(from(CUSTOMERS).then(" AND shop_id = ").value(shop.0))
        .followed_by(Sql::new(released).then("FORCE INDEX (PRIMARY) WHERE ").part(&ids))
}
