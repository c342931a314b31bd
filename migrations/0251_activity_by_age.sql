ALTER TABLE activity ADD KEY by_age (happened_at);
