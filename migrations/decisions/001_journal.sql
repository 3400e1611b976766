-- decisions.db is never rebuilt, and rows are only ever added: an undo is a row of its own.

-- The order in which things happened. The index remembers the last event that it has applied.
CREATE TABLE events (
    sequence INTEGER PRIMARY KEY,
    token TEXT NOT NULL,  -- random, so that a journal restored from a backup is noticed
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    kind TEXT NOT NULL,   -- decision, undo, client, close or reopen
    subject INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX events_by_subject ON events (kind, subject);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    why TEXT NOT NULL,
    reach TEXT NOT NULL,
    choices TEXT NOT NULL,  -- JSON
    path BLOB NOT NULL,
    part TEXT,
    document TEXT NOT NULL,
    key TEXT NOT NULL,
    figures TEXT NOT NULL,
    key_after TEXT NOT NULL,
    figures_after TEXT NOT NULL,
    recipient TEXT NOT NULL,
    supplier TEXT NOT NULL,
    taxpayer TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_by_document ON decisions (document);
CREATE INDEX decisions_by_key ON decisions (key);
CREATE INDEX decisions_by_key_after ON decisions (key_after);
CREATE INDEX decisions_by_default ON decisions (taxpayer) WHERE reach != 'document';

-- The last row of a tax id is the one in force.
CREATE TABLE clients (
    number INTEGER PRIMARY KEY,
    tax_id TEXT NOT NULL,
    name TEXT NOT NULL,
    activity TEXT,
    folders BLOB NOT NULL,  -- with a zero byte between paths
    removed INTEGER NOT NULL
) STRICT;

CREATE TABLE closings (
    number INTEGER PRIMARY KEY,
    taxpayer TEXT NOT NULL,
    quarter TEXT NOT NULL,
    folders BLOB NOT NULL,
    entries TEXT NOT NULL  -- JSON: the names of the fields, and a row for each entry counted
) STRICT;
CREATE INDEX closings_by_taxpayer ON closings (taxpayer, quarter, folders);

-- The invoice keys and documents that a closed quarter counted (with a day) or left out.
CREATE TABLE closed_keys (
    taxpayer TEXT,
    key TEXT,
    closing INTEGER,
    day TEXT,
    PRIMARY KEY (taxpayer, key, closing)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER events_no_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER decisions_no_update BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER decisions_no_delete BEFORE DELETE ON decisions
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER clients_no_update BEFORE UPDATE ON clients
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER clients_no_delete BEFORE DELETE ON clients
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closings_no_update BEFORE UPDATE ON closings
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closings_no_delete BEFORE DELETE ON closings
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closed_keys_no_update BEFORE UPDATE ON closed_keys
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closed_keys_no_delete BEFORE DELETE ON closed_keys
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
