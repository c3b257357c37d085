//! Converts a section's blocks to statements: one per list item with its details, per table row, or per scenario.

use specprobe_types::text::Language;

use super::blocks::{Block, BlockKind};
use super::outline::Section;
use super::topics::{self, Topic};
use super::wording::{self, StepKeyword};
use crate::typed::list_item;

/// Columns that number or track a row. They are dropped because they change while the row's meaning does not.
const BOOKKEEPING: [&str; 14] =
    ["", "#", "id", "no", "no.", "ac", "status", "done", "priority", "编号", "序号", "状态", "优先级", "完成"];
/// The maximum bytes in a list's lead-in for it to be repeated on each item.
const LONGEST_LEAD: usize = 100;
/// The maximum bytes in a background, which is repeated on each scenario.
const LONGEST_BACKGROUND: usize = 1000;
/// Deeper items are indented no further.
const DEEPEST: usize = 8;

pub struct Statement {
    /// A positional label, such as `SC-001`, that was removed from the text.
    pub number: Option<String>,
    pub text: String,
    pub line: u32,
    /// Whether this is a paragraph. Next to a list, a paragraph may be only a remark.
    pub is_prose: bool,
}

impl Statement {
    fn new(text: &str, line: u32, is_prose: bool) -> Self {
        let text = wording::plain(wording::checkbox(text).map_or(text, |(_, rest)| rest));
        let text = text.trim_start_matches(wording::TICKS).trim_start_matches(['\u{fe0f}', ' ']);
        Self { number: None, text: wording::unstruck(text), line, is_prose }.unnumbered(false)
    }

    fn unnumbered(self, bare: bool) -> Self {
        let Some((number, rest)) = wording::number(&self.text, bare).filter(|_| self.number.is_none()) else {
            return self;
        };
        // In "FR-1 passes" and "US 50 states are listed", the number is a part of the sentence.
        let runs_on = self.text.len() == number.len() + 1 + rest.len();
        let is_plain = !bare && !number.contains(['-', '#']) && !number.starts_with("AC");
        let is_subject = rest.len() <= 2 * number.len() || (is_plain && rest.starts_with(char::is_lowercase));
        if (runs_on && is_subject) || !wording::is_positional(number) {
            return self;
        }
        Self { number: Some(number.into()), text: rest.into(), ..self }
    }

    /// Returns `false` for a statement that is struck out, blank, or only says "none".
    fn says_something(&self) -> bool {
        let word = self.text.trim_matches(|c: char| !c.is_alphanumeric());
        !self.text.starts_with("~~")
            && !["", "none", "n/a", "无", "暂无"].iter().any(|nothing| word.eq_ignore_ascii_case(nothing))
    }

    pub fn is_scenario(&self) -> bool {
        matches!(wording::step(&self.text), Some(StepKeyword::Given | StepKeyword::When))
            && wording::has_outcome(&self.text)
    }
}

/// Returns every statement, in order.
pub fn all(blocks: &[Block]) -> Vec<Statement> {
    let mut statements = pieces(blocks);
    let listed = || {
        statements
            .iter()
            .filter(|statement| !statement.is_prose || statement.text.starts_with(|c: char| c.is_ascii_digit()))
    };
    fn dotted(statement: &Statement) -> Option<(&str, &str)> {
        wording::number(&statement.text, true)?.0.rsplit_once('.')
    }
    // `2.1` and `2.2` are numbering; `1.5 seconds` and `2.5 MB` are not.
    let counts = |(first, second): (&Statement, &Statement)| match (dotted(first), dotted(second)) {
        (Some((group, last)), Some((next_group, _))) => group == next_group || last == "1",
        _ => false,
    };
    if listed().zip(listed().skip(1)).next().is_some_and(counts) && listed().all(|it| dotted(it).is_some()) {
        statements = statements.into_iter().map(|statement| statement.unnumbered(true)).collect();
    }
    statements.iter_mut().for_each(|statement| statement.text = statement.text.trim().into());
    statements.retain(Statement::says_something);
    join_steps(statements)
}

