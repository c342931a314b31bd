-- The mail server and the provider of texts that the operator has set on their page. Each channel's
-- settings are sealed as a whole under the installation's secret.
CREATE TABLE IF NOT EXISTS provider_settings (
    channel VARCHAR(16)   NOT NULL PRIMARY KEY,
    sealed  VARCHAR(2000) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
