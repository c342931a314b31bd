-- A draw that is over already can be checked for the full time from now.
UPDATE draws SET saved_at = UTC_TIMESTAMP(3) WHERE saved_at IS NULL;
