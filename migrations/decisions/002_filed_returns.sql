-- What an exclusion is limited to, and for a dismissal (reach 'period') its JSON.
ALTER TABLE decisions ADD COLUMN limited_to TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD COLUMN dismissal TEXT;
-- A copy of the invoice may print its number in another way, but not its figures.
ALTER TABLE decisions ADD COLUMN invoice_number TEXT NOT NULL DEFAULT '';
CREATE INDEX decisions_by_figures_after ON decisions (figures_after);

-- Each return as it was filed. A quarter closed by release 1.0.0 has none.
CREATE TABLE closed_returns (
    closing INTEGER NOT NULL,
    form TEXT NOT NULL,
    draft TEXT NOT NULL,  -- JSON: boxes, rows, and each entry's share
    entries TEXT          -- as in closings; null if it was drafted from those
) STRICT;
CREATE UNIQUE INDEX closed_returns_by_closing ON closed_returns (closing, form);

-- The invoices that a closed quarter counted or left waiting, by what a reprint cannot change.
CREATE TABLE closed_invoices (
    taxpayer TEXT,
    issue_date TEXT,
    total INTEGER,
    counterparty TEXT,
    counted INTEGER,
    closing INTEGER,
    PRIMARY KEY (taxpayer, issue_date, total, counterparty, counted, closing)
) STRICT, WITHOUT ROWID;

-- The positions are those of the fields in release 1.0.0. A row with a null is ignored.
INSERT OR IGNORE INTO closed_invoices
SELECT taxpayer, json_extract(value, '$[14]'), json_extract(value, '$[18]'),
    json_extract(value, '$[16]'), 1, number
FROM closings, json_each(entries, '$.rows');

CREATE TRIGGER closed_returns_no_update BEFORE UPDATE ON closed_returns
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closed_returns_no_delete BEFORE DELETE ON closed_returns
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closed_invoices_no_update BEFORE UPDATE ON closed_invoices
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER closed_invoices_no_delete BEFORE DELETE ON closed_invoices
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
