ALTER TABLE templates
    -- JSON, for the kinds that `amount` and `basis_points` cannot hold.
    ADD COLUMN discount      MEDIUMTEXT,
    -- JSON: tags, exceptions and the like. NULL if there are none.
    ADD COLUMN conditions    MEDIUMTEXT,
    -- The most that its discounts may add up to.
    ADD COLUMN budget        BIGINT,
    ADD COLUMN has_own_codes BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN own_code_link TEXT;
