//! Totals that are computed when a run finishes, so that listings and trends never need to read its trials.

use std::collections::{BTreeMap, HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension, Row, params};
use specprobe_types::effort::Effort;
use specprobe_types::record::{Outcome, Provenance, Run, RunId, Tally, Trial, Verdict};
use specprobe_types::summary::{CriterionTally, Summary};
use specprobe_types::text::Fingerprinter;

use crate::columns::json;
use crate::error::Result;
use crate::library::Library;

impl Library {
    /// Returns the summary of each finished run.
    pub fn summaries(&self) -> Result<HashMap<RunId, Summary>> {
        let mut read = self.db.prepare("SELECT id, summary FROM runs WHERE finished IS NOT NULL")?;
        Ok(read.query_map([], |row| Ok((row.get(0)?, json(row, 1)?)))?.collect::<Result<_, _>>()?)
    }

    /// Returns the finished runs that have at least one pass or failure.
    pub fn scored_runs(&self) -> Result<HashSet<RunId>> {
        let scored = self.summaries()?.into_iter().filter(|(_, summary)| summary.totals.scored() > 0);
        Ok(scored.map(|(run, _)| run).collect())
    }

    pub fn for_each_tally(&self, run: RunId, mut visit: impl FnMut(CriterionTally)) -> Result<()> {
        let mut read = self.db.prepare_cached(
            "SELECT pass, fail, unscored, skipped, spec, criterion, text, asked FROM tallies WHERE run = ?",
        )?;
        let visited = read.query_map([run], |row| {
            let text = |column: usize| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
            let tally = tally_from(row)?;
            visit(CriterionTally { spec: text(4)?, criterion: text(5)?, text: text(6)?, asked: text(7)?, tally });
            Ok(())
        })?;
        Ok(visited.collect::<Result<_, _>>()?)
    }

    /// Returns the finished runs that included a spec.
    pub fn runs_of_spec(&self, spec: &str) -> Result<HashSet<RunId>> {
        let mut read = self.db.prepare_cached("SELECT DISTINCT run FROM tallies WHERE spec = ?")?;
        Ok(read.query_map([spec], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Returns a spec's totals in the newest complete run that included it.
    pub fn latest_tally(&self, spec: &str) -> Result<Tally> {
        let mut read = self.db.prepare_cached(
            "SELECT coalesce(sum(pass), 0), coalesce(sum(fail), 0), coalesce(sum(unscored), 0), coalesce(sum(skipped), 0)
             FROM tallies WHERE spec = ?1 AND run =
             (SELECT id FROM runs WHERE id IN (SELECT run FROM tallies WHERE spec = ?1)
              AND setup ->> 'shard' IS NULL AND setup ->> 'confirms' IS NULL AND setup ->> 'only' IS NULL
              ORDER BY started DESC, id DESC LIMIT 1)",
        )?;
        Ok(read.query_row([spec], tally_from)?)
    }
}

/// The running totals for one criterion.
#[derive(Default)]
struct Count<'a> {
    /// The position of the criterion's last trial, and the criterion's text in that trial.
    latest: (u32, &'a str),
    tally: Tally,
    /// A fingerprint of the cases and their probes, sorted by case id.
    asked: Fingerprinter,
    last_case: Option<&'a str>,
}

pub(super) fn summarise(db: &Connection, run: &Run, trials: &[Trial]) -> Result<()> {
    let mut in_order = Vec::from_iter((0..).take(trials.len()));
    in_order.sort_by_key(|&position: &u32| &trials[position as usize].case);
    let mut specs = BTreeMap::<&str, BTreeMap<&str, Count>>::new();
    for position in in_order {
        let trial = &trials[position as usize];
        let criteria = specs.entry(&trial.spec).or_default();
        for outcome in trial.outcomes() {
            let count = criteria.entry(&outcome.criterion.id).or_default();
            count.latest = count.latest.max((position, &outcome.criterion.text));
            count.tally.count(tallied(run, &outcome));
            if count.last_case.replace(&trial.case) != Some(&trial.case) {
                let probes = outcome.criterion.probes.iter().map(|probe| probe.id.as_str());
                [&trial.case, "\n"].into_iter().chain(probes).for_each(|name| count.asked.add(name));
            }
        }
    }
    db.execute("DELETE FROM tallies WHERE run = ?", [run.id])?;
    let mut put = db.prepare_cached("INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (spec, criteria) in specs {
        for (criterion, Count { latest: (_, text), tally, asked, .. }) in criteria {
            let [pass, fail, unscored, skipped] =
                [tally.pass, tally.fail, tally.unscored, tally.skipped].map(u64::cast_signed);
            let asked = with_graders(asked, run);
            put.execute(params![run.id, spec, criterion, text, asked, pass, fail, unscored, skipped])?;
        }
    }
    let (totals, overridden) = (Tally::of(trials), Trial::overridden(trials));
    put_summary(db, run, &Summary { totals, effort: Effort::of(trials), overridden })
}

/// Updates a finished run's summary and tallies after the labels of one trial have changed.
pub(super) fn recount(db: &Connection, run: &Run, before: &Trial, after: &Trial) -> Result<()> {
    let mut read = db.prepare_cached("SELECT summary FROM runs WHERE id = ? AND summary NOT NULL")?;
    let Some(mut summary) = read.query_row([run.id], |row| json::<Summary>(row, 0)).optional()? else { return Ok(()) };
    for (was, now) in before.outcomes().zip(after.outcomes()) {
        summary.totals.recount(was.verdict(), now.verdict());
        summary.overridden =
            (summary.overridden + u64::from(now.is_overridden())).saturating_sub(was.is_overridden().into());
        let [from, to] = [was, now].map(|outcome| tallied(run, &outcome).name());
        if from != to {
            let moved = format!(
                "UPDATE tallies SET {from} = {from} - 1, {to} = {to} + 1 WHERE (run, spec, criterion) = (?, ?, ?)"
            );
            db.execute(&moved, params![run.id, after.spec, now.criterion.id])?;
        }
    }
    put_summary(db, run, &summary)
}

fn put_summary(db: &Connection, run: &Run, summary: &Summary) -> Result<()> {
    db.execute("UPDATE runs SET summary = ? WHERE id = ?", params![serde_json::to_string(summary)?, run.id])?;
    Ok(())
}

/// Returns the verdict to tally, based only on the probes that the run asked for. Otherwise, in a checks-only run, a
/// criterion with both a check and a question would count only when it fails.
fn tallied(run: &Run, outcome: &Outcome) -> Verdict {
    outcome.as_asked(run.setup.checks_only).unwrap_or(outcome.verdict())
}

/// Finishes the fingerprint of a tally's cases and probes by adding the grader versions that answered them.
fn with_graders(mut asked: Fingerprinter, run: &Run) -> String {
    // Format 1 recorded no versions, so omit the default ones to keep its fingerprints comparable.
    if run.provenance.graders() != Provenance::default().graders() {
        asked.add(&format!("{:?}", run.provenance.graders()));
    }
    asked.finish()
}

fn tally_from(row: &Row) -> rusqlite::Result<Tally> {
    let count = |column: usize| row.get(column).map(i64::cast_unsigned);
    Ok(Tally { pass: count(0)?, fail: count(1)?, unscored: count(2)?, skipped: count(3)? })
}
