//! Builds a feature from its lines.

use std::path::Path;

use specprobe_messages::tr;
use specprobe_types::Problem;

use super::keywords::{Heading, Keywords};
use super::lines::{Content, Line, Lines};
use super::tree::{Feature, Group, Row, Scenario, Step, StepKind, Table};
use crate::import::newlines::unix_lines;

/// Parses a feature. It also accepts common informal forms: full-width colons, Chinese with no `# language` line, and
/// scenarios with no `Feature` line.
pub fn feature(path: &Path, text: &str) -> Result<Feature, Problem> {
    optional_feature(path, text)?
        .ok_or_else(|| Problem::new(path, tr!(gherkin_no_feature)).help(tr!(gherkin_feature_help)))
}

pub(super) fn optional_feature(path: &Path, text: &str) -> Result<Option<Feature>, Problem> {
    let text = unix_lines(text);
    let mut lines = Lines::new(path, &text);
    let Some(mut builder) = Builder::open(path, &text, &mut lines)? else { return Ok(None) };
    while let Some(line) = lines.next(builder.last_step().is_some())? {
        builder.read(line)?;
    }
    match builder.tags {
        Some((line, _)) => Err(Problem::new(path, tr!(gherkin_dangling_tags)).on_line(line as u32)),
        None => Ok(Some(builder.feature)),
    }
}

struct Builder<'a> {
    path: &'a Path,
    feature: Feature,
    keywords: &'static Keywords,
    /// The latest heading below the feature's own.
    within: Option<Heading>,
    /// The tags waiting for a heading, with the line of the first.
    tags: Option<(usize, Vec<String>)>,
}

fn split_heading(text: &str) -> Option<(&str, &str)> {
    text.split_once([':', '：']).map(|(keyword, name)| (keyword.trim_end(), name.trim()))
}

impl<'a> Builder<'a> {
    /// Reads up to the feature's heading.
    fn open(path: &'a Path, text: &str, lines: &mut Lines) -> Result<Option<Self>, Problem> {
        let (mut keywords, mut tags, mut tag_line) = (None, Vec::new(), None);
        let line = loop {
            let Some(line) = lines.next(false)? else {
                let dangling = |line: u32| Err(Problem::new(path, tr!(gherkin_dangling_tags)).on_line(line));
                return tag_line.map_or(Ok(None), dangling);
            };
            match &line.content {
                Content::Language(name) => {
                    let unknown = || {
                        line.problem(path, tr!(gherkin_unknown_language, name = *name))
                            .help(tr!(gherkin_unknown_language_help))
                    };
                    keywords = Some(Keywords::of(name).ok_or_else(unknown)?);
                }
                Content::Tags(more) => {
                    tag_line.get_or_insert(line.number as u32);
                    tags.extend(more.iter().cloned());
                }
                _ => break line,
            }
        };
        let not_gherkin = line.problem(path, tr!(gherkin_expected_feature)).help(tr!(gherkin_feature_help));
        let Content::Text(first) = line.content else { return Err(not_gherkin) };
        let Some((keyword, name)) = split_heading(first) else { return Err(not_gherkin) };
        let guessed = || match keyword.is_ascii() {
            true => Keywords::of("en"),
            false => {
                Keywords::of(if text.contains("場景:") || text.contains("場景：") { "zh-TW" } else { "zh-CN" })
            }
        };
        let Some(keywords) = keywords.or_else(guessed) else { return Err(not_gherkin) };
        let own = Group { line: line.number, ..Group::default() };
        let feature = Feature { own, ..Feature::default() };
        let mut builder = Self { path, feature, keywords, within: None, tags: None };
        if keywords.starts_feature(keyword) {
            (builder.feature.name, builder.feature.tags) = (name.into(), tags);
        } else {
            builder.tags = Some((line.number, tags));
            let Some(heading) = builder.heading(keyword) else { return Err(not_gherkin) };
            builder.open_section(heading, name, &line)?;
        }
        Ok(Some(builder))
    }

    fn read(&mut self, line: Line) -> Result<(), Problem> {
        if let Content::Text(text) = line.content
            && let Some((keyword, name)) = split_heading(text)
            && let Some(heading) = self.heading(keyword)
        {
            return self.open_section(heading, name, &line);
        }
        let path = self.path;
        match &line.content {
            Content::Language(_) => {}
            Content::Tags(tags) => self.tags.get_or_insert((line.number, Vec::new())).1.extend(tags.iter().cloned()),
            _ if self.tags.is_some() => {
                return Err(line.problem(path, tr!(gherkin_misplaced_tags)));
            }
            Content::DocString(content) => match self.last_step() {
                Some(Step { doc_string: empty @ None, .. }) => *empty = Some(content.clone()),
                _ => return Err(line.problem(path, tr!(gherkin_second_doc_string))),
            },
            Content::Row(cells) => self.add_row(cells, &line)?,
            Content::Text(text) => self.add_text(text, &line)?,
        }
        Ok(())
    }

