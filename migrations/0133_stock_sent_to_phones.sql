-- A phone number can be an account's, so a coupon that went to one counts as addressed.
UPDATE (SELECT DISTINCT template_id FROM coupons WHERE holder LIKE 'phone:%') AS sent
    STRAIGHT_JOIN stock ON stock.id = template_id
SET is_addressed = TRUE;
