-- Kept separate from the trials, so that comparing runs never reads their text.
-- Runs that score the same output share its row.
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    added INTEGER NOT NULL DEFAULT (unixepoch()),
    body TEXT NOT NULL
);

ALTER TABLE trials ADD COLUMN sample INTEGER;

-- An empty object means the only version that wrote format 1.
ALTER TABLE runs ADD COLUMN provenance TEXT NOT NULL DEFAULT '{}';
