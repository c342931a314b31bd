-- The network that each recent entry came from.
CREATE TABLE IF NOT EXISTS entry_networks (
    entry_id   BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    -- A keyed hash of the IP address and the raffle's id, so that it matches in no other raffle.
    network    BIGINT UNSIGNED NOT NULL,
    created_at DATETIME(3)     NOT NULL,
    KEY by_network (network, entry_id),
    KEY by_age (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
