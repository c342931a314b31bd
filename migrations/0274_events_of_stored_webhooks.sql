-- Release 1 did not tell receivers to expect new types, so one that took all keeps to those it had.
UPDATE webhooks
SET events = CONCAT(
    '["coupon.issued","coupon.expired","coupon.revoked","redemption.confirmed","redemption.refunded",',
    '"distribution.finished","order.created","order.paid","order.cancelled","order.expired","order.refunded"]')
WHERE events = '[]';
