-- Names that differ in their accents are different names. Dibs itself compares them for case.
ALTER TABLE branches MODIFY name VARCHAR(100) COLLATE utf8mb4_bin NOT NULL;
