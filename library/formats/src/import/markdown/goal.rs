//! Finds the passage of a document that best states its goal.

use super::outline::{Outline, Section};
use super::statements::{self, Statement};
use super::topics::{self, Topic};
use super::wording;

/// Whole statements are added to a goal until it has this many bytes.
const ENOUGH: usize = 400;
/// The minimum bytes in a request. A shorter one is a remark such as "do it", or a reference.
const SHORTEST_REQUEST: usize = 24;

pub fn of(outline: &Outline, description: Option<String>) -> Option<String> {
    request(outline)
        .or_else(|| opening(outline, &[Topic::Goal, Topic::Summary]))
        .or(description)
        .or_else(|| opening(outline, &[Topic::Story, Topic::Background]))
        .or_else(|| outline.sections.iter().take_while(|section| section.level.is_none()).find_map(unlabelled))
        .or_else(|| story(outline))
        .or_else(|| requirements(outline))
        .or_else(|| outline.sections.iter().find_map(unlabelled))
}

/// Returns the opening text of the first of `topics` that has any. The goal of a single requirement is skipped.
pub fn opening(outline: &Outline, topics: &[Topic]) -> Option<String> {
    let is_general = |section: &&Section| {
        let describes_one = section.parent == Some(Topic::Requirements) && section.level.is_none();
        !describes_one
            && !matches!(section.parent, Some(Topic::Requirement | Topic::UserStory | Topic::Tasks | Topic::Aside))
    };
    let about = |&topic: &Topic| {
        outline.about(&[topic]).filter(is_general).find_map(|section| passage(statements::all(&section.blocks)))
    };
    topics.iter().find_map(about)
}

/// Returns the original request, which Spec Kit records under an `**Input**` label.
fn request(outline: &Outline) -> Option<String> {
    let section =
        outline.about(&[Topic::Input]).find(|section| section.level.is_none() && !section.heading.is_empty())?;
    let end = section.blocks.iter().position(|block| has_bold_label(&block.text)).unwrap_or(section.blocks.len());
    let text = passage(statements::all(&section.blocks[..end]))?;
    let is_lead = |lead: &str| lead.eq_ignore_ascii_case("user description") || lead == "用户描述";
    let text =
        text.split_once([':', '：']).filter(|(lead, _)| is_lead(lead)).map_or(text.as_str(), |(_, rest)| rest.trim());
    let text = text.strip_prefix(['"', '“']).map_or(text, |rest| rest.trim_end_matches(['"', '”'])).trim();
    let said: usize = text.split_whitespace().filter(|word| !word.contains("://")).map(str::len).sum();
    (said >= SHORTEST_REQUEST).then(|| text.into())
}

/// Returns the prose of a section with no known topic, skipping fields such as `**Status**: Draft`.
fn unlabelled(section: &Section) -> Option<String> {
    let is_short = |name: &str| name.find(['(', '（']).unwrap_or(name.len()) < SHORTEST_REQUEST;
    let is_field = |text: &str| {
        has_bold_label(text) || wording::plain(text).split_once([':', '：']).is_some_and(|(name, _)| is_short(name))
    };
    let blocks: Vec<_> = section.blocks.iter().filter(|block| !is_field(&block.text)).cloned().collect();
    passage(statements::all(&blocks)).filter(|text| section.topic.is_none() && text.len() >= SHORTEST_REQUEST)
}

fn has_bold_label(text: &str) -> bool {
    text.starts_with("**") && wording::label(text).is_some()
}

fn story(outline: &Outline) -> Option<String> {
    outline.about(&[Topic::UserStory, Topic::Story]).find_map(|section| passage(statements::all(&section.blocks)))
}

/// Builds a goal from the requirements, which are all that an OpenSpec change without a proposal has.
fn requirements(outline: &Outline) -> Option<String> {
    let summary = |section: &Section| {
        let first = statements::all(&section.blocks).into_iter().next().map(|statement| statement.text);
        [topics::own_name(&section.heading)]
            .into_iter()
            .chain(first)
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(": ")
    };
    join(outline.about(&[Topic::Requirement]).filter(|section| section.level.is_some()).map(summary))
}

fn passage(statements: Vec<Statement>) -> Option<String> {
    let is_filler = |text: &str| ["TBD", "TODO", "待定", "待补充"].iter().any(|filler| text.starts_with(filler));
    join(statements.into_iter().map(|statement| statement.text).filter(|text| !is_filler(text)))
}

fn join(texts: impl Iterator<Item = String>) -> Option<String> {
    let mut joined = String::new();
    for text in texts.filter(|text| !text.is_empty()) {
        // Text that ends in a colon is incomplete, so keep going.
        if joined.len() >= ENOUGH && !joined.ends_with(":\n") {
            break;
        }
        joined.extend([&text, "\n"]);
    }
    Some(joined.trim_end().to_owned()).filter(|joined| !joined.is_empty())
}
