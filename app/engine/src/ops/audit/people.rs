//! The audit's checks on limits that span several holders: an account with its guests, and a mailbox.
//!
//! Linking revokes no coupon or order, so such a group may be past a limit. It is a breach only if
//! the group won again once it was linked. A batch that began before a link may commit a little
//! after it, so a win in the minute after a link is not judged.

/// Selects each group's holders, with the time since which they have been in it.
macro_rules! groups {
    () => {
        "(SELECT CAST(CONCAT('account ', account_id, ' with its guests') AS BINARY) AS person, \
                 CAST(CONCAT('account:', guest_id) AS BINARY) AS member_holder, joined_at AS since FROM joined_guests \
          UNION ALL SELECT CAST(CONCAT('account ', account_id, ' with its guests') AS BINARY), \
                 CAST(CONCAT('account:', account_id) AS BINARY), MIN(joined_at) FROM joined_guests GROUP BY account_id \
          UNION ALL SELECT CAST(CONCAT('mailbox ', HEX(mailbox_hash)) AS BINARY), holder, shared_at \
                 FROM shared_mailboxes) AS g"
    };
}

/// Joins the groups to their unpaid and paid orders.
macro_rules! orders {
    () => {
        concat!(
            groups!(),
            " STRAIGHT_JOIN orders o FORCE INDEX (by_buyer) \
             ON o.account_id = CAST(IF(g.member_holder LIKE 'account:%', SUBSTRING(g.member_holder, 9), NULL) AS UNSIGNED) \
             WHERE o.state IN ('unpaid', 'paid')"
        )
    };
}

pub const CHECKS: &[&str] = &[
    // A limit may have been lowered since, to no less than what one holder has.
    concat!(
        "SELECT CONCAT('template ', t.id, ': ', person, ' grabbed ', grabbed, ', over the limit of ', per_person) \
         FROM (SELECT template_id, person, COUNT(*) AS grabbed, MAX(issued_at) AS latest FROM ",
        groups!(),
        " STRAIGHT_JOIN coupons c FORCE INDEX (by_holder) ON c.holder = g.member_holder \
         WHERE c.state <> 'revoked' AND ticket IS NOT NULL GROUP BY template_id, person \
         HAVING MAX(issued_at) > MAX(since) + INTERVAL 1 MINUTE) AS wins \
         JOIN templates t ON t.id = wins.template_id WHERE grabbed > per_person AND NOT EXISTS \
         (SELECT 1 FROM activity a WHERE a.shop_id = t.shop_id AND a.template_id = t.id \
          AND a.happened_at >= latest AND a.event LIKE '%per_person%') LIMIT ?"
    ),
    concat!(
        "SELECT CONCAT('offer ', offer_id, ': ', person, ' ordered ', units, ', over the limit of ', per_person) \
         FROM (SELECT offer_id, person, SUM(quantity) AS units FROM ",
        orders!(),
        " GROUP BY offer_id, person HAVING MAX(o.created_at) > MAX(since) + INTERVAL 1 MINUTE) AS wins \
         JOIN offers ON offers.id = offer_id WHERE units > per_person LIMIT ?"
    ),
    concat!(
        "SELECT CONCAT('sale ', sale_id, ': ', person, ' ordered ', units, ', over the limit of ', per_person) \
         FROM (SELECT sale_id, person, SUM(quantity) AS units FROM ",
        orders!(),
        " GROUP BY sale_id, person HAVING MAX(o.created_at) > MAX(since) + INTERVAL 1 MINUTE) AS wins \
         JOIN flash_sales s ON s.id = sale_id WHERE units > per_person LIMIT ?"
    ),
    "SELECT CONCAT('account ', id, ': has a guest, a shared mailbox or another name that claims would miss') FROM \
     (SELECT guest_id AS id FROM joined_guests UNION SELECT account_id FROM joined_guests \
      UNION SELECT account_id FROM released_contacts UNION SELECT account_id FROM shop_customers \
      UNION SELECT CAST(SUBSTRING(holder, 9) AS UNSIGNED) FROM shared_mailboxes WHERE holder LIKE 'account:%') AS named \
     LEFT JOIN linked_accounts ON account_id = id WHERE account_id IS NULL LIMIT ?",
    "SELECT CONCAT('guest ', guest_id, ': has joined an account, but is not a retired guest') FROM joined_guests \
     LEFT JOIN accounts ON id = guest_id AND kind = 'guest' AND is_disabled WHERE id IS NULL LIMIT ?",
];