    /// Returns the heading that a keyword starts here. Before the first scenario, `Examples:` may be part of a description.
    fn heading(&mut self, keyword: &str) -> Option<Heading> {
        let is_prose = self.group().scenarios.is_empty() && self.last_step().is_none();
        self.keywords.heading(keyword).filter(|&heading| !(is_prose && heading == Heading::Examples))
    }

    fn open_section(&mut self, heading: Heading, name: &str, line: &Line) -> Result<(), Problem> {
        let (path, tags) = (self.path, self.tags.take().map(|(_, tags)| tags).unwrap_or_default());
        let Group { background, scenarios, .. } = self.group();
        match heading {
            Heading::Background if background.is_some() || !scenarios.is_empty() => {
                return Err(line.problem(path, tr!(gherkin_misplaced_background)));
            }
            Heading::Background => *background = Some(Vec::new()),
            Heading::Scenario => {
                scenarios.push(Scenario { line: line.number, name: name.into(), tags, ..Scenario::default() })
            }
            Heading::Examples => {
                let misplaced = || line.problem(path, tr!(gherkin_misplaced_examples));
                scenarios.last_mut().ok_or_else(misplaced)?.examples.push(Table::new());
            }
            Heading::Rule => self.feature.rules.push(Group { line: line.number, ..Group::default() }),
        }
        self.within = Some(heading);
        Ok(())
    }

    fn add_row(&mut self, cells: &[String], line: &Line) -> Result<(), Problem> {
        let path = self.path;
        let Some(table) = self.table() else { return self.add_text(&format!("| {} |", cells.join(" | ")), line) };
        if let Some(first) = table.first().filter(|first| first.cells.len() != cells.len()) {
            let message = tr!(gherkin_row_width, cells = cells.len(), first = first.cells.len());
            return Err(line.problem(path, message).help(tr!(gherkin_row_width_help)));
        }
        table.push(Row { line: line.number, cells: cells.into() });
        Ok(())
    }

    fn add_text(&mut self, text: &str, line: &Line) -> Result<(), Problem> {
        let previous = self.last_step().map(|step| step.kind);
        // A description may continue with "and" or "when", so be strict about case before the first step.
        let any_case = previous.is_some() || text.starts_with("GIVEN ") || text.starts_with("WHEN ");
        if let Some((keyword, kind, text)) = self.keywords.step(text, any_case)
            && let Some(steps) = self.steps()
        {
            let (keyword, kind) = (keyword.trim_end().into(), kind.or(previous).unwrap_or(StepKind::Given));
            steps.push(Step { line: line.number, keyword, kind, text, table: Table::new(), doc_string: None });
            return Ok(());
        }
        if previous.is_some() || self.table().is_some_and(|table| !table.is_empty()) {
            return Err(line.problem(self.path, tr!(gherkin_expected_step)).help(tr!(gherkin_expected_step_help)));
        }
        match self.description() {
            Some(Some(earlier)) => earlier.extend(["\n", text]),
            Some(description) => *description = Some(text.into()),
            None => {}
        }
        Ok(())
    }

    /// Returns the latest heading's description. Only those of features and scenarios are kept.
    fn description(&mut self) -> Option<&mut Option<String>> {
        match self.within {
            None => Some(&mut self.feature.description),
            Some(Heading::Scenario) => self.group().scenarios.last_mut().map(|scenario| &mut scenario.description),
            Some(_) => None,
        }
    }

    /// Returns the latest rule, or else the feature's own scenarios.
    fn group(&mut self) -> &mut Group {
        self.feature.rules.last_mut().unwrap_or(&mut self.feature.own)
    }

    /// Returns the table that a row would be added to.
    fn table(&mut self) -> Option<&mut Table> {
        match self.within? {
            Heading::Examples => self.group().scenarios.last_mut()?.examples.last_mut(),
            _ => self.last_step().map(|step| &mut step.table),
        }
    }

    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.within? {
            Heading::Background => self.group().background.as_mut(),
            Heading::Scenario => self.group().scenarios.last_mut().map(|scenario| &mut scenario.steps),
            Heading::Rule | Heading::Examples => None,
        }
    }

    fn last_step(&mut self) -> Option<&mut Step> {
        self.steps()?.last_mut()
    }
}
