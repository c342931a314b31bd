-- Each size of a product is a row of its own. They all have the same name, price, description and pictures.
ALTER TABLE products
    ADD COLUMN description      VARCHAR(2000)  NOT NULL DEFAULT '',
    -- The pictures after `picture_id`, with commas between them.
    ADD COLUMN more_picture_ids VARBINARY(255) NOT NULL DEFAULT '',
    -- The id of the product's first size, whose row is the lock for them all.
    ADD COLUMN group_id         BIGINT UNSIGNED,
    ADD COLUMN size_label       VARCHAR(30),
    ADD KEY by_group (group_id, id);
