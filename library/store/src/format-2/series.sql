-- Format 1 did not record when a baseline was pinned. The start of its run is used instead.
ALTER TABLE baselines ADD COLUMN pinned TEXT;

-- The state of the series after this run, if it was a watched run.
ALTER TABLE runs ADD COLUMN night TEXT NOT NULL DEFAULT 'null';
