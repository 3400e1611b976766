-- Whether a decision was allowed to teach, which no older one was, and its lesson as JSON.
ALTER TABLE decisions ADD COLUMN teaches INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decisions ADD COLUMN lesson TEXT;
CREATE INDEX decisions_by_lesson ON decisions (json_extract(lesson, '$.parties'))
    WHERE lesson IS NOT NULL;
-- The fields that a model gave and the page does not print, with blanks between.
ALTER TABLE decisions ADD COLUMN unprinted TEXT NOT NULL DEFAULT '';
CREATE INDEX decisions_unprinted ON decisions (number) WHERE unprinted != '';
-- The few decisions in which someone typed a party's name.
CREATE INDEX decisions_naming ON decisions (number) WHERE instr(choices, '_name"');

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
