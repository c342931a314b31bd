CREATE TABLE IF NOT EXISTS member_uploads (
    id          BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    shop_id     BIGINT UNSIGNED NOT NULL,
    list_id     BIGINT UNSIGNED NOT NULL,
    file_id     BIGINT UNSIGNED NOT NULL,
    file_name   VARCHAR(255)    NOT NULL,
    -- The shop's country at the upload, so that every reading of the file gives the same numbers.
    country     VARCHAR(2)      NOT NULL,
    replaces    BOOLEAN         NOT NULL,
    state       VARCHAR(16)     NOT NULL,
    -- JSON: the sheet and column that were picked, what was found, and why the file was refused.
    choice      TEXT            NOT NULL,
    survey      MEDIUMTEXT      NOT NULL,
    unreadable  TEXT            NOT NULL,
    -- Names its rows in `member_upload_rows`.
    reading_id  BIGINT UNSIGNED NOT NULL,
    is_read     BOOLEAN         NOT NULL,
    row_count   INT UNSIGNED    NOT NULL,
    invalid     INT UNSIGNED    NOT NULL,
    duplicates  INT UNSIGNED    NOT NULL,
    -- The generation that it is filling, until that becomes the list's. NULL if it adds to the list's own.
    staged      BIGINT UNSIGNED,
    loaded      INT UNSIGNED    NOT NULL,
    added       INT UNSIGNED    NOT NULL,
    -- The reading or loading that is under way has dealt with every row up to this number.
    done_to_row INT UNSIGNED    NOT NULL,
    -- Its place among the list's uploads, and the last change in `member_changes` that it has no need of.
    turn        BIGINT UNSIGNED NOT NULL,
    replayed_to BIGINT UNSIGNED NOT NULL,
    created_at  DATETIME(3)     NOT NULL,
    KEY by_list (list_id, id),
    KEY by_state (list_id, state),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
