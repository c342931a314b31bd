-- The hot row of a template, a product or an offer. No foreign key points at it, so nothing else takes its lock.
CREATE TABLE IF NOT EXISTS stock (
    -- The id of the thing in stock.
    id     BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    total  INT UNSIGNED    NOT NULL,
    issued INT UNSIGNED    NOT NULL,
    -- Only ever grows: a product's movements, or the coupons that a template has ever issued.
    movements BIGINT UNSIGNED NOT NULL DEFAULT 0,
    -- Whether any went to an email address. Until then, claims need not look for those.
    is_addressed BOOLEAN   NOT NULL DEFAULT FALSE,
    CONSTRAINT never_oversold CHECK (issued <= total)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
