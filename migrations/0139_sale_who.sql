-- `member_list_id` is set exactly if `who` is members.
ALTER TABLE flash_sales
    ADD COLUMN who VARCHAR(16) NOT NULL DEFAULT 'account',
    ADD COLUMN member_list_id BIGINT UNSIGNED;
