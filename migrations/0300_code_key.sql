-- The first key under which a coupon's id becomes its code. It is stored as it is, so that codes
-- outlast a lost secret. `dibs rotate-secret` adds another, under the next number.
INSERT IGNORE INTO settings (name, value) VALUES ('code_key:000001', HEX(RANDOM_BYTES(32)));
