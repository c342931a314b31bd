-- A node gives a slug to each shop that has none when it starts, since SQL cannot spell a name in ASCII.
-- `former_zones` is a JSON list of [until, zone id], or NULL if the zone was never changed.
ALTER TABLE shops
    ADD COLUMN slug VARCHAR(40) NOT NULL DEFAULT '',
    ADD COLUMN is_listed BOOLEAN NOT NULL DEFAULT TRUE,
    ADD COLUMN former_zones VARCHAR(4000);
