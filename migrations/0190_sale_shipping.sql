-- Both are NULL for a sale whose orders are picked up. `ships_to` holds country codes with commas between them.
ALTER TABLE flash_sales
    ADD COLUMN shipping_fee BIGINT,
    ADD COLUMN ships_to     VARCHAR(1000);
