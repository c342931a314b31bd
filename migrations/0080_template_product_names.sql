-- JSON: the names of the products that its first SKUs stood for when it was last saved.
ALTER TABLE templates ADD COLUMN product_names TEXT;
