-- People's labels on results. Rows are only added: a result's latest label wins, and a withdrawal is a row too.
CREATE TABLE labels (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    spec TEXT NOT NULL,
    case_id TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    criterion TEXT NOT NULL,
    made TEXT NOT NULL,
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, spec, case_id, repeat, criterion, made, author)
) WITHOUT ROWID;
