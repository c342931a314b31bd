-- Holds all that the list of offers filters by, so that a filter with few matches reads no rows in vain.
ALTER TABLE templates
    ADD KEY as_offers (shop_id, id, state, audience, allocation, opens_at, closes_at, valid_until, name, public_code);
