-- Format 1 did not record when a baseline was pinned. The start of its run stands in.
ALTER TABLE baselines ADD COLUMN pinned TEXT;

-- Where the run's series stood after it, if it was watched.
ALTER TABLE runs ADD COLUMN night TEXT NOT NULL DEFAULT 'null';
