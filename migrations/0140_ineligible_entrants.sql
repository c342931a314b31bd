-- True if the entrant was passed over because they could no longer take part.
ALTER TABLE awards ADD COLUMN is_ineligible BOOLEAN NOT NULL DEFAULT FALSE;
