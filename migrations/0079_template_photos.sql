-- Copies of a template share its file.
ALTER TABLE templates ADD COLUMN photo_id BIGINT UNSIGNED;
