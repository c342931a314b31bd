-- The mail and texts that test shops have shown to their staff in place of sending them.
CREATE TABLE IF NOT EXISTS test_messages (
    id         BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    shop_id    BIGINT UNSIGNED NOT NULL,
    channel    VARBINARY(8)    NOT NULL,
    -- A holder: the address or number if the shop gave it, and otherwise the account.
    recipient  VARBINARY(300)  NOT NULL,
    -- A text has no subject and no HTML.
    subject    TEXT,
    body       MEDIUMTEXT      NOT NULL,
    html       MEDIUMTEXT,
    created_at DATETIME(3)     NOT NULL,
    KEY by_shop (shop_id, id),
    KEY by_recipient (recipient),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
