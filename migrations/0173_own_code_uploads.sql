CREATE TABLE IF NOT EXISTS own_code_uploads (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id     BIGINT UNSIGNED NOT NULL,
    template_id BIGINT UNSIGNED NOT NULL,
    file_id     BIGINT UNSIGNED NOT NULL,
    file_name   VARCHAR(255)    NOT NULL,
    -- Whether the file lists codes that were used, and not ones to add.
    marks_used  BOOLEAN         NOT NULL,
    state       VARCHAR(16)     NOT NULL,
    -- JSON: why the file was refused.
    unreadable  TEXT            NOT NULL,
    row_count   INT UNSIGNED    NOT NULL,
    -- The codes that were added to the stock, the coupons that were marked, and the codes that left the stock.
    added       INT UNSIGNED    NOT NULL,
    marked      INT UNSIGNED    NOT NULL,
    withdrawn   INT UNSIGNED    NOT NULL,
    failed      INT UNSIGNED    NOT NULL,
    -- Every row up to this number has been dealt with.
    done_to_row INT UNSIGNED    NOT NULL,
    created_at  DATETIME(3)     NOT NULL,
    KEY by_shop (shop_id, added),
    KEY by_template (template_id, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
