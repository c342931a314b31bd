-- It is true while the account has a row in `second_factors`, so that a sign-in need not look there.
ALTER TABLE accounts ADD COLUMN has_second_factor BOOLEAN NOT NULL DEFAULT FALSE;
