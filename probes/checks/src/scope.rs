//! Selecting the pieces of an output that a check is about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Vars;
use specprobe_types::text::Language;

use super::answer::Context;
use super::document::{Piece, Shape};
use super::finding::{Finding, Found, Truth};
use super::json::{self, Field};
use super::literal::Filled;
use super::name::{Likeness, Name};
use super::outline::{LABEL_LEVEL, fenced};
use super::prose::{self, LineKind};
use super::unit::pattern;
use super::{Text, Unit, calls, sections, written};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// One of the output's files; `*.csv` stands for any of that kind.
    File(Text),
    /// What stands under a heading, or a workbook's sheet.
    Section(Text),
    /// The table under such a heading, or the only table.
    Table(Text),
    /// Each cell of a column.
    Column(Text),
    /// A JSON field, of each element in an array; or a path such as `$.items[*].id`.
    Field(Text),
    /// The field, column or section of this name, whichever there is.
    Part(Text),
    /// The same, or the whole output where the output itself is that thing.
    PartOrWhole(Text),
    /// The heading that is this text, or else its first occurrence.
    Text(Text),
    /// All that the application retrieved, as one text.
    Context,
    /// The arguments of each call of a tool.
    Call(Text),
    /// The whole sample, unless one of these names may not be a tool's: the output has it as code, or it may
    /// stand for a tool that was called, as "weather tool" may for any. The check is then left to a judge.
    IfTools(#[serde(deserialize_with = "written::filled")] Vec<Text>),
    Each(Unit),
    First(Unit),
    Last(Unit),
    /// Counted from 1.
    Nth {
        of: Unit,
        number: usize,
    },
    /// What another step selects. Where that finds nothing, the check is left to a judge and does not fail.
    IfPresent(Box<Step>),
}

type Pieces<'d> = Vec<Piece<'d>>;

impl Step {
    /// Wraps the step so that finding nothing refers the check to a judge instead of failing it.
    pub fn if_present(self) -> Self {
        if matches!(self, Self::IfPresent(_)) { self } else { Self::IfPresent(Box::new(self)) }
    }

    /// Returns the step without any `if_present` around it.
    pub fn bare(&self) -> &Self {
        if let Self::IfPresent(step) = self { step.bare() } else { self }
    }

    /// Returns the unit that the step selects from, or `None` if it selects by name.
    pub fn unit(&self) -> Option<&Unit> {
        match self.bare() {
            Self::Each(of) | Self::First(of) | Self::Last(of) | Self::Nth { of, .. } => Some(of),
            _ => None,
        }
    }

    /// Binds the variables. If the name is a list variable, returns one step per item.
    pub(super) fn bind_each(&self, vars: &Vars) -> Vec<Self> {
        let each = |name: &Text, step: fn(Text) -> Self| name.bind_each(vars).into_iter().map(step).collect();
        match self {
            Self::File(name) => each(name, Self::File),
            Self::Section(name) => each(name, Self::Section),
            Self::Table(name) => each(name, Self::Table),
            Self::Column(name) => each(name, Self::Column),
            Self::Field(name) => each(name, Self::Field),
            Self::Part(name) => each(name, Self::Part),
            Self::Text(name) => each(name, Self::Text),
            Self::IfPresent(step) => step.bind_each(vars).into_iter().map(Self::if_present).collect(),
            _ => vec![self.bind(vars)],
        }
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        let mut step = self.clone();
        match &mut step {
            Self::File(name)
            | Self::Section(name)
            | Self::Table(name)
            | Self::Column(name)
            | Self::Field(name)
            | Self::Part(name)
            | Self::PartOrWhole(name)
            | Self::Call(name)
            | Self::Text(name) => *name = name.bind(vars),
            Self::IfTools(names) => names.iter_mut().for_each(|name| *name = name.bind(vars)),
            Self::Context => {}
            Self::Each(of) | Self::First(of) | Self::Last(of) | Self::Nth { of, .. } => *of = of.bind(vars),
            Self::IfPresent(inner) => **inner = inner.bind(vars),
        }
        step
    }

