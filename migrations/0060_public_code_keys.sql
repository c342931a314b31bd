-- A public code is found by its key, which several spellings share. `live_code` is the key too, but
-- codes that were live before there were keys keep their spelling there, so that two may share a key.
ALTER TABLE templates
    ADD COLUMN code_key VARBINARY(128),
    ADD KEY by_code_key (shop_id, code_key),
    DROP KEY by_public_code;
