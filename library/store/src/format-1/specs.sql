-- One row. Paths below `home` are stored relative to it.
-- `home` is itself relative to the library's folder if it contains that folder.
CREATE TABLE shelf (
    home TEXT,
    revision INTEGER NOT NULL
);
INSERT INTO shelf VALUES (NULL, 0);

-- The files and folders that were added.
CREATE TABLE roots (
    path TEXT NOT NULL,
    reference INTEGER NOT NULL,
    PRIMARY KEY (path, reference)
) WITHOUT ROWID;

-- Removed entries, which a refresh must not add again. An empty id means the whole file or folder.
CREATE TABLE exclusions (
    path TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (path, id)
) WITHOUT ROWID;

-- Every file that was read, whether or not it held a spec.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    role INTEGER NOT NULL,
    stamps TEXT NOT NULL,
    broken INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE entries (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    title TEXT NOT NULL,
    format TEXT NOT NULL,
    language TEXT NOT NULL,
    criteria INTEGER NOT NULL,
    reference INTEGER NOT NULL,
    fingerprint TEXT NOT NULL
);
CREATE INDEX entries_by_path ON entries (path);

-- An entry's content is the newest version with its id. Versions outlive the entry.
CREATE TABLE versions (
    id TEXT NOT NULL,
    number INTEGER NOT NULL,
    saved TEXT NOT NULL,
    path TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    spec TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (id, number)
);
CREATE INDEX versions_by_fingerprint ON versions (fingerprint);
