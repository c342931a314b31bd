-- Lists one branch's redemptions without reading the whole chain's.
ALTER TABLE redemptions ADD KEY newest_at_branch (shop_id, branch_id, id);
