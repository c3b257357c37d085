CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    started TEXT NOT NULL,
    finished TEXT,
    setup TEXT NOT NULL,
    summary TEXT
);
CREATE INDEX runs_by_label ON runs (label);

CREATE TABLE baselines (
    name TEXT PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs
) WITHOUT ROWID;

-- Shared by every trial, in any run, that has the same criteria and probes.
CREATE TABLE rubrics (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
);

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    spec TEXT NOT NULL,
    case_id TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    rubric INTEGER NOT NULL,
    answers TEXT NOT NULL,
    activity TEXT NOT NULL,
    UNIQUE (run, spec, case_id, repeat)
);

-- Kept separate from the trials, so that comparing runs never reads their text.
CREATE TABLE exchanges (
    trial INTEGER PRIMARY KEY REFERENCES trials ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    output TEXT NOT NULL,
    files TEXT NOT NULL
);

-- Written when a run finishes, so that listings and trends never read its trials.
CREATE TABLE tallies (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    spec TEXT NOT NULL,
    criterion TEXT NOT NULL,
    text TEXT NOT NULL,
    asked TEXT NOT NULL,
    pass INTEGER NOT NULL,
    fail INTEGER NOT NULL,
    unscored INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    PRIMARY KEY (run, spec, criterion)
) WITHOUT ROWID;
CREATE INDEX tallies_by_spec ON tallies (spec, run);
