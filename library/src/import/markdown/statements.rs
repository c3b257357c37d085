//! A section's blocks → statements: each list item with its details, each table row, each whole scenario.

use super::blocks::{Block, Kind};
use super::outline::Section;
use super::topics;
use super::wording::{self, Step};

/// Columns that number or track a row, and so change while its meaning does not.
const BOOKKEEPING: [&str; 14] =
    ["", "#", "id", "no", "no.", "ac", "status", "done", "priority", "编号", "序号", "状态", "优先级", "完成"];
/// Deeper items are indented no further.
const DEEPEST: usize = 8;

pub struct Statement {
    /// A positional label that was taken off the text.
    pub number: Option<String>,
    pub text: String,
    pub line: u32,
    /// A paragraph, which beside a list may only be a remark on it.
    pub is_prose: bool,
}

impl Statement {
    fn new(text: &str, line: u32, is_prose: bool) -> Self {
        let text = wording::plain(wording::checkbox(text).map_or(text, |(_, rest)| rest));
        let text = text.trim_start_matches(['✅', '☑', '✔', '☐', '⬜', '\u{fe0f}', ' ']);
        Self { number: None, text: text.into(), line, is_prose }.unnumbered(false)
    }

    fn unnumbered(self, bare: bool) -> Self {
        match wording::number(&self.text, bare).filter(|_| self.number.is_none()) {
            // In "FR-1 passes" the number is the subject.
            Some((number, rest))
                if rest.len() <= 2 * number.len() && self.text.len() == number.len() + 1 + rest.len() =>
            {
                self
            }
            Some((number, rest)) => Self { number: Some(number.into()), text: rest.into(), ..self },
            None => self,
        }
    }

    /// What is struck out no longer applies.
    fn says_something(&self) -> bool {
        let word = self.text.trim_matches(|c: char| !c.is_alphanumeric());
        !self.text.starts_with("~~")
            && !["", "none", "n/a", "无", "暂无"].iter().any(|nothing| word.eq_ignore_ascii_case(nothing))
    }

    pub fn is_scenario(&self) -> bool {
        matches!(wording::step(&self.text), Some(Step::Given | Step::When)) && wording::has_outcome(&self.text)
    }
}

