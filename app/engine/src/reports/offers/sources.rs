//! The tables that hold offers, and the statement that reads a page of any of them.

use dibs_domain::id::ShopId;
use dibs_infra::{
    Page,
    sql::{self, Sql},
};

use super::summary::{OfferFilter, OfferKind, OfferRecord};

/// Describes one table in pieces of SQL, which call its row `o`.
pub struct Source {
    pub record: OfferRecord,
    /// The kinds that a filter can find in it.
    kinds: &'static [OfferKind],
    table: &'static str,
    /// An index that starts with the shop and the id.
    index: &'static str,
    kind: &'static str,
    state: &'static str,
    is_draw: &'static str,
    /// The texts that a search looks in.
    texts: &'static [&'static str],
    /// The condition for a row to be an offer of its own.
    is_listed: &'static str,
    /// Selects `name`, `file_name`, `outcome`, `issued`, `total`, `starts_at` and `ends_at`.
    columns: &'static str,
    joins: &'static str,
}

pub static SOURCES: [Source; 4] = [TEMPLATES, SERIES, DISTRIBUTIONS, SALES];

const TEMPLATE_NAME: &str = "(SELECT name FROM templates WHERE id = o.template_id)";

/// The states follow `Template::phase`. A series stands for its copies, and for the draft that it
/// copies.
const TEMPLATES: Source = Source {
    record: OfferRecord::Template,
    kinds: &[
        OfferKind::Drop,
        OfferKind::Sending,
        OfferKind::Code,
        OfferKind::Automatic,
        OfferKind::Draw,
    ],
    table: "templates",
    index: "as_offers",
    kind: "CASE WHEN o.allocation = 'draw' THEN 'draw' WHEN o.audience = 'private' THEN 'sending' \
           WHEN o.audience = 'code' THEN 'code' WHEN o.audience = 'automatic' THEN 'automatic' ELSE 'drop' END",
    state: "CASE WHEN o.state = 'draft' THEN 'draft' \
            WHEN o.state = 'ended' OR o.closes_at <= UTC_TIMESTAMP(3) OR o.valid_until <= UTC_TIMESTAMP(3) THEN 'ended' \
            WHEN o.state = 'paused' THEN 'paused' WHEN o.opens_at > UTC_TIMESTAMP(3) THEN 'scheduled' ELSE 'running' END",
    is_draw: "o.allocation = 'draw'",
    texts: &["o.name", "CONVERT(o.public_code USING utf8mb4)"],
    // These are scalar, since the optimiser may answer `NOT EXISTS` by reading a whole table.
    is_listed: "(SELECT 1 FROM occurrences WHERE template_id = o.id LIMIT 1) IS NULL \
                AND (o.state <> 'ended' OR (SELECT 1 FROM withdrawn_drops WHERE template_id = o.id) IS NULL) \
                AND (o.state <> 'draft' OR (SELECT 1 FROM series WHERE template_id = o.id LIMIT 1) IS NULL)",
    columns: "o.name, NULL AS file_name, NULL AS outcome, k.issued, k.total, \
              COALESCE(o.opens_at, o.published_at) AS starts_at, \
              LEAST(COALESCE(o.closes_at, o.valid_until), COALESCE(o.valid_until, o.closes_at)) AS ends_at",
    joins: " JOIN stock k ON k.id = o.id",
};

const SERIES: Source = Source {
    record: OfferRecord::Series,
    kinds: &[OfferKind::Recurring],
    table: "series",
    index: "by_shop",
    kind: "'recurring'",
    state: "o.state",
    is_draw: "(SELECT allocation FROM templates WHERE id = o.template_id) = 'draw'",
    texts: &[TEMPLATE_NAME],
    is_listed: "TRUE",
    columns: "t.name, NULL AS file_name, NULL AS outcome, k.issued, k.total, NULL AS starts_at, NULL AS ends_at",
    joins: " JOIN templates t ON t.id = o.template_id LEFT JOIN stock k ON k.id = found.last_drop",
};

/// Selects the last of a series' drops that has opened.
const LAST_DROP: &str = ", (SELECT template_id FROM occurrences WHERE series_id = o.id \
     AND opens_at <= UTC_TIMESTAMP(3) AND template_id IS NOT NULL ORDER BY opens_at DESC LIMIT 1) AS last_drop";

