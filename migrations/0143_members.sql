-- One row a person. It has no other index, so that loading a list costs one insert a member.
CREATE TABLE IF NOT EXISTS members (
    generation    BIGINT UNSIGNED NOT NULL,
    -- The person's customer id, else address, else phone number, written as a coupon's holder is.
    holder        VARBINARY(600)  NOT NULL,
    -- The others of those, one a line.
    aliases       VARBINARY(300)  NOT NULL,
    refuses_mail  BOOLEAN         NOT NULL,
    refuses_texts BOOLEAN         NOT NULL,
    PRIMARY KEY (generation, holder)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
