-- Changes whenever one of a shop's automatic offers does, so that a checkout can tell whether its copy
-- of them is current. Written under the shop's checkout lock.
CREATE TABLE IF NOT EXISTS automatic_revisions (
    shop_id  BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- Random, so that no value comes back after a restore.
    revision BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
