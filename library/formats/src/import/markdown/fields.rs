//! Builds a spec's lists from a document's sections.

use specprobe_types::text::Language;
use specprobe_types::{Criterion, Item, Spec, Task};

use super::outline::{Outline, Section};
use super::statements::{self, Statement};
use super::topics::{self, Topic};
use super::{tasks, wording};

const REQUIREMENTS: [Topic; 2] = [Topic::Requirement, Topic::Requirements];

/// The maximum bytes in a requirement's name, which is repeated on each of its statements.
const LONGEST_NAME: usize = 300;

/// Reads every field of a spec except the title and the goal.
pub fn read(outline: &Outline) -> Spec {
    let mut acceptance = stated_criteria(outline);
    let mut limits = vec![Topic::Constraints, Topic::NonGoals, Topic::Assumptions];
    let requirements = || outline.about(&REQUIREMENTS).flat_map(requirements);
    // If a document states no acceptance criteria, its requirements are used instead.
    if acceptance.is_empty() && requirements().next().is_some() {
        acceptance = requirements().map(|item| Criterion::new(item.text, item.line)).collect();
    } else {
        limits.extend(REQUIREMENTS);
    }
    if acceptance.is_empty() {
        acceptance = outline.about(&[Topic::Verification]).flat_map(listed_criteria).collect();
    }
    if acceptance.is_empty() {
        let told = outline.about(&[Topic::UserStory]).flat_map(|section| statements::all(&section.blocks));
        acceptance = told.filter(|statement| !statement.is_prose).map(criterion).collect();
    }
    if acceptance.is_empty() {
        let anywhere = outline.sections.iter().filter(|section| section.topic != Some(Topic::Log));
        acceptance = anywhere
            .flat_map(|section| statements::all(&section.blocks))
            .filter(Statement::is_scenario)
            .map(criterion)
            .collect();
    }
    let headed = |topic| {
        outline
            .about(&[topic])
            .filter(|section| section.level.is_some_and(|level| level <= 2))
            .flat_map(items)
            .collect()
    };
    Spec {
        acceptance,
        inputs: headed(Topic::Input),
        outputs: headed(Topic::Output),
        constraints: outline.about(&limits).flat_map(constraints).collect(),
        risks: outline.about(&[Topic::Risks, Topic::Risk, Topic::EdgeCases]).flat_map(risks).collect(),
        tasks: own_tasks(outline),
        ..Spec::default()
    }
}

fn stated_criteria(outline: &Outline) -> Vec<Criterion> {
    let nexts = outline.sections.iter().skip(1).map(Some).chain([None]);
    let criteria = |(section, next): (&Section, Option<&Section>)| match section.topic {
        Some(Topic::Scenario) => scenario(section).into_iter().collect(),
        Some(Topic::Acceptance) if is_bare_heading(section, next) => {
            vec![Criterion::new(topics::own_name(&section.heading), section.line)]
        }
        Some(Topic::Acceptance) => listed_criteria(section),
        _ => Vec::new(),
    };
    let mut stated: Vec<_> = outline.sections.iter().zip(nexts).flat_map(criteria).collect();
    // Even if other requirements label their criteria, one may just list its scenarios.
    if !stated.is_empty() {
        let listed = outline.about(&[Topic::Requirement]).flat_map(|section| statements::all(&section.blocks));
        stated.extend(listed.filter(|it| !it.is_prose && it.is_scenario()).map(criterion));
        stated.sort_by_key(|criterion| criterion.line);
    }
    stated
}

/// Returns whether a section is an empty heading under the criteria, and so is a criterion itself.
fn is_bare_heading(section: &Section, next: Option<&Section>) -> bool {
    let is_last_word = next.is_none_or(|next| next.level.is_some() && next.level <= section.level);
    let names_nothing =
        topics::of_heading(&section.heading).is_none() && !topics::own_name(&section.heading).is_empty();
    section.parent == Some(Topic::Acceptance)
        && section.level.is_some()
        && section.blocks.is_empty()
        && is_last_word
        && names_nothing
}

/// Converts a scenario to a criterion, unless it has no outcome and is outside the requirements and criteria.
fn scenario(section: &Section) -> Option<Criterion> {
    let text = statements::whole(section);
    let is_expected =
        matches!(section.parent, Some(Topic::Acceptance | Topic::Requirement | Topic::UserStory | Topic::Requirements));
    (!text.is_empty() && (is_expected || wording::has_outcome(&text))).then(|| Criterion::new(text, section.line))
}

fn listed_criteria(section: &Section) -> Vec<Criterion> {
    statements::listed(section).into_iter().map(criterion).collect()
}

fn criterion(statement: Statement) -> Criterion {
    Criterion::new(statement.text, statement.line)
}

fn items(section: &Section) -> Vec<Item> {
    statements::listed(section).into_iter().map(item).collect()
}

fn item(statement: Statement) -> Item {
    Item { name: statement.number, ..Item::new(statement.text, statement.line) }
}

fn risks(section: &Section) -> Vec<Item> {
    match section.topic {
        Some(Topic::Risk) => [Item::new(statements::whole(section), section.line)]
            .into_iter()
            .filter(|risk| !risk.text.is_empty())
            .collect(),
        _ => items(section),
    }
}

fn constraints(section: &Section) -> Vec<Item> {
    let named = |english: &str, chinese: &str| {
        let name = |item: Item| Item { name: Some(Language::of(&item.text).pick(english, chinese).into()), ..item };
        items(section).into_iter().map(name).collect()
    };
    match section.topic {
        Some(Topic::NonGoals) => named("Out of scope", "不做"),
        Some(Topic::Assumptions) => named("Assumption", "假设"),
        Some(Topic::Constraints) => items(section),
        _ => requirements(section),
    }
}

/// Returns a section's requirements. Prose is included only if it states an obligation.
fn requirements(section: &Section) -> Vec<Item> {
    let is_name = |name: &String| section.topic == Some(Topic::Requirement) && (1..=LONGEST_NAME).contains(&name.len());
    let name = Some(topics::own_name(&section.heading)).filter(is_name);
    let counts = |it: &Statement| !it.is_prose || it.number.is_some() || it.is_scenario() || wording::obliges(&it.text);
    let named = |item: Item| Item { name: item.name.or_else(|| name.clone()), ..item };
    let mut required = Vec::<Item>::new();
    // Whether the last sentence ended with a colon, as in "shall:", so that the list below completes it.
    let mut is_open = false;
    for statement in statements::all(&section.blocks) {
        match required.last_mut() {
            Some(lead) if is_open && !statement.is_prose && statement.number.is_none() => {
                lead.text.extend(["\n- ", &statement.text])
            }
            _ => {
                is_open = counts(&statement) && statement.is_prose && statement.text.ends_with([':', '：']);
                required.extend(counts(&statement).then(|| named(item(statement))));
            }
        }
    }
    required
}

fn own_tasks(outline: &Outline) -> Vec<Task> {
    let blocks: Vec<_> = outline.about(&[Topic::Tasks]).flat_map(|section| &section.blocks).collect();
    tasks::from_blocks(blocks.into_iter())
}
