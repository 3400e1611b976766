-- A smaller index: one copy of the text, and fewer of each path.

PRAGMA secure_delete = ON;  -- what is dropped here holds every document's text

-- It keeps only its index, so a row is removed by giving the very values that were inserted.
-- Shares its rowids with documents.
DROP TABLE search;
CREATE VIRTUAL TABLE search USING fts5(
    text, names, tags, folders,
    content = '', tokenize = 'unicode61 remove_diacritics 2', columnsize = 0
);

-- The words of a content's pages and their boxes, by its rowid, if `members` lacks them.
-- They are apart since a page of the database is filled only with whole rows.
CREATE TABLE words (content INTEGER PRIMARY KEY, text BLOB NOT NULL) STRICT;
CREATE TABLE boxes (content INTEGER PRIMARY KEY, boxes BLOB NOT NULL) STRICT;
-- The text of each document that is not simply all the words of its content: as it is, or packed.
CREATE TABLE texts (document INTEGER PRIMARY KEY, text ANY NOT NULL) STRICT;

ALTER TABLE files RENAME TO files_with_folders;
CREATE TABLE files (
    path BLOB PRIMARY KEY,
    folder_length INTEGER NOT NULL,  -- how much of the path is its folder
    stamp TEXT NOT NULL,  -- size and times when last noticed
    modified REAL NOT NULL,
    due REAL,             -- when it may be read; null once it has been
    content TEXT,
    read_stamp TEXT DEFAULT '',     -- when it was last read; null if that is `stamp`
    tally TEXT NOT NULL DEFAULT ''  -- the counts that it adds to
) STRICT, WITHOUT ROWID;
INSERT INTO files
    SELECT path, length(folder), stamp, modified, due, content, nullif(read_stamp, stamp), tally
    FROM files_with_folders;
DROP TABLE files_with_folders;
CREATE INDEX files_by_folder ON files (folder_length, path, stamp);
CREATE INDEX files_by_content ON files (content);
CREATE INDEX files_pending ON files (modified, due) WHERE due IS NOT NULL;
CREATE INDEX files_too_large ON files (path) WHERE instr(content, ':too_large:');

-- The folders that have a count.
CREATE TABLE tally_folders (path BLOB PRIMARY KEY, id INTEGER NOT NULL UNIQUE) STRICT, WITHOUT ROWID;
INSERT INTO tally_folders (path, id) SELECT folder, row_number() OVER () FROM tally GROUP BY folder;
ALTER TABLE tally RENAME TO tally_by_path;
CREATE TABLE tally (
    folder INTEGER,
    key TEXT,
    here INTEGER NOT NULL,
    below INTEGER NOT NULL,
    PRIMARY KEY (folder, key)
) STRICT, WITHOUT ROWID;
INSERT INTO tally (folder, key, here, below)
    SELECT id, key, here, below FROM tally_by_path JOIN tally_folders ON path = folder;
DROP TABLE tally_by_path;

-- Before any answer, every file's rows are derived again from its stored readings.
DELETE FROM documents;
DELETE FROM entries;
INSERT OR REPLACE INTO meta (name, value)
    SELECT 'derive_again', '00' WHERE EXISTS (SELECT 1 FROM files);
