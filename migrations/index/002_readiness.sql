-- What readiness and the count of every file need.

-- For an entry with no date, the periods that its name and age allow. For a paper that is no
-- invoice, its date, or else "?" and what its folders allow. Null for all others.
ALTER TABLE entries ADD COLUMN span TEXT;
CREATE INDEX entries_undated ON entries (taxpayer, code, span, counterparty)
    WHERE span IS NOT NULL AND code != 'paper';
CREATE INDEX entries_papers ON entries (taxpayer, span, code) WHERE code = 'paper';
CREATE INDEX entries_misfiled ON entries (taxpayer, day) WHERE side = 'misfiled';

-- For an entry that was typed in whole, the periods that its file's name and age allow.
ALTER TABLE entries ADD COLUMN typed_span TEXT;
CREATE INDEX entries_typed ON entries (taxpayer, typed_span) WHERE typed_span IS NOT NULL;

-- 1 if it could count in a closed quarter that did not file it. Null for all others.
ALTER TABLE entries ADD COLUMN missed_close INTEGER;
CREATE INDEX entries_missed_close ON entries (taxpayer, day) WHERE missed_close IS NOT NULL;

-- Entries that count on another day than their issue date (field 14) or operation date (15).
CREATE INDEX entries_displaced ON entries (taxpayer, json_extract(entry, '$[14]'))
    WHERE day != '' AND (json_extract(entry, '$[14]') != day OR json_extract(entry, '$[15]') != day);

-- The schemes of its taxpayer that an entry shows, which bear on other periods too. Mostly null.
ALTER TABLE entries ADD COLUMN schemes TEXT;
CREATE INDEX entries_schemes ON entries (taxpayer, schemes, day) WHERE schemes IS NOT NULL;
CREATE INDEX entries_receipts ON entries (taxpayer) WHERE code = 'receipt' OR key GLOB 'receipt|*';

-- What a limit refused, which every sync looks up in case that the limit has been raised.
CREATE INDEX files_too_large ON files (path) WHERE instr(content, ':too_large:');
CREATE INDEX documents_past_a_limit ON documents (path)
    WHERE status = 'unreadable' AND (instr(row, 'too_slow') OR instr(row, 'too_much_memory'));

-- Older rows lack entries and columns. Before any answer, every file's rows are derived again
-- from its stored readings. The value is the last path done, in hexadecimal.
INSERT INTO meta (name, value) SELECT 'derive_again', '00' WHERE EXISTS (SELECT 1 FROM files);
