-- Finds members by what is in their `aliases`. Several may share one.
CREATE TABLE IF NOT EXISTS member_aliases (
    generation BIGINT UNSIGNED NOT NULL,
    alias      VARBINARY(300)  NOT NULL,
    holder     VARBINARY(600)  NOT NULL,
    PRIMARY KEY (generation, alias, holder)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
