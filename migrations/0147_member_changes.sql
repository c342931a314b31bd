-- The members who were added or removed singly while their list had an unfinished upload, which repeats them.
CREATE TABLE IF NOT EXISTS member_changes (
    list_id  BIGINT UNSIGNED NOT NULL,
    turn     BIGINT UNSIGNED NOT NULL,
    holder   VARBINARY(600)  NOT NULL,
    is_added BOOLEAN         NOT NULL,
    PRIMARY KEY (list_id, turn)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
