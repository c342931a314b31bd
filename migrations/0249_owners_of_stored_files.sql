-- The lists, products' pictures and logos of release 1 count towards their shops' quotas too.
UPDATE files
JOIN (
    SELECT file_id, shop_id, 'uploads' AS used_for FROM distributions WHERE file_id IS NOT NULL
    UNION ALL SELECT picture_id, shop_id, 'pictures' FROM products WHERE picture_id IS NOT NULL
    UNION ALL SELECT logo_id, id, 'pictures' FROM shops WHERE logo_id IS NOT NULL
) AS owned ON owned.file_id = files.id
SET owner_id = owned.shop_id, purpose = owned.used_for, is_released = loose_since IS NOT NULL;