    pub(super) fn describe(&self, language: Language) -> String {
        let noun = |unit: &Unit| unit.name(false, language);
        let (chinese, english) = match self {
            Self::File(name) => return say!(language, "file {name}", "文件{name}"),
            Self::Section(name) => return say!(language, "section {name}", "{name}章节"),
            Self::Table(name) => return say!(language, "table {name}", "{name}表"),
            Self::Column(name) => return say!(language, "column {name}", "{name}列"),
            Self::Field(name) if name.as_str() == "$" => return say!(language, "the JSON", "JSON"),
            Self::Field(name) => return say!(language, "field {name}", "{name}字段"),
            Self::Part(name) => return say!(language, "section, column or field {name}", "{name}（章节、列或字段）"),
            Self::PartOrWhole(name) => {
                return say!(language, "{name} (that part, or else the whole)", "{name}部分（没有则看全文）");
            }
            Self::Text(text) => return text.to_string(),
            Self::Context => return say!(language, "the context", "检索到的资料"),
            Self::Call(tool) => return say!(language, "call of {tool}", "{tool}的调用"),
            Self::IfTools(names) => {
                let listed = names.iter().map(Text::to_string).collect::<Vec<_>>().join(language.pick(", ", "、"));
                let tools = if names.len() == 1 { "is a tool" } else { "are tools" };
                return say!(language, "if {listed} {tools}", "若{listed}指工具");
            }
            Self::IfPresent(step) => {
                let place = step.describe(language);
                return say!(language, "{place} (if found)", "{place}（如果有）");
            }
            Self::Each(of) => (format!("每{}", noun(of)), format!("each {}", noun(of))),
            Self::First(of) => (format!("第一{}", noun(of)), format!("the first {}", noun(of))),
            Self::Last(of) => (format!("最后一{}", noun(of)), format!("the last {}", noun(of))),
            Self::Nth { of, number } => (format!("第 {number} {}", noun(of)), format!("{} {number}", noun(of))),
        };
        language.pick(english, chinese)
    }

    /// Returns the selected pieces, of which there is at least one. If the place clearly does not exist, the error is
    /// `Fails` rather than `Missing`, so that `not: has` can pass.
    pub(super) fn select<'d>(&self, piece: Piece<'d>, context: &Context) -> Found<Pieces<'d>> {
        let language = context.language;
        piece.ensure_recorded(language)?;
        if matches!(self.bare(), Self::Field(_) | Self::Part(_)) {
            piece.ensure_has_arguments(language)?;
        }
        let one = |piece: Option<Piece<'d>>| piece.into_iter().collect();
        let pieces: Pieces = match self {
            Self::IfPresent(step) => return step.select_if_present(piece, context),
            Self::File(name) => files(piece, &name.filled(language)?.text),
            Self::Section(name) => one(section(piece, &name.filled(language)?.name, Likeness::Inside)),
            Self::Table(name) => one(table(piece, &name.filled(language)?.name)),
            Self::Column(name) => match column(piece, &name.filled(language)?.name, Likeness::Ending, language)? {
                cells if cells.is_empty() && piece.json(language).is_ok() => field(piece, name, language)?,
                cells => cells,
            },
            Self::Field(name) => match piece.json(language) {
                Ok(_) => field(piece, name, language)?,
                Err(lack) if piece.text.contains('{') => return Err(lack),
                // Fall back to the fields of a CSV file or a form.
                Err(lack) => Some(part(piece, name, Likeness::Segment, language)?)
                    .filter(|found| !found.is_empty())
                    .ok_or(lack)?,
            },
            Self::Part(name) => part(piece, name, Likeness::Inside, language)?,
            Self::PartOrWhole(name) => match part(piece, name, Likeness::Ending, language)? {
                found if found.is_empty() && is_itself(piece, &*name.filled(language)?, context) => vec![piece],
                found => found,
            },
            Self::Text(text) => {
                let (_, first) = piece.search(&text.filled(language)?.needle, true, 1);
                let occurrence =
                    first.map(|(offset, _)| Piece { position: piece.slice(piece.text).position + offset, ..piece });
                one(section(piece, &text.filled(language)?.name, Likeness::Same).or(occurrence))
            }
            Self::Context => vec![piece.context(language)?],
            Self::Call(tool) => {
                let name = tool.filled(language)?;
                piece.calls(language)?.into_iter().filter(|call| calls::is_call_of(*call, &name)).collect()
            }
            Self::IfTools(names) => {
                names.iter().try_for_each(|name| calls::ensure_tool(name, piece, language))?;
                vec![piece]
            }
            // The model does not control the number of turns, so this is not its failure.
            Self::Nth { of: Unit::Replies, number } if *number > piece.replies().len() => {
                let lack = say!(language, "the sample has no reply {number}", "没有第 {number} 轮回复的记录");
                return Err(Finding::unrecorded(lack));
            }
            // The entries of a column are its cells.
            Self::Each(Unit::Items) if matches!(piece.shape, Shape::Cell(..)) => vec![piece],
            Self::Each(of) => of.pieces(piece, language)?,
            Self::First(of) => one(of.pieces(piece, language)?.first().copied()),
            Self::Last(of) => one(of.pieces(piece, language)?.last().copied()),
            Self::Nth { of, number } => one(of.pieces(piece, language)?.get(number.wrapping_sub(1)).copied()),
        };
        if pieces.is_empty() { Err(self.absence(language)) } else { Ok(pieces) }
    }

    fn absence(&self, language: Language) -> Finding {
        let place = match self {
            Self::Each(of) | Self::First(of) | Self::Last(of) => of.noun(language),
            Self::PartOrWhole(name) => Self::Part(name.clone()).describe(language),
            _ => self.describe(language),
        };
        Finding::new(false, say!(language, "no {place}", "没有{place}"))
    }

    fn select_if_present<'d>(&self, piece: Piece<'d>, context: &Context) -> Found<Pieces<'d>> {
        let language = context.language;
        let found = match self {
            // A heading that only contains the word is not clearly the intended part.
            Self::Part(name) => part(piece, name, Likeness::Ending, language),
            // Outside a conversation, "the first answer" may refer to part of the single output.
            _ if self.unit() == Some(&Unit::Replies) && piece.replies().len() == 1 => {
                Err(Finding::new(false, say!(language, "there is only one reply", "只有一轮回复")))
            }
            _ => self.select(piece, context),
        };
        let found = found.and_then(|pieces| if pieces.is_empty() { Err(self.absence(language)) } else { Ok(pieces) });
        found.map_err(|lack| lack.referred(language))
    }
}

