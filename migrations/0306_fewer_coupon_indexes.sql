-- Every claim paid for these. A code now leads to its id, and a ticket is found among its holder's coupons.
ALTER TABLE coupons DROP KEY by_code, DROP KEY by_ticket, DROP KEY by_wallet;
