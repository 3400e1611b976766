-- What a decision teaches, as JSON. Older decisions teach nothing.
ALTER TABLE decisions ADD COLUMN lesson TEXT;
-- The fields that a model gave and the page does not print, with blanks between.
ALTER TABLE decisions ADD COLUMN unprinted TEXT NOT NULL DEFAULT '';

-- What a decision with the reach 'fact' states.
CREATE TABLE facts (
    decision INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    taxpayer TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,  -- JSON
    shown TEXT NOT NULL   -- JSON
) STRICT;
CREATE INDEX facts_by_name ON facts (kind, taxpayer, name);

CREATE TRIGGER facts_no_update BEFORE UPDATE ON facts
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER facts_no_delete BEFORE DELETE ON facts
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
