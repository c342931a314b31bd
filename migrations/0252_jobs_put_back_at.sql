-- When a worker last gave it back. For a dead job, that is when it died.
ALTER TABLE jobs ADD COLUMN put_back_at DATETIME(3);