/// Applies the steps in order. Returns the selected pieces, or a finding that says why there are none.
pub(super) fn select<'d>(steps: &[Step], from: &[Piece<'d>], context: &Context) -> Found<Pieces<'d>> {
    let mut pieces = from.to_vec();
    for step in steps {
        let mut selected = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            selected.extend(step.select(*piece, context).map_err(|lack| {
                let truth = if lack.truth == Truth::Fails { Truth::Missing } else { lack.truth };
                context.placed(Finding { truth, ..lack }, &pieces, index)
            })?);
        }
        pieces = selected;
    }
    Ok(pieces)
}

fn files<'d>(piece: Piece<'d>, name: &str) -> Pieces<'d> {
    let name = name.trim_start_matches("./").to_lowercase();
    let ending = name.strip_prefix('*').map_or_else(|| format!("/{name}"), Into::into);
    piece.files().filter(|file| format!("/{}", file.label.to_lowercase()).ends_with(&ending)).collect()
}

fn section<'d>(piece: Piece<'d>, name: &Name, worst: Likeness) -> Option<Piece<'d>> {
    let title = sections::title(piece).map(|title| title.start);
    let rated = piece.headings().iter().filter_map(|section| {
        let likeness = name.likeness(&section.name)?;
        // A title or an informal label must match the name exactly.
        let is_heading = section.level < LABEL_LEVEL && Some(section.start) != title;
        (likeness == Likeness::Same || is_heading && likeness <= worst).then_some(((!is_heading, likeness), section))
    });
    rated.min_by_key(|(rating, _)| *rating).map(|(_, section)| piece.section(section))
}

fn table<'d>(piece: Piece<'d>, name: &Name) -> Option<Piece<'d>> {
    let captioned = piece.headings().iter().filter(|section| name.likeness(&section.name).is_some());
    let named =
        section(piece, name, Likeness::Inside).into_iter().chain(captioned.map(|section| piece.section(section)));
    let only = || Some(piece.tables()).filter(|tables| tables.len() == 1)?.pop();
    named.take(8).find_map(|section| section.tables().first().copied()).or_else(only).map(|(table, _)| table)
}

/// Returns the named column's cells from every table that has it.
fn column<'d>(piece: Piece<'d>, name: &Name, worst: Likeness, language: Language) -> Found<Pieces<'d>> {
    let position = |names: &[Name], worst| name.best(names.iter().zip(0..), worst);
    if let Shape::Row(table, row) = piece.shape {
        return Ok(position(&table.names, worst).map(|column| piece.cell(table, row, column)).into_iter().collect());
    }
    let tables = piece.tables();
    let best = tables.iter().flat_map(|(_, table)| &table.names).filter_map(|found| name.likeness(found)).min();
    let Some(best) = best.filter(|best| *best <= worst) else { return Ok(Vec::new()) };
    let columns = tables.iter().filter_map(|&(at, table)| Some((at, table, position(&table.names, best)?)));
    let cells: Pieces =
        columns.flat_map(|(at, table, column)| table.rows.iter().map(move |row| at.cell(table, row, column))).collect();
    if cells.is_empty() {
        Err(Finding::missing(say!(language, "the table has no data rows", "表格没有数据行")))
    } else {
        Ok(cells)
    }
}

