-- The addresses and numbers that an account has given up. What its wallet has of theirs is still its own.
CREATE TABLE IF NOT EXISTS released_contacts (
    account_id BIGINT UNSIGNED NOT NULL,
    -- Such as email:ana@example.com.
    holder     VARBINARY(600)  NOT NULL,
    PRIMARY KEY (account_id, holder)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