/// Returns the statements of a list without the remarks around it, or the prose if there is no list.
pub fn listed(section: &Section) -> Vec<Statement> {
    let statements = all(&section.blocks);
    let is_listed =
        |statement: &Statement| !statement.is_prose || statement.number.is_some() || statement.is_scenario();
    let has_list = statements.iter().any(is_listed);
    let binding = |lead: &str| {
        let lead = wording::plain(lead).trim_end_matches([':', '：']).to_owned();
        (lead.len() <= LONGEST_LEAD && wording::binds(&lead)).then_some(lead)
    };
    let mut lead = Some(&section.heading).filter(|heading| topics::forbids(heading)).cloned();
    let (mut kept, mut lists_pointers) = (Vec::new(), false);
    for mut statement in statements {
        let is_pointer = wording::only_refers(&statement.text);
        lists_pointers &= !statement.is_prose;
        if statement.is_prose && statement.text.ends_with([':', '：']) {
            (lead, lists_pointers) = (binding(&statement.text), is_pointer);
        } else if is_pointer || (lists_pointers && !statement.is_scenario() && !wording::demands(&statement.text)) {
            continue;
        } else if is_listed(&statement) || !has_list {
            if let Some(lead) = lead.as_ref().filter(|_| statement.number.is_none() && !statement.is_scenario()) {
                statement.text = [lead.as_str(), Language::of(lead).pick(": ", "："), &statement.text].concat();
            }
            kept.push(statement);
        } else {
            lead = None;
            kept.extend(Some(statement).filter(|it| wording::demands(&it.text) && !wording::is_preamble(&it.text)));
        }
    }
    kept
}

/// Returns a whole section as one text, starting with its name.
pub fn whole(section: &Section) -> String {
    let line = |block: &Block| match &block.kind {
        BlockKind::Item(0) | BlockKind::Paragraph => Statement::new(&block.text, 0, false).text,
        BlockKind::Item(depth) => detail(*depth, block),
        BlockKind::Header(cells) | BlockKind::Row(cells) => wording::plain(&format!("| {} |", cells.join(" | "))),
        _ => block.text.clone(),
    };
    let lines = [topics::own_name(&section.heading)].into_iter().chain(section.blocks.iter().map(line));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").trim().into()
}

fn detail(depth: usize, item: &Block) -> String {
    format!("{}- {}", "  ".repeat(depth.clamp(1, DEEPEST) - 1), Statement::new(&item.text, 0, false).text)
}

fn pieces(blocks: &[Block]) -> Vec<Statement> {
    let mut pieces = Vec::<Statement>::new();
    let (mut header, mut top): (&[String], _) = (&[], 0);
    for (index, block) in blocks.iter().enumerate() {
        match (&block.kind, pieces.last_mut()) {
            (&BlockKind::Item(depth), Some(parent)) if depth > top => {
                parent.text.extend(["\n".into(), detail(depth - top, block)])
            }
            (&BlockKind::Item(depth), _) if blocks.get(index + 1).is_some_and(|next| groups(block, depth, next)) => {
                top = depth + 1
            }
            (&BlockKind::Item(depth), _) => {
                top = depth;
                pieces.push(Statement::new(&block.text, block.line, false));
            }
            (BlockKind::Paragraph, _) => pieces.push(Statement::new(&block.text, block.line, true)),
            (BlockKind::Header(cells), _) => header = cells,
            // A grid of checkboxes tracks progress.
            (BlockKind::Row(cells), _)
                if cells.len() > 2
                    && cells[1..].iter().all(|cell| matches!(wording::checkbox(cell), Some((_, "")))) => {}
            (BlockKind::Row(cells), _) => pieces.push(row(header, cells, block.line)),
            (BlockKind::Code, _) if is_gherkin(&block.text) => pieces.extend(fenced_scenarios(block)),
            // A list that was indented too far, or pasted into a code fence.
            (BlockKind::Code, _) if blocks.len() == 1 && block.text.lines().all(|line| list_item(line).is_some()) => {
                let items = block.text.lines().filter_map(list_item);
                pieces.extend(items.map(|item| Statement::new(item, block.line, false)));
            }
            (BlockKind::Code, Some(lead)) if lead.text.ends_with([':', '：']) => lead.text.extend(["\n", &block.text]),
            _ => {}
        }
    }
    pieces
}

/// Returns whether an item is only a heading for the checkboxes or numbered statements below it.
fn groups(item: &Block, depth: usize, next: &Block) -> bool {
    let is_marked = |block: &Block| {
        wording::checkbox(&block.text).is_some() || wording::number(&wording::plain(&block.text), false).is_some()
    };
    next.kind == BlockKind::Item(depth + 1) && is_marked(next) && !is_marked(item)
}

