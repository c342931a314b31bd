//! The queries that find what each feature holds about an account, for its export.

use dibs_domain::id::AccountId;
use dibs_infra::sql::Sql;

use crate::coupons;

/// The lists in an export. Each has a name, a query that lacks only the account's id, and the
/// column that it pages by, which the query selects as `id`. `{wallet}` stands for the coupons in
/// the account's wallet, as `c`.
pub(super) const LISTS: &[(&str, &str, &str)] = &[
    (
        "coupons",
        "SELECT c.id, s.name AS shop, t.name, code, own_code, holder, source, c.state, issued_at, c.valid_from, expires_at, \
         IF(EXISTS (SELECT 1 FROM coupon_opt_outs WHERE coupon_id = c.id), 'refused', NULL) AS marketing FROM {wallet} \
         JOIN templates t ON t.id = template_id JOIN shops s ON s.id = t.shop_id WHERE c.wallet_id = ",
        "c.id",
    ),
    (
        "orders",
        "SELECT o.id, s.name AS shop, p.name AS product, size_label AS size, code, quantity, total, currency, state, o.created_at, paid_at, \
         collected_at AS fulfilled_at, carrier, tracking \
         FROM (SELECT id AS account_id, id AS buyer_id FROM accounts \
         UNION ALL SELECT account_id, guest_id FROM joined_guests) AS own JOIN orders o ON o.account_id = buyer_id \
         JOIN shops s ON s.id = o.shop_id JOIN offers f ON f.id = o.offer_id \
         JOIN products p ON p.id = product_id LEFT JOIN shipments ON order_id = o.id WHERE own.account_id = ",
        "o.id",
    ),
    (
        "delivery_addresses",
        "SELECT order_id AS id, name, street, city, region, postal_code, country, phone, changed_at, delete_at \
         FROM (SELECT id AS account_id, id AS buyer_id FROM accounts \
         UNION ALL SELECT account_id, guest_id FROM joined_guests) AS own \
         JOIN order_addresses a ON a.account_id = buyer_id WHERE own.account_id = ",
        "order_id",
    ),
    (
        "card_payments",
        "SELECT p.id, order_id, p.state, amount, refunded, reference, is_test, dispute, p.created_at \
         FROM (SELECT id AS account_id, id AS buyer_id FROM accounts \
         UNION ALL SELECT account_id, guest_id FROM joined_guests) AS own JOIN orders o ON o.account_id = buyer_id \
         JOIN payments p ON p.order_id = o.id WHERE own.account_id = ",
        "p.id",
    ),
    (
        "coupon_uses",
        "SELECT c.id, c.code, r.ref AS order_reference, u.discount, r.total, r.refunded, r.confirmed_at FROM {wallet} \
         JOIN coupon_uses u ON u.coupon_id = c.id AND u.is_standing JOIN redemptions r ON r.id = u.redemption_id \
         WHERE c.wallet_id = ",
        "c.id",
    ),
    (
        "codes_and_offers_used",
        "SELECT c.id, s.name AS shop, t.name, c.holder, c.source, r.ref AS order_reference, u.discount, r.total, \
         r.refunded, r.confirmed_at FROM \
         (SELECT id AS account_id, CAST(CONCAT('account:', id) AS BINARY) AS holder, NULL AS only_at FROM accounts \
         UNION ALL SELECT account_id, CONCAT('email:', email), NULL FROM verified_emails \
         UNION ALL SELECT account_id, CONCAT('phone:', phone), NULL FROM verified_phones \
         UNION ALL SELECT account_id, CONCAT('customer:', customer), shop_id FROM shop_customers) AS own \
         JOIN coupons c ON c.holder = own.holder JOIN coupon_uses u ON u.coupon_id = c.id AND u.is_standing \
         JOIN redemptions r ON r.id = u.redemption_id JOIN templates t ON t.id = c.template_id \
         JOIN shops s ON s.id = t.shop_id WHERE c.source IN ('public_code', 'automatic') \
         AND (only_at IS NULL OR only_at = s.id) AND own.account_id = ",
        "c.id",
    ),
    (
        "guests",
        "SELECT guest_id AS id, joined_at FROM joined_guests WHERE account_id = ",
        "guest_id",
    ),
    (
        "draw_entries",
        "SELECT e.id, e.draw_id, IF(x.entry_id IS NULL, NULL, 'yes') AS excluded, n.network AS network_hash FROM entries e \
         LEFT JOIN exclusions x ON x.entry_id = e.id LEFT JOIN entry_networks n ON n.entry_id = e.id WHERE account_id = ",
        "e.id",
    ),
    (
        "withdrawn_entries",
        "SELECT w.entry_id AS id, w.raffle_id AS draw_id, IF(x.entry_id IS NULL, NULL, 'yes') AS excluded \
         FROM withdrawn_entries w LEFT JOIN exclusions x ON x.entry_id = w.entry_id WHERE account_id = ",
        "w.entry_id",
    ),
    (
        "reminders",
        "SELECT occasion_id AS id, queued_at AS sent_at FROM reminders WHERE account_id = ",
        "occasion_id",
    ),
    (
        "stock_alerts",
        "SELECT claimable_id AS id, asked_at, IF(is_queued, 'sent', 'waiting') AS state \
         FROM stock_alerts WHERE account_id = ",
        "claimable_id",
    ),
    (
        "unsent_mail",
        "SELECT u.id, recipient, cause, reply, created_at FROM unsent_messages u JOIN \
         (SELECT id AS account_id, CAST(CONCAT('account:', id) AS BINARY) AS holder FROM accounts \
         UNION ALL SELECT account_id, CONCAT('email:', email) FROM verified_emails \
         UNION ALL SELECT account_id, CONCAT('phone:', phone) FROM verified_phones) AS own \
         ON holder = recipient WHERE account_id = ",
        "u.id",
    ),
    (
        "test_messages",
        "SELECT m.id, s.name AS shop, channel, recipient, subject, body, m.created_at FROM test_messages m JOIN \
         (SELECT id AS account_id, CAST(CONCAT('account:', id) AS BINARY) AS holder FROM accounts \
         UNION ALL SELECT account_id, CONCAT('email:', email) FROM verified_emails \
         UNION ALL SELECT account_id, CONCAT('phone:', phone) FROM verified_phones) AS own \
         ON holder = recipient JOIN shops s ON s.id = m.shop_id WHERE account_id = ",
        "m.id",
    ),
    (
        "sign_in_codes",
        "SELECT c.id, recipient, created_at, used_at, wrong_tries FROM \
         (SELECT account_id, CONCAT('email:', email) AS holder FROM verified_emails \
         UNION ALL SELECT account_id, CONCAT('phone:', phone) FROM verified_phones) AS own \
         JOIN login_codes c ON recipient = holder WHERE account_id = ",
        "c.id",
    ),
    (
        "second_factor",
        "SELECT account_id AS id, added_at, codes_made_at AS recovery_codes_made_at, wrong_tries \
         FROM second_factors WHERE account_id = ",
        "account_id",
    ),
    (
        "stopped_texts",
        "SELECT CAST(SUBSTRING(phone, 2) AS UNSIGNED) AS id, phone, s.created_at AS stopped_at \
         FROM text_stops s JOIN verified_phones USING (phone) WHERE account_id = ",
        "CAST(SUBSTRING(phone, 2) AS UNSIGNED)",
    ),
    (
        "member_lists",
        "SELECT l.id, s.name AS shop, l.name FROM accounts a JOIN member_lists l JOIN shops s ON s.id = l.shop_id WHERE (\
         EXISTS (SELECT 1 FROM verified_emails v STRAIGHT_JOIN members m ON m.holder = CONCAT('email:', v.email) \
         WHERE v.account_id = a.id AND m.generation = l.generation) OR \
         EXISTS (SELECT 1 FROM verified_emails v STRAIGHT_JOIN member_aliases m ON m.alias = CONCAT('email:', v.email) \
         WHERE v.account_id = a.id AND m.generation = l.generation) OR \
         EXISTS (SELECT 1 FROM verified_phones v STRAIGHT_JOIN members m ON m.holder = CONCAT('phone:', v.phone) \
         WHERE v.account_id = a.id AND m.generation = l.generation) OR \
         EXISTS (SELECT 1 FROM verified_phones v STRAIGHT_JOIN member_aliases m ON m.alias = CONCAT('phone:', v.phone) \
         WHERE v.account_id = a.id AND m.generation = l.generation)) AND a.id = ",
        "l.id",
    ),
    (
        "staff_of",
        "SELECT id, name AS shop, role FROM staff JOIN shops ON id = shop_id WHERE account_id = ",
        "id",
    ),
    (
        "staff_branches",
        "SELECT b.id, s.name AS shop, b.name AS branch FROM staff JOIN shops s ON s.id = staff.shop_id \
         JOIN branches b ON b.shop_id = s.id AND (b.id = branch_id OR FIND_IN_SET(b.id, branch_ids)) WHERE account_id = ",
        "b.id",
    ),
];

/// Completes one of the queries of [`LISTS`] for an account.
pub(super) fn for_account(query: &'static str, id: AccountId) -> Sql {
    let select = match query.split_once("{wallet}") {
        Some((head, tail)) => Sql::new(head).part(&coupons::in_wallets(&[id])).then(tail),
        None => Sql::new(query),
    };
    select.value(id.0)
}
