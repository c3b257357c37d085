//! Builds a feature from its lines.

use std::path::Path;

use gherkin::{Background, Examples, Feature, LineCol, Rule, Scenario, Span, Step, Table};
use specprobe_messages::tr;
use specprobe_types::Problem;

use super::keywords::{Heading, Keywords};
use super::lines::{Content, Line, Lines};
use crate::import::newlines::unix_lines;

/// Parses a feature. It also accepts common informal forms: full-width colons, Chinese with no `# language` line, and
/// scenarios with no `Feature` line. Positions refer to the file, and a span holds only its start.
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
    keywords: Keywords,
    /// The latest heading below the feature's own.
    within: Option<Heading>,
    /// The tags waiting for a heading, with the line of the first.
    tags: Option<(usize, Vec<String>)>,
}

fn split_heading(text: &str) -> Option<(&str, &str)> {
    text.split_once([':', '：']).map(|(keyword, name)| (keyword.trim_end(), name.trim()))
}

fn place(line: &Line) -> (Span, LineCol) {
    (Span { start: line.offset, end: line.offset }, LineCol { line: line.number, col: line.column })
}

impl<'a> Builder<'a> {
    /// Reads up to the feature's heading.
    fn open(path: &'a Path, text: &str, lines: &mut Lines) -> Result<Option<Self>, Problem> {
        let (mut language, mut tags, mut tag_line) = (None, Vec::new(), None);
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
                    language = Some(known_language(name).ok_or_else(unknown)?);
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
        let language = language.unwrap_or_else(|| match keyword.is_ascii() {
            true => "en".into(),
            false => if text.contains("場景:") || text.contains("場景：") { "zh-TW" } else { "zh-CN" }.into(),
        });
        let stated = Keywords::of_feature(&language, keyword);
        let is_stated = stated.is_some();
        let implied = || ["Feature", "功能"].iter().find_map(|keyword| Keywords::of_feature(&language, keyword));
        let Some(keywords) = stated.or_else(implied) else { return Err(not_gherkin) };
        let (span, position) = place(&line);
        let feature =
            Feature::builder().keyword(keyword.into()).name(name.into()).span(span).position(position).build();
        let mut builder = Self { path, feature, keywords, within: None, tags: None };
        if is_stated {
            builder.feature.tags = tags;
        } else {
            (builder.feature.keyword, builder.feature.name) = Default::default();
            builder.tags = Some((line.number, tags));
            let Some(heading) = builder.keywords.heading(keyword) else { return Err(not_gherkin) };
            builder.open_section(heading, keyword, name, &line)?;
        }
        Ok(Some(builder))
    }

    fn read(&mut self, line: Line) -> Result<(), Problem> {
        if let Content::Text(text) = line.content
            && let Some((keyword, name)) = split_heading(text)
            && let Some(heading) = self.keywords.heading(keyword)
        {
            return self.open_section(heading, keyword, name, &line);
        }
        let path = self.path;
        match &line.content {
            Content::Language(_) => {}
            Content::Tags(tags) => self.tags.get_or_insert((line.number, Vec::new())).1.extend(tags.iter().cloned()),
            _ if self.tags.is_some() => {
                return Err(line.problem(path, tr!(gherkin_misplaced_tags)));
            }
            Content::DocString(content) => match self.last_step() {
                Some(Step { docstring: empty @ None, .. }) => *empty = Some(content.clone()),
                _ => return Err(line.problem(path, tr!(gherkin_second_doc_string))),
            },
            Content::Row(cells) => self.add_row(cells, &line)?,
            Content::Text(text) => self.add_text(text, &line)?,
        }
        Ok(())
    }

