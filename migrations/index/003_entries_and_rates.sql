-- What entries with no file, other currencies and clients' profiles need.

-- The parties as they were read, by which a lesson finds its documents. Null if it has no layout.
ALTER TABLE documents ADD COLUMN parties TEXT;
CREATE INDEX documents_by_parties ON documents (parties) WHERE parties IS NOT NULL;
-- The same for documents that one decision would settle. Null for all others.
ALTER TABLE documents ADD COLUMN queue_group TEXT;
CREATE INDEX documents_by_group ON documents (queue_group, stake, path, ordinal, review)
    WHERE queue_group IS NOT NULL;

-- 1 if its invoice is not in euros, so that new exchange rates may change it. Null for all others.
ALTER TABLE entries ADD COLUMN foreign_currency INTEGER;
CREATE INDEX entries_foreign ON entries (path) WHERE foreign_currency IS NOT NULL;

-- The taxpayers that have entries with no file, and the folders for which those were made.
CREATE TABLE entered_for (
    taxpayer TEXT,
    folder BLOB,  -- empty for an entry that was made for no folder
    PRIMARY KEY (taxpayer, folder)
) STRICT, WITHOUT ROWID;

-- Older entries lack fields. Before any answer, every file's rows are derived again from its
-- stored readings.
INSERT OR REPLACE INTO meta (name, value)
    SELECT 'derive_again', '00' WHERE EXISTS (SELECT 1 FROM files);

-- For what a client has not sent: each supplier's days, and the few entries that are left out.
CREATE INDEX entries_bought ON entries (taxpayer, counterparty, day, code, key) WHERE side != 'issued';
CREATE INDEX entries_left_out ON entries (taxpayer, code, day) WHERE code != '' AND day != '';
