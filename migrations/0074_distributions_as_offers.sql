-- Holds all that the list of offers filters by.
ALTER TABLE distributions ADD KEY as_offers (shop_id, id, state, send_at, file_id, template_id, file_name);