/// The states follow `Distribution::status`.
const DISTRIBUTIONS: Source = Source {
    record: OfferRecord::Distribution,
    kinds: &[OfferKind::Sending, OfferKind::Code],
    table: "distributions",
    index: "as_offers",
    kind: "IF(o.file_id IS NULL, 'code', 'sending')",
    state: "CASE WHEN o.state = 'draft' THEN 'draft' \
            WHEN o.state = 'sending' AND o.send_at > UTC_TIMESTAMP(3) THEN 'scheduled' \
            WHEN o.state IN ('sending', 'cancelling') THEN 'running' ELSE 'ended' END",
    is_draw: "FALSE",
    texts: &["o.file_name", TEMPLATE_NAME],
    is_listed: "TRUE",
    columns: "t.name, IF(o.file_id IS NULL, NULL, o.file_name) AS file_name, \
              CASE WHEN o.is_recalled THEN 'recalled' WHEN o.state IN ('done', 'cancelled', 'failed') THEN o.state END AS outcome, \
              o.issued - LEAST(o.revoked, o.issued) AS issued, o.row_count AS total, \
              COALESCE(o.send_at, o.started_at, o.created_at) AS starts_at, NULL AS ends_at",
    joins: " JOIN templates t ON t.id = o.template_id",
};

/// The states follow `Sale::phase`.
const SALES: Source = Source {
    record: OfferRecord::FlashSale,
    kinds: &[OfferKind::Sale, OfferKind::Draw],
    table: "flash_sales",
    index: "by_shop",
    kind: "'sale'",
    state: "CASE WHEN o.state = 'draft' THEN 'draft' \
            WHEN o.state <> 'published' OR o.closes_at <= UTC_TIMESTAMP(3) THEN 'ended' \
            WHEN o.opens_at > UTC_TIMESTAMP(3) THEN 'scheduled' ELSE 'running' END",
    is_draw: "o.allocation = 'draw'",
    texts: &["o.name"],
    is_listed: "TRUE",
    columns: "o.name, NULL AS file_name, IF(o.state = 'cancelled', 'cancelled', NULL) AS outcome, \
              (SELECT COALESCE(SUM(k.issued), 0) FROM offers f JOIN stock k ON k.id = f.id WHERE f.sale_id = o.id) AS issued, \
              (SELECT SUM(f.stock) FROM offers f WHERE f.sale_id = o.id) AS total, \
              o.opens_at AS starts_at, o.closes_at AS ends_at",
    joins: "",
};

impl Source {
    pub fn may_match(&self, filter: &OfferFilter) -> bool {
        filter.kind.is_none_or(|kind| self.kinds.contains(&kind))
    }

    /// Selects a page of the shop's rows that pass the filter, in no particular order. The ids are
    /// found first, so that nothing is joined or summed for a row that is not on the page.
    pub fn select(&self, shop: ShopId, filter: &OfferFilter, page: Page) -> Sql {
        let select = Sql::new("SELECT o.id, ").then(self.kind).then(" AS kind, ");
        let select = select.then(self.state).then(" AS state, ");
        let select = select.then(self.is_draw).then(" AS is_draw, ").then(self.columns);
        let ids = select
            .then(" FROM (SELECT o.id")
            .then(if self.record == OfferRecord::Series { LAST_DROP } else { "" })
            .then(" FROM ")
            .then(self.table)
            .then(" o FORCE INDEX (")
            .then(self.index)
            .then(") WHERE o.shop_id = ")
            .value(shop.0)
            .then(" AND o.id < ")
            .value(page.below());
        self.narrow(ids, filter)
            .then(" ORDER BY o.id DESC LIMIT ")
            .value(page.rows())
            .then(") found STRAIGHT_JOIN ")
            .then(self.table)
            .then(" o ON o.id = found.id")
            .then(self.joins)
    }

    /// Appends the conditions, the cheapest first.
    fn narrow(&self, mut select: Sql, filter: &OfferFilter) -> Sql {
        select = match filter.kind {
            Some(OfferKind::Draw) => select.then(" AND ").then(self.is_draw),
            Some(kind) => {
                select.then(" AND ").then(self.kind).then(" = ").value(<&str>::from(kind))
            }
            None => select,
        };
        if let Some(state) = filter.state {
            select = select.then(" AND ").then(self.state).then(" = ").value(<&str>::from(state));
        }
        let search = filter.q.trim();
        if !search.is_empty() {
            select = select.then(" AND (FALSE");
            for text in self.texts {
                select = select.then(" OR ").then(text).then(" LIKE CONVERT(");
                select = select.value(sql::containing(search));
                select = select.then(" USING utf8mb4) COLLATE utf8mb4_unicode_520_ci ESCAPE '!'");
            }
            select = select.then(")");
        }
        select.then(" AND ").then(self.is_listed)
    }
}
