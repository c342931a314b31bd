-- Which coupon got each own code. Its key is the last guard against giving one twice.
CREATE TABLE IF NOT EXISTS own_code_issues (
    template_id BIGINT UNSIGNED NOT NULL,
    number      INT UNSIGNED    NOT NULL,
    coupon_id   BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (template_id, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