    fn open_section(&mut self, heading: Heading, keyword: &str, name: &str, line: &Line) -> Result<(), Problem> {
        let (path, (span, position)) = (self.path, place(line));
        let (keyword, name) = (keyword.to_owned(), name.to_owned());
        let tags = self.tags.take().map(|(_, tags)| tags).unwrap_or_default();
        let (background, scenarios) = self.group();
        match heading {
            Heading::Background if background.is_some() || !scenarios.is_empty() => {
                return Err(line.problem(path, tr!(gherkin_misplaced_background)));
            }
            Heading::Background => {
                *background = Some(Background { keyword, name, description: None, steps: Vec::new(), span, position });
            }
            Heading::Scenario => {
                let (steps, examples) = Default::default();
                scenarios.push(Scenario { keyword, name, description: None, steps, examples, tags, span, position });
            }
            Heading::Examples => {
                let scenario =
                    scenarios.last_mut().ok_or_else(|| line.problem(path, tr!(gherkin_misplaced_examples)))?;
                let name = Some(name).filter(|name| !name.is_empty());
                scenario.examples.push(Examples {
                    keyword,
                    name,
                    description: None,
                    table: None,
                    tags,
                    span,
                    position,
                });
            }
            Heading::Rule => {
                let (description, background, scenarios) = Default::default();
                self.feature.rules.push(Rule {
                    keyword,
                    name,
                    description,
                    background,
                    scenarios,
                    tags,
                    span,
                    position,
                });
            }
        }
        self.within = Some(heading);
        Ok(())
    }

    fn add_row(&mut self, cells: &[String], line: &Line) -> Result<(), Problem> {
        let (path, (span, position)) = (self.path, place(line));
        let table = match self.within {
            Some(Heading::Examples) => self.examples().map(|examples| &mut examples.table),
            _ => self.last_step().map(|step| &mut step.table),
        };
        let Some(table) = table else { return self.add_text(&format!("| {} |", cells.join(" | ")), line) };
        let rows = &mut table.get_or_insert(Table { rows: Vec::new(), span, position }).rows;
        if let Some(first) = rows.first().filter(|first| first.len() != cells.len()) {
            let message = tr!(gherkin_row_width, cells = cells.len(), first = first.len());
            return Err(line.problem(path, message).help(tr!(gherkin_row_width_help)));
        }
        rows.push(cells.into());
        Ok(())
    }

    fn add_text(&mut self, text: &str, line: &Line) -> Result<(), Problem> {
        // A description may continue with "and" or "when", so be strict about case before the first step.
        let any_case = self.last_step().is_some() || text.starts_with("GIVEN ") || text.starts_with("WHEN ");
        if let Some(step) = self.keywords.step(text, any_case)
            && let Some(steps) = self.steps()
        {
            let (span, position) = place(line);
            steps.push(Step { span, position, ..step });
            return Ok(());
        }
        let misplaced = line.problem(self.path, tr!(gherkin_expected_step));
        let description = self.description().ok_or_else(|| misplaced.help(tr!(gherkin_expected_step_help)))?;
        match description {
            Some(earlier) => earlier.extend(["\n", text]),
            None => *description = Some(text.into()),
        }
        Ok(())
    }

    /// Returns the latest heading's description, or `None` once steps or a table have followed it.
    fn description(&mut self) -> Option<&mut Option<String>> {
        match self.within {
            None => Some(&mut self.feature.description),
            Some(Heading::Rule) => self.feature.rules.last_mut().map(|rule| &mut rule.description),
            Some(Heading::Examples) => self.examples().filter(|it| it.table.is_none()).map(|it| &mut it.description),
            Some(Heading::Background) => {
                self.group().0.as_mut().filter(|it| it.steps.is_empty()).map(|it| &mut it.description)
            }
            Some(Heading::Scenario) => {
                self.group().1.last_mut().filter(|it| it.steps.is_empty()).map(|it| &mut it.description)
            }
        }
    }

    /// Returns the background and scenarios of the latest rule, or else of the feature.
    fn group(&mut self) -> (&mut Option<Background>, &mut Vec<Scenario>) {
        match self.feature.rules.last_mut() {
            Some(rule) => (&mut rule.background, &mut rule.scenarios),
            None => (&mut self.feature.background, &mut self.feature.scenarios),
        }
    }

    fn examples(&mut self) -> Option<&mut Examples> {
        self.group().1.last_mut()?.examples.last_mut()
    }

    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.within? {
            Heading::Background => self.group().0.as_mut().map(|background| &mut background.steps),
            Heading::Scenario => self.group().1.last_mut().map(|scenario| &mut scenario.steps),
            Heading::Rule | Heading::Examples => None,
        }
    }

    fn last_step(&mut self) -> Option<&mut Step> {
        self.steps()?.last_mut()
    }
}

fn known_language(name: &str) -> Option<String> {
    let is_chinese = ["zh", "zh-cn", "zh_cn", "zh-hans"].contains(&name.to_lowercase().as_str());
    Some(if is_chinese { "zh-CN" } else { name }).filter(|name| gherkin::is_language_supported(name)).map(String::from)
}
