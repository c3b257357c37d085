//! Feature files. Each scenario, and each example row of an outline, is a criterion.

mod keywords;
mod lines;
mod parse;
mod tree;

use std::collections::HashMap;
use std::path::Path;

pub use parse::feature;
pub use tree::{Feature, Group, Row, Scenario, Step, StepKind, Table};

use specprobe_messages::tr;
use specprobe_types::text::MIB;
use specprobe_types::{Criterion, Format, Problem, Source, Spec};

use super::place::Place;
use super::title;
use crate::file::DOCUMENT_LIMIT;

type Values<'a> = HashMap<&'a str, &'a str>;

/// A file with nothing but comments is valid, and holds no spec.
pub(super) fn spec(path: &Path, text: &str) -> Result<Option<Spec>, Problem> {
    let Some(feature) = parse::optional_feature(path, text)? else { return Ok(None) };
    let mut criteria = Criteria { path, found: Vec::new(), room: DOCUMENT_LIMIT as usize };
    let shared = feature.own.setup();
    criteria.add(&feature.own.scenarios, [shared, &[]])?;
    for rule in &feature.rules {
        criteria.add(&rule.scenarios, [shared, rule.setup()])?;
    }
    let title = title::choose([feature.name.as_str()], &Place::of(path));
    let description = feature.description.clone().or_else(|| lines::opening_comment(text));
    Ok(Some(Spec {
        goal: [title.clone()].into_iter().chain(description).collect::<Vec<_>>().join("\n"),
        title,
        acceptance: criteria.found,
        draft: feature.tags.iter().any(|tag| tag.eq_ignore_ascii_case("draft")),
        source: Source {
            path: path.into(),
            format: Format::Gherkin,
            line: feature.own.line as u32,
            ..Source::default()
        },
        ..Spec::default()
    }))
}

struct Criteria<'a> {
    path: &'a Path,
    found: Vec<Criterion>,
    /// Bytes left. Backgrounds and outlines multiply, so a small file could otherwise fill the memory.
    room: usize,
}

impl Criteria<'_> {
    fn add(&mut self, scenarios: &[Scenario], backgrounds: [&[Step]; 2]) -> Result<(), Problem> {
        for scenario in scenarios {
            let mut setup = String::new();
            if !scenario.steps.is_empty() {
                setup.extend(backgrounds.into_iter().flatten().map(step_text));
            }
            self.spend(setup.len(), scenario.line)?;
            let heading =
                [&scenario.name].into_iter().chain(&scenario.description).cloned().collect::<Vec<_>>().join("\n");
            let steps: String = scenario.steps.iter().map(step_text).collect();
            let mut add = |values: &Values, line: usize| {
                let names: usize = values.keys().map(|name| name.len()).sum();
                self.spend(names + heading.len() + setup.len() + steps.len(), line)?;
                let text =
                    [self.fill(&heading, values, line)?, setup.clone(), self.fill(&steps, values, line)?].concat();
                self.found.extend(
                    Some(text.trim()).filter(|text| !text.is_empty()).map(|text| Criterion::new(text, line as u32)),
                );
                Ok(())
            };
            if scenario.examples.is_empty() {
                add(&Values::new(), scenario.line)?;
            }
            for (header, rows) in scenario.examples.iter().filter_map(|table| table.split_first()) {
                for row in rows {
                    let values = header.cells.iter().zip(&row.cells).map(|(name, value)| (&**name, &**value));
                    add(&values.collect(), row.line)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces each `<name>` that the row defines.
    fn fill(&mut self, template: &str, values: &Values, line: usize) -> Result<String, Problem> {
        let mut parts = template.split('<');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('>').and_then(|(name, rest)| Some((*values.get(name)?, rest))) {
                Some((value, rest)) => {
                    self.spend(value.len(), line)?;
                    filled.extend([value, rest]);
                }
                None => filled.extend(["<", part]),
            }
        }
        Ok(filled)
    }

    fn spend(&mut self, bytes: usize, line: usize) -> Result<(), Problem> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| {
            let message = tr!(gherkin_too_large, mib = DOCUMENT_LIMIT / MIB);
            Problem::new(self.path, message).on_line(line as u32).help(tr!(gherkin_too_large_help))
        })?;
        Ok(())
    }
}

fn step_text(step: &Step) -> String {
    let mut text = format!("\n{} {}", step.keyword, step.text);
    for row in &step.table {
        text += &format!("\n| {} |", row.cells.join(" | "));
    }
    text.extend(step.doc_string.iter().map(|content| format!("\n\"\"\"\n{content}\n\"\"\"")));
    text
}
