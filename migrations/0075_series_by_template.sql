ALTER TABLE series ADD KEY by_template (template_id);
