-- Finds the lists that count towards a shop's quota without reading all that it has ever sent.
ALTER TABLE distributions ADD KEY still_kept (shop_id, is_erased, file_id);
