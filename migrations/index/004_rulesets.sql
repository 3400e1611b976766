-- What `reindex` needs to do no more than a change of rules calls for.
CREATE INDEX contents_by_rules ON contents (rules);
-- Which wordings a content's text may hold. Apart from `contents`, so that one scan sees them all.
CREATE TABLE sketches (content INTEGER PRIMARY KEY, bits BLOB NOT NULL) STRICT;
-- What each version of the rules consisted of, and the later version under which all its contents
-- read the same.
CREATE TABLE rulesets (
    version TEXT PRIMARY KEY,
    saves INTEGER NOT NULL DEFAULT 0,  -- how often a content was stored under it
    holds_under TEXT,
    reading TEXT NOT NULL,             -- digests of the code
    books TEXT NOT NULL,
    wordings BLOB NOT NULL
) STRICT;
