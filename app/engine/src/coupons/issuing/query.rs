//! The statement that reads a batch's stock, used tickets and holders' coupons, as of one moment.

use std::collections::HashSet;

use dibs_domain::{
    holder::Holder,
    id::{AccountId, DistributionId, TemplateId},
};
use dibs_infra::sql::Sql;

use crate::{identity::people::Folding, stock::TicketId};

/// What to look up besides the stock and the holders' counts.
#[derive(Clone, Copy)]
pub enum ExtraLookup<'a> {
    /// The holders are grabbing, with these tickets, some of which may already have won. Only then
    /// do holders who share a mailbox count against each other.
    Tickets(&'a [TicketId]),
    /// A distribution is delivering its list, and may already have reached some of the holders.
    Distribution(DistributionId),
    /// As [`Self::Distribution`], for a list that has issued all of the template's coupons and has no
    /// holder twice. Only an account can then have one already, under another of its names.
    SoleDistribution(DistributionId),
    /// The shop is issuing directly, or the caller needs nothing more looked up.
    Nothing,
}

/// What to look up for one template.
#[derive(Clone, Copy)]
pub struct HoldingsQuery<'a> {
    pub template: TemplateId,
    pub holders: &'a [Holder],
    pub extra: ExtraLookup<'a>,
}

impl<'a> HoldingsQuery<'a> {
    pub fn new(template: TemplateId, holders: &'a [Holder], extra: ExtraLookup<'a>) -> Self {
        Self { template, holders, extra }
    }

    /// Returns the holders as accounts, or `None` if any is of another kind.
    pub(super) fn accounts(&self) -> Option<Vec<AccountId>> {
        self.holders.iter().map(Holder::account).collect()
    }

    /// Splits the holders into the accounts that are persons alone, and the rest. An address may share
    /// the mailbox of an account that is not linked, so beside one, all are among the rest.
    pub(super) fn split(&self, linked: &HashSet<AccountId>) -> (Vec<AccountId>, Vec<Holder>) {
        let Some(accounts) = self.accounts() else { return (Vec::new(), self.holders.to_vec()) };
        let (rest, alone): (Vec<AccountId>, Vec<AccountId>) =
            accounts.into_iter().partition(|account| linked.contains(account));
        (alone, rest.into_iter().map(Holder::Account).collect())
    }

    pub(super) fn folding(&self) -> Folding {
        match self.extra {
            ExtraLookup::Tickets(_) => Folding::ByMailbox,
            _ => Folding::Exact,
        }
    }
}

/// The tables that lead from an account to the coupons of its verified addresses and numbers.
const ADDRESSED: [&str; 2] = [
    "verified_emails FORCE INDEX (by_account) ON account_id = asked.account \
     STRAIGHT_JOIN coupons FORCE INDEX (by_holder) ON holder = CONCAT('email:', email)",
    "verified_phones FORCE INDEX (by_account) ON account_id = asked.account \
     STRAIGHT_JOIN coupons FORCE INDEX (by_holder) ON holder = CONCAT('phone:', phone)",
];
const ACCOUNT_COLUMNS: &str =
    "template BIGINT UNSIGNED PATH '$[0]', account BIGINT UNSIGNED PATH '$[1]'";
const HOLDER_COLUMNS: &str = "template BIGINT UNSIGNED PATH '$[0]', holder_name VARCHAR(600) CHARACTER SET utf8mb4 PATH '$[1]'";

/// Builds the statement for accounts that are not linked.
pub(super) fn of_unlinked(queries: &[HoldingsQuery]) -> Sql {
    let mut accounts = HashSet::new();
    for query in queries {
        let asked = query.holders.iter().filter_map(Holder::account);
        accounts.extend(asked.map(|account| (query.template.0, account.0)));
    }
    let sql = of_holders(queries).then(" GROUP BY holder, template_id, used_ticket");
    with_addressed(sql, queries, accounts)
}

/// Builds the statement for queries that list every name of their persons and their siblings, but for
/// the addresses and numbers of the `unlinked` accounts. It has a row for each holder and wallet.
pub(super) fn of_all_names(queries: &[HoldingsQuery], unlinked: &[AccountId]) -> Sql {
    let mut accounts = HashSet::new();
    for query in queries {
        accounts.extend(unlinked.iter().map(|account| (query.template.0, account.0)));
    }
    let sql = of_holders(queries).then(" GROUP BY holder, template_id, used_ticket, wallet_id");
    with_addressed(sql, queries, accounts)
}

