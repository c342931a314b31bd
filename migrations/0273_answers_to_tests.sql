-- The start of the body that the receiver answered with. Only a test has one.
ALTER TABLE webhook_deliveries ADD COLUMN answer VARCHAR(1000);
