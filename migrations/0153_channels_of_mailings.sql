-- The ways by which a mailing's messages go, so that only a pause of one of those is reported for it.
ALTER TABLE mailings
    ADD COLUMN has_mail BOOLEAN NOT NULL DEFAULT TRUE,
    ADD COLUMN has_texts BOOLEAN NOT NULL DEFAULT FALSE;