fn row(header: &[String], cells: &[String], line: u32) -> Statement {
    let (mut number, mut parts) = (None, Vec::new());
    for (name, cell) in header.iter().zip(cells) {
        let name = wording::plain(&name[..name.floor_char_boundary(100)]);
        let cell = wording::plain(wording::checkbox(cell).map_or(cell, |(_, rest)| rest));
        let column = name.to_lowercase();
        let is_http_status =
            ["status", "状态"].contains(&column.as_str()) && cell.starts_with(|c: char| c.is_ascii_digit());
        let is_bookkeeping = BOOKKEEPING.contains(&column.as_str()) && cell.chars().count() <= 12 && !is_http_status;
        match wording::number(&cell, false) {
            Some((found, "")) => number = number.or(Some(found.to_owned())),
            _ if is_bookkeeping || !cell.contains(char::is_alphanumeric) => {}
            _ => parts.push((name, cell)),
        }
    }
    let text = match parts.as_slice() {
        [(_, only)] => only.clone(),
        _ => parts.iter().map(|(name, cell)| format!("{name}: {cell}")).collect::<Vec<_>>().join("; "),
    };
    Statement { number, text, line, is_prose: false }.unnumbered(false)
}

fn is_gherkin(code: &str) -> bool {
    let has = |kinds: &[StepKeyword]| {
        code.lines().any(|line| wording::step(line.trim()).is_some_and(|step| kinds.contains(&step)))
    };
    has(&[StepKeyword::Given, StepKeyword::When])
        && has(&[StepKeyword::Then])
        && !code.lines().any(|line| ["fi", "end"].contains(&line.trim()))
}

/// Extracts the scenarios from a code block. Each starts at its heading or, if there are no headings, at the first step
/// after an outcome.
fn fenced_scenarios(code: &Block) -> Vec<Statement> {
    let is_heading = |text: &str| topics::of_heading(text) == Some(Topic::Scenario) || text.starts_with("Scenario");
    let lines = code.text.lines().map(str::trim).zip(code.line + 1..);
    let lines = lines.filter(|(text, _)| !text.is_empty() && !text.starts_with(['#', '@']));
    let has_headings = lines.clone().any(|(text, _)| is_heading(text));
    let (mut scenarios, mut background) = (Vec::<Statement>::new(), String::new());
    let mut is_concluded = true;
    for (text, line) in lines {
        let step = wording::step(text);
        if is_heading(text) {
            scenarios.push(Statement::new(&(topics::own_name(text) + &background), line, false));
        } else if !has_headings && is_concluded && matches!(step, Some(StepKeyword::Given | StepKeyword::When)) {
            scenarios.push(Statement::new(text, line, false));
            is_concluded = false;
        } else if let Some(scenario) = scenarios.last_mut() {
            scenario.text.extend(["\n", text]);
            is_concluded |= step == Some(StepKeyword::Then);
        } else if step.is_some() && background.len() + text.len() < LONGEST_BACKGROUND {
            background.extend(["\n", text]);
        }
    }
    scenarios
}

/// Joins steps that are written as separate items into one statement.
fn join_steps(statements: Vec<Statement>) -> Vec<Statement> {
    let mut joined = Vec::<Statement>::new();
    // The last kind of step reached by the scenario in the previous statement.
    let mut reached = None;
    for statement in statements {
        let step = wording::step(&statement.text);
        let has_outcome = wording::has_outcome(&statement.text);
        // "WHEN it starts, nothing changes" already has its outcome, so what follows is a new statement.
        let awaits_outcome =
            || joined.last().is_some_and(|last| !last.text.trim_end_matches([',', '，']).contains([',', '，']));
        let goes_on = match (reached, step) {
            (Some(_), Some(StepKeyword::Then | StepKeyword::And))
            | (Some(StepKeyword::Given), Some(StepKeyword::When)) => statement.number.is_none(),
            (Some(StepKeyword::Given | StepKeyword::When), None) => {
                statement.text.starts_with("THE ") && has_outcome && awaits_outcome()
            }
            _ => false,
        };
        reached = match step {
            _ if has_outcome && (goes_on || step.is_some()) => Some(StepKeyword::Then),
            Some(StepKeyword::And) => reached.filter(|_| goes_on),
            step => step,
        };
        match joined.last_mut().filter(|_| goes_on) {
            Some(scenario) => scenario.text.extend(["\n", &statement.text]),
            None => joined.push(statement),
        }
    }
    joined
}
