-- Reminders that were queued before this table existed are taken to have named today's opening.
INSERT IGNORE INTO reminder_openings (campaign_id, opens_at)
SELECT id, opens_at FROM templates
WHERE opens_at IS NOT NULL AND id IN (SELECT occasion_id FROM reminders WHERE queued_at IS NOT NULL);
