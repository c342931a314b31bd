-- The member list that it reads in place of a file. Its `file_id` then names no stored file.
ALTER TABLE distributions ADD COLUMN member_list_id BIGINT UNSIGNED;
