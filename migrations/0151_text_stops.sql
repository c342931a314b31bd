-- The numbers that have replied STOP. They get no texts but the sign-in codes that they ask for.
CREATE TABLE IF NOT EXISTS text_stops (
    phone      VARBINARY(16) NOT NULL PRIMARY KEY,
    created_at DATETIME(3)   NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
