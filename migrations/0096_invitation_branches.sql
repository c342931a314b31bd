-- As in `staff`.
ALTER TABLE invitations ADD COLUMN branch_ids TEXT;
