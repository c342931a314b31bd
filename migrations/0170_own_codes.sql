-- The codes that a shop's own web store or till made. A row is never deleted, so no code is taken twice.
CREATE TABLE IF NOT EXISTS own_codes (
    shop_id     BIGINT UNSIGNED NOT NULL,
    -- The code without its case, spaces and dashes, by which a typed one is found.
    code_key    VARBINARY(255)  NOT NULL,
    code        VARBINARY(255)  NOT NULL,
    template_id BIGINT UNSIGNED NOT NULL,
    -- From 1, with no gaps: a template's nth coupon gets code n. NULL if it was used before its turn.
    number      INT UNSIGNED,
    PRIMARY KEY (shop_id, code_key, code),
    UNIQUE KEY by_number (template_id, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
