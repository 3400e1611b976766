-- What entries with no file, other currencies and clients' profiles need.

-- Older entries lack fields. Before any answer, every file's rows are derived again from its
-- stored readings.
INSERT OR REPLACE INTO meta (name, value)
    SELECT 'derive_again', '00' WHERE EXISTS (SELECT 1 FROM files);
