-- The references under which shops have grabbed for their customers, each hashed into a ticket id.
CREATE TABLE IF NOT EXISTS claim_refs (
    ticket    BINARY(16)      NOT NULL PRIMARY KEY,
    coupon_id BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
