-- index.db is a cache of the folders and of decisions.db, and may be deleted at any time.
-- Paths are bytes, since a file's name need not be UTF-8. Money is in cents.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Roots that were swept, and the mount points and unlistable folders inside them.
CREATE TABLE folders (
    path BLOB PRIMARY KEY,
    root INTEGER NOT NULL,
    identity TEXT NOT NULL,  -- device and inode when last seen online
    offline TEXT NOT NULL,   -- the cause; empty while online
    checked_at REAL NOT NULL,
    swept_at REAL
) STRICT, WITHOUT ROWID;

-- Folders that a process is watching, and whether it can count on their file events.
CREATE TABLE watchers (
    owner TEXT,
    folder BLOB,
    by_events INTEGER NOT NULL,
    PRIMARY KEY (owner, folder)
) STRICT, WITHOUT ROWID;

CREATE TABLE files (
    path BLOB PRIMARY KEY,
    folder BLOB NOT NULL,
    stamp TEXT NOT NULL,  -- size and times when last noticed
    modified REAL NOT NULL,
    due REAL,             -- when it may be read; null once it has been
    content TEXT,
    read_stamp TEXT NOT NULL DEFAULT '',
    tally TEXT NOT NULL DEFAULT ''  -- the counts that it adds to
) STRICT, WITHOUT ROWID;
CREATE INDEX files_by_folder ON files (folder, stamp);
CREATE INDEX files_by_content ON files (content);
CREATE INDEX files_pending ON files (modified, due) WHERE due IS NOT NULL;

CREATE TABLE contents (
    id TEXT PRIMARY KEY,  -- SHA-256 and format
    rules TEXT NOT NULL,
    ocr TEXT NOT NULL,    -- wanted, done, failed, or empty
    orphaned_at REAL,
    readings BLOB NOT NULL,
    members BLOB NOT NULL
) STRICT;
CREATE INDEX contents_for_ocr ON contents (id) WHERE ocr = 'wanted';
CREATE INDEX contents_orphaned ON contents (orphaned_at) WHERE orphaned_at IS NOT NULL;

CREATE TABLE claims (content TEXT PRIMARY KEY, owner TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- One row for each copy of each document, with decisions applied.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    ordinal INTEGER NOT NULL,
    document TEXT NOT NULL,
    key_as_read TEXT NOT NULL,
    key TEXT NOT NULL,
    figures TEXT NOT NULL,
    status TEXT NOT NULL,
    review TEXT NOT NULL,  -- why a person should look; empty if nobody need
    stake INTEGER NOT NULL,
    issuer TEXT,
    recipient TEXT,
    row TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX documents_by_path ON documents (path, ordinal);
CREATE INDEX documents_by_id ON documents (document);
CREATE INDEX documents_by_key ON documents (key);
CREATE INDEX documents_rekeyed ON documents (key_as_read) WHERE key_as_read != key;
CREATE INDEX documents_by_status ON documents (status, path, ordinal) WHERE status != 'ok';
CREATE INDEX documents_to_review ON documents (stake DESC, path, ordinal, review) WHERE review != '';

-- Shares its rowids with documents.
CREATE VIRTUAL TABLE search USING fts5(
    text, names, tags, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0
);

-- Clustered by taxpayer and day, so that a quarter is one short scan.
CREATE TABLE entries (
    taxpayer TEXT NOT NULL,
    day TEXT NOT NULL,
    path BLOB NOT NULL,
    ordinal INTEGER NOT NULL,
    side TEXT NOT NULL,
    key TEXT NOT NULL,
    code TEXT NOT NULL,
    counterparty TEXT NOT NULL,
    number TEXT,
    refers TEXT,
    withheld_on TEXT,
    entry TEXT NOT NULL,
    PRIMARY KEY (taxpayer, day, path, ordinal, side)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_by_path ON entries (path);
CREATE INDEX entries_by_key ON entries (taxpayer, key);
CREATE INDEX entries_referring ON entries (taxpayer, refers, key) WHERE refers IS NOT NULL;
CREATE INDEX entries_withheld ON entries (taxpayer, withheld_on) WHERE withheld_on IS NOT NULL;

-- Counts, never money: for each folder, what lies in it and what lies in or below it.
CREATE TABLE tally (
    folder BLOB,
    key TEXT,
    here INTEGER NOT NULL,
    below INTEGER NOT NULL,
    PRIMARY KEY (folder, key)
) STRICT, WITHOUT ROWID;
