-- Texts go to the shops' countries, unless the operator lists others.
ALTER TABLE shops ADD KEY by_country (is_suspended, country);