/// Every statement, in order.
pub fn all(blocks: &[Block]) -> Vec<Statement> {
    let mut statements = pieces(blocks);
    let listed = || {
        statements
            .iter()
            .filter(|statement| !statement.is_prose || statement.text.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_dotted =
        |statement: &Statement| wording::number(&statement.text, true).is_some_and(|(number, _)| number.contains('.'));
    if listed().count() > 1 && listed().all(is_dotted) {
        statements = statements.into_iter().map(|statement| statement.unnumbered(true)).collect();
    }
    statements.iter_mut().for_each(|statement| statement.text = statement.text.trim().into());
    statements.retain(Statement::says_something);
    join_steps(statements)
}

/// The statements of a list, without the prose around it; where there is no list, the prose.
pub fn listed(blocks: &[Block]) -> Vec<Statement> {
    let mut statements = all(blocks);
    let is_listed =
        |statement: &Statement| !statement.is_prose || statement.number.is_some() || statement.is_scenario();
    if statements.iter().any(is_listed) {
        statements.retain(is_listed);
    }
    statements.retain(|statement| !statement.is_prose || !statement.text.ends_with([':', '：']));
    statements
}

/// A section as one text, under its name.
pub fn whole(section: &Section) -> String {
    let line = |block: &Block| match &block.kind {
        Kind::Item(0) | Kind::Paragraph => Statement::new(&block.text, 0, false).text,
        Kind::Item(depth) => detail(*depth, block),
        Kind::Header(cells) | Kind::Row(cells) => wording::plain(&format!("| {} |", cells.join(" | "))),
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
            (&Kind::Item(depth), Some(parent)) if depth > top => {
                parent.text.extend(["\n".into(), detail(depth - top, block)])
            }
            (&Kind::Item(depth), _) if blocks.get(index + 1).is_some_and(|next| groups(block, depth, next)) => {
                top = depth + 1
            }
            (&Kind::Item(depth), _) => {
                top = depth;
                pieces.push(Statement::new(&block.text, block.line, false));
            }
            (Kind::Paragraph, _) => pieces.push(Statement::new(&block.text, block.line, true)),
            (Kind::Header(cells), _) => header = cells,
            // A grid of checkboxes tracks progress.
            (Kind::Row(cells), _)
                if cells.len() > 2
                    && cells[1..].iter().all(|cell| matches!(wording::checkbox(cell), Some((_, "")))) => {}
            (Kind::Row(cells), _) => pieces.push(row(header, cells, block.line)),
            (Kind::Code, _) if is_gherkin(&block.text) => pieces.extend(fenced_scenarios(block)),
            (Kind::Code, Some(lead)) if lead.text.ends_with([':', '：']) => lead.text.extend(["\n", &block.text]),
            _ => {}
        }
    }
    pieces
}

/// Whether an item only heads the checkboxes or numbered statements below it.
fn groups(item: &Block, depth: usize, next: &Block) -> bool {
    let is_marked = |block: &Block| {
        wording::checkbox(&block.text).is_some() || wording::number(&wording::plain(&block.text), false).is_some()
    };
    next.kind == Kind::Item(depth + 1) && is_marked(next) && !is_marked(item)
}

fn row(header: &[String], cells: &[String], line: u32) -> Statement {
    let (mut number, mut parts) = (None, Vec::new());
    for (name, cell) in header.iter().zip(cells) {
        let name = wording::plain(&name[..name.floor_char_boundary(100)]);
        let cell = wording::plain(wording::checkbox(cell).map_or(cell, |(_, rest)| rest));
        let is_bookkeeping = BOOKKEEPING.contains(&name.to_lowercase().as_str()) && cell.chars().count() <= 12;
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
    let has =
        |kinds: &[Step]| code.lines().any(|line| wording::step(line.trim()).is_some_and(|step| kinds.contains(&step)));
    has(&[Step::Given, Step::When])
        && has(&[Step::Then])
        && !code.lines().any(|line| ["fi", "end"].contains(&line.trim()))
}

fn fenced_scenarios(code: &Block) -> Vec<Statement> {
    let mut scenarios = Vec::<Statement>::new();
    let mut is_concluded = true;
    for (text, line) in code
        .text
        .lines()
        .map(str::trim)
        .zip(code.line + 1..)
        .filter(|(text, _)| !text.is_empty() && !text.starts_with(['#', '@']))
    {
        let (step, is_heading) = (
            wording::step(text),
            topics::of_heading(text) == Some(topics::Topic::Scenario) || text.starts_with("Scenario"),
        );
        if is_heading || (is_concluded && matches!(step, Some(Step::Given | Step::When))) {
            scenarios.push(Statement::new(&if is_heading { topics::own_name(text) } else { text.into() }, line, false));
            is_concluded = false;
        } else if let Some(scenario) = scenarios.last_mut() {
            scenario.text.extend(["\n", text]);
            is_concluded |= step == Some(Step::Then);
        }
    }
    scenarios
}

/// Steps that are written as separate items make one statement.
fn join_steps(statements: Vec<Statement>) -> Vec<Statement> {
    let mut joined = Vec::<Statement>::new();
    // How far the scenario in the last statement has got.
    let mut reached = None;
    for statement in statements {
        let step = wording::step(&statement.text);
        let has_outcome = wording::has_outcome(&statement.text);
        // After "WHEN it starts, nothing changes" comes a new statement, not an outcome.
        let awaits_outcome =
            || joined.last().is_some_and(|last| !last.text.trim_end_matches([',', '，']).contains([',', '，']));
        let goes_on = match (reached, step) {
            (Some(_), Some(Step::Then | Step::And)) | (Some(Step::Given), Some(Step::When)) => {
                statement.number.is_none()
            }
            (Some(Step::Given | Step::When), None) => {
                statement.text.starts_with("THE ") && has_outcome && awaits_outcome()
            }
            _ => false,
        };
        reached = match step {
            _ if has_outcome && (goes_on || step.is_some()) => Some(Step::Then),
            Some(Step::And) => reached.filter(|_| goes_on),
            step => step,
        };
        match joined.last_mut().filter(|_| goes_on) {
            Some(scenario) => scenario.text.extend(["\n", &statement.text]),
            None => joined.push(statement),
        }
    }
    joined
}