fn field<'d>(piece: Piece<'d>, name: &Text, language: Language) -> Found<Pieces<'d>> {
    let (value, filled) = (piece.json(language)?, name.filled(language)?);
    let Filled { text: key, name: spelling, .. } = &*filled;
    let found = match json::field(value, key, spelling) {
        Field::Nowhere if key.contains(['.', '[', '$']) => json::path(value, key)
            .map_or(Field::Nowhere, |values| Field::Everywhere(values.into_iter().enumerate().collect())),
        Field::Nowhere => json::nested_field(value, key, spelling),
        found => found,
    };
    match found {
        Field::Everywhere(values) => {
            Ok(values.into_iter().map(|(position, value)| piece.value(value, position)).collect())
        }
        Field::LackingIn(number) => Err(Finding::missing(say!(
            language,
            "element {number} has no field {name}",
            "第 {number} 个元素没有{name}字段"
        ))),
        Field::Nowhere => Ok(Vec::new()),
    }
}

fn part<'d>(piece: Piece<'d>, name: &Text, worst: Likeness, language: Language) -> Found<Pieces<'d>> {
    let spelling = &name.filled(language)?.name;
    let mut found = if piece.json(language).is_ok() { field(piece, name, language)? } else { Vec::new() };
    for worst in [Likeness::Same, worst] {
        if found.is_empty() {
            found = section(piece, spelling, worst).into_iter().collect();
        }
        if found.is_empty() {
            found = column(piece, spelling, worst.min(Likeness::Ending), language)?;
        }
    }
    if found.is_empty() {
        found = labelled_items(piece, spelling);
    }
    // Try a column with a shorter name, so that "Due dates" finds "Due".
    if found.is_empty() {
        let tables = piece.tables();
        let shorter =
            tables.iter().flat_map(|(_, table)| &table.names).find(|column| column.likeness(spelling).is_some());
        found = shorter.map_or(Ok(Vec::new()), |shorter| column(piece, shorter, Likeness::Same, language))?;
    }
    if found.is_empty() && spelling.is(&["subject line", "邮件主题", "主题行"]) {
        found.extend(
            ["subject", "主题"].into_iter().find_map(|label| section(piece, &Name::new(label), Likeness::Same)),
        );
    }
    if found.is_empty() && spelling.is(&["title", "headline", "标题", "题目"]) {
        found.extend(title(piece));
    }
    // In an essay without headings, the first and last paragraphs are the introduction and conclusion.
    if found.is_empty() && piece.is_whole() && sections::headings(piece).len() < 2 {
        let paragraphs =
            Some(prose::paragraphs(piece.text)).filter(|paragraphs| paragraphs.len() > 2).unwrap_or_default();
        let first = paragraphs.first().filter(|_| spelling.is(&["introduction", "intro", "引言", "导语"]));
        let last = paragraphs.last().filter(|_| spelling.is(&["conclusion", "结论", "结语"]));
        found.extend(first.or(last).map(|paragraph| piece.slice(paragraph)));
    }
    Ok(found)
}

/// Returns the values of list items such as `- Owner: Ana`.
fn labelled_items<'d>(piece: Piece<'d>, name: &Name) -> Pieces<'d> {
    let labelled = prose::items(piece.text).into_iter().filter_map(|(_, item)| item.split_once([':', '：']));
    let named = labelled.filter(|(label, _)| name.likeness(&Name::new(label)) == Some(Likeness::Same));
    named.map(|(_, value)| piece.slice(value.trim_matches(['*', ' ']))).collect()
}

/// Returns the text marked as a title, or else a short first line that is not a sentence.
fn title(piece: Piece) -> Option<Piece> {
    if let Some(marked) = pattern!(r"<<([^<>\n]+)>>").captures(piece.text).and_then(|found| found.get(1)) {
        return Some(piece.slice(marked.as_str()));
    }
    if fenced(piece.text).is_some() {
        return sections::title(piece).map(|title| piece.at(&title.heading));
    }
    let mut lines = prose::lines(piece.text).filter(|line| line.kind != LineKind::Gap);
    let first = lines.next()?;
    let is_title = first.kind == LineKind::Plain
        && prose::word_count(first.content) <= 30
        && !first.content.ends_with(['.', '。', ',', '，', ':', '：']);
    let heading = if is_title || first.kind == LineKind::Heading {
        Some(first)
    } else {
        lines.take(2).find(|line| line.kind == LineKind::Heading)
    };
    heading.map(|line| piece.slice(line.content.trim_matches(['*', '《', '》'])))
}

/// Returns whether a name such as "the summary" means the whole output. It does unless the output has sections and
/// neither the prompt's first line nor the title uses that name.
fn is_itself(piece: Piece, name: &Filled, context: &Context) -> bool {
    let goal = context.prompt.trim_start().lines().next().unwrap_or_default().to_lowercase();
    let stem: String = name.needle.text.chars().take(6).collect();
    sections::sections(piece).len() < 2
        || goal.contains(&stem)
        || sections::title(piece)
            .is_some_and(|title| name.name.likeness(&title.name).is_some_and(|likeness| likeness <= Likeness::Ending))
}
