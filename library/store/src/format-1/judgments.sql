-- Valid replies from judges, keyed by a digest of the judge and the whole request.
CREATE TABLE judgments (
    request TEXT PRIMARY KEY,
    reply TEXT NOT NULL,
    made TEXT NOT NULL
);
