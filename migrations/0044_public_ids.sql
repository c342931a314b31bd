-- Every id that can appear in a public address, in the order that they were committed.
CREATE TABLE IF NOT EXISTS public_ids (
    number BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    id     BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB;
