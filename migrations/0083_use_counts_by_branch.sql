-- It holds the sums too, so that a branch's days lie together however many branches there are.
ALTER TABLE use_counts ADD KEY by_branch (shop_id, branch_id, day, template_id, source, redeemed, discount, sales);