/// Adds what accounts' verified addresses and numbers hold, in rows under each account's own name.
/// Each of `accounts` is the ids of a template and an account. The join starts from the stock, so no
/// account is looked up for a template whose coupons have never gone to an address or a number.
fn with_addressed(mut sql: Sql, queries: &[HoldingsQuery], accounts: HashSet<(u64, u64)>) -> Sql {
    if accounts.is_empty() {
        return sql;
    }
    let asked = Sql::new("").table(&Vec::from_iter(accounts), ACCOUNT_COLUMNS);
    for tables in ADDRESSED {
        sql = sql
            .then(
                " UNION ALL SELECT 'holder', stock.id, CONCAT('account:', account_id), \
                 0, 0, 0, 0, NULL, 0, SUM(state <> 'revoked'), 0, 0, 0, SUM(distribution_id <=> ",
            )
            .value(distribution_id(queries))
            .then(") FROM stock FORCE INDEX (PRIMARY) STRAIGHT_JOIN ")
            .part(&asked)
            .then(" AS asked ON asked.template = stock.id STRAIGHT_JOIN ")
            .then(tables)
            .then(" AND template_id = stock.id WHERE is_addressed AND stock.id")
            .among(queries.iter().map(|query| query.template.0))
            .then(" GROUP BY stock.id, account_id");
    }
    sql
}

/// Builds the statement up to its `GROUP BY`. A row's `kind` is `stock` for a template, or
/// `holder` for a holder's coupons. One that was won by one of the tickets has a row to itself. A
/// ticket is good for one person, so it can have won nobody else's.
///
/// It must be one statement. With several, the tickets could be from before a win and the stock
/// from after it, and the winner would be told "sold out".
fn of_holders(queries: &[HoldingsQuery]) -> Sql {
    let (mut tickets, mut holders) = (Vec::<&TicketId>::new(), HashSet::new());
    for query in queries {
        holders.extend(query.holders.iter().map(|holder| (query.template.0, holder)));
        if let ExtraLookup::Tickets(more) = query.extra {
            tickets.extend(more);
        }
    }
    // Each kind of row fills its own columns, and leaves zeros in the others.
    Sql::new(
        "SELECT 'stock' AS kind, id, x'' AS name, total, issued, per_person, is_addressed, NULL AS used_ticket, \
         0 AS coupon_id, 0 AS held, 0 AS grabbed, 0 AS wallet, 0 AS last_ordinal, 0 AS from_this_list ",
    )
    .then("FROM stock FORCE INDEX (PRIMARY) JOIN templates FORCE INDEX (PRIMARY) USING (id) WHERE id")
    .among(queries.iter().map(|query| query.template.0))
    .then(" UNION ALL SELECT 'holder', template_id, holder, 0, 0, 0, 0, IF(ticket")
    .among(tickets)
    .then(
        ", ticket, NULL) AS used_ticket, MAX(id), SUM(state <> 'revoked'), \
         SUM(state <> 'revoked' AND ticket IS NOT NULL), COALESCE(MAX(wallet_id), 0), \
         MAX(ordinal), SUM(distribution_id <=> ",
    )
        .value(distribution_id(queries))
        .then(") FROM ")
        .table(&Vec::from_iter(holders.iter().map(|(id, holder)| (id, holder.to_string()))), HOLDER_COLUMNS)
        .then(" AS asked STRAIGHT_JOIN coupons FORCE INDEX (by_holder)")
        .then(" ON holder = CAST(holder_name AS BINARY) AND template_id = asked.template")
}

/// Returns the id of the distribution that is being delivered, or 0.
fn distribution_id(queries: &[HoldingsQuery]) -> u64 {
    let id = |query: &HoldingsQuery| match query.extra {
        ExtraLookup::Distribution(id) | ExtraLookup::SoleDistribution(id) => Some(id.0),
        ExtraLookup::Tickets(_) | ExtraLookup::Nothing => None,
    };
    queries.iter().find_map(id).unwrap_or(0)
}
