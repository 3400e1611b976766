-- What readiness and the count of every file need.

-- For an entry with no date, the periods that its name and age allow. For a paper that is no
-- invoice, its date, or empty. Null for all others.
ALTER TABLE entries ADD COLUMN span TEXT;
CREATE INDEX entries_undated ON entries (taxpayer, code, span, counterparty)
    WHERE span IS NOT NULL AND code != 'paper';
CREATE INDEX entries_papers ON entries (taxpayer, span, code) WHERE code = 'paper';
CREATE INDEX entries_misfiled ON entries (taxpayer, day) WHERE side = 'misfiled';

-- Entries that count on another day than their issue date (field 14) or operation date (15).
CREATE INDEX entries_displaced ON entries (taxpayer, json_extract(entry, '$[14]'))
    WHERE day != '' AND (json_extract(entry, '$[14]') != day OR json_extract(entry, '$[15]') != day);

-- Older rows lack entries and columns. Before any answer, every file's rows are derived again
-- from its stored readings. The value is the last path done, in hexadecimal.
INSERT INTO meta (name, value) SELECT 'derive_again', '00' WHERE EXISTS (SELECT 1 FROM files);
