//! Specs in Markdown. Spec Kit, Kiro, OpenSpec and plain documents differ in their headings and in the files beside
//! them, so one reader takes them all.

mod blocks;
mod fields;
mod goal;
mod outline;
mod statements;
mod tasks;
mod topics;
mod typed;
mod wording;

use std::path::Path;

use specprobe_messages::tr;
use specprobe_types::{Format, Item, Problem, Source, Spec};

use self::outline::Outline;
pub use self::tasks::tasks;
use self::topics::Topic;
use super::newlines::unix_lines;
use super::place::{self, Place};
use super::title;
use crate::file::{self, DOCUMENT_LIMIT, Encoding};
use crate::yaml;

pub fn spec(path: &Path, text: &str, encoding: Encoding, met: bool) -> Result<Option<Spec>, Problem> {
    let place = Place::of(path);
    if met && place.is_accessory() {
        return Ok(None);
    }
    let text = unix_lines(text);
    let outline = Outline::of(blocks::parse(&text));
    let format = format(&outline, &place);
    let mut spec = fields::read(&outline);
    if !states_criteria(&outline) && !states_task(&outline, &place) && !place.is_spec() && format == Format::Markdown {
        if met {
            return Ok(None);
        }
        if spec.acceptance.is_empty()
            && outline.about(&[Topic::Goal, Topic::Story, Topic::Constraints]).next().is_none()
        {
            return Err(Problem::new(path, tr!(markdown_is_not_a_spec)).help(tr!(markdown_is_not_a_spec_help)));
        }
    }

    let companion = |name: &str| {
        let file = place.companion(name).filter(|file| place::is_plain_file(file));
        file.map(|file| file::read(&file, encoding, DOCUMENT_LIMIT)).transpose()
    };
    let outline_of = |text: String| Outline::of(blocks::parse(&text));
    let [written_title, description] = front_matter(path, &text);
    spec.title = title::choose(written_title.iter().chain(&outline.title).map(String::as_str), &place);
    let proposal = if format == Format::OpenSpec { companion(place::PROPOSAL)?.map(outline_of) } else { None };
    let why = proposal.and_then(|proposal| goal::opening(&proposal, &[Topic::Background, Topic::Summary, Topic::Goal]));
    spec.goal = why.or_else(|| goal::of(&outline, description)).unwrap_or_else(|| spec.title.clone());
    if let Some(list) = companion(place::TASKS)? {
        spec.tasks = tasks(&list);
    }
    if format == Format::SpecKit
        && let Some(plan) = companion(place::PLAN)?.map(outline_of)
    {
        let stated = plan.about(&[Topic::Constraints]).filter(|section| section.heading == "Constraints");
        // Line 0, since they are on no line of the spec's own file.
        spec.constraints.extend(stated.flat_map(statements::listed).map(|it| Item::new(it.text, 0)));
    }
    spec.source = Source { path: path.into(), format, line: 1, ..Source::default() };
    Ok(Some(spec))
}

fn states_criteria(outline: &Outline) -> bool {
    let has_steps = |section: &outline::Section| statements::all(&section.blocks).iter().any(|it| it.is_scenario());
    outline.about(&[Topic::Acceptance]).any(|section| section.level.is_some() || !section.blocks.is_empty())
        || outline.about(&[Topic::Scenario]).any(has_steps)
}

/// Whether it says what is to be done, and lists what the work must meet.
fn states_task(outline: &Outline, place: &Place) -> bool {
    let has_demands = |section: &outline::Section| {
        let listed = statements::all(&section.blocks).into_iter().filter(|it| !it.is_prose).collect::<Vec<_>>();
        let obliges = listed.iter().any(|it| wording::obliges(&it.text));
        section.level.is_some() && !listed.is_empty() && (obliges || topics::names_demands(&section.heading))
    };
    !place.is_guide()
        && outline.about(&[Topic::Goal, Topic::Summary, Topic::Story]).next().is_some()
        && outline.about(&[Topic::Requirements]).any(has_demands)
}

pub fn document_title(path: &Path, text: &str) -> String {
    let text = unix_lines(text);
    let [written, _] = front_matter(path, &text);
    let heading = blocks::parse(&text).into_iter().find(|block| block.kind == blocks::BlockKind::Heading(1));
    let titles = written.into_iter().chain(heading.map(|heading| wording::plain(&heading.text)));
    titles.into_iter().find(|title| !title.is_empty()).unwrap_or_else(|| title::choose([], &Place::of(path)))
}

/// Its title and description. Other tools own the front matter, so a fault in it is not ours to refuse.
fn front_matter(path: &Path, text: &str) -> [Option<String>; 2] {
    let matter = blocks::front_matter(text).0;
    let value = |yaml: &str, key: &str| {
        let fields = yaml::documents(path, yaml).into_iter().flatten().next()?.to_json();
        Some(fields.get(key)?.as_str()?.trim().to_owned()).filter(|text| !text.is_empty())
    };
    let on_its_line = |key: &str| value(matter.lines().find(|line| line.starts_with(&format!("{key}:")))?, key);
    ["title", "description"].map(|key| value(matter, key).or_else(|| on_its_line(key)))
}

/// By the headings that only one tool writes, or else by the path.
fn format(outline: &Outline, place: &Place) -> Format {
    let has = |starts: &[&str]| {
        outline.sections.iter().any(|section| starts.iter().any(|start| section.heading.starts_with(start)))
    };
    let is_numbered = |section: &outline::Section| {
        ["Requirement ", "需求 "].iter().any(|word| section.heading.starts_with(word)) && section.level.is_some()
    };
    let has_criteria = outline.about(&[Topic::Acceptance]).next().is_some();
    if has(&["ADDED Requirements", "MODIFIED Requirements", "REMOVED Requirements"])
        || (has(&["Requirement:"]) && has(&["Scenario:"]))
    {
        Format::OpenSpec
    } else if has(&["User Scenarios & Testing"])
        || (has(&["Acceptance Scenarios"]) && has(&["Functional Requirements"]))
    {
        Format::SpecKit
    } else if has_criteria && outline.about(&[Topic::Requirement]).any(is_numbered) {
        Format::Kiro
    } else {
        place.format().unwrap_or(Format::Markdown)
    }
}
