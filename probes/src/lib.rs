//! Criteria as probes, their answers, runs and statistics.
