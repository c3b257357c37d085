//! Groups blocks into sections. Each gets a topic from its own heading or an enclosing one.

use super::blocks::{Block, BlockKind};
use super::topics::{self, Topic};
use super::wording;

pub struct Section {
    /// The heading or label. It is empty if the section resumes a heading's text after a labelled part.
    pub heading: String,
    pub line: u32,
    /// The heading level, or `None` for a label.
    pub level: Option<u8>,
    pub topic: Option<Topic>,
    /// The topic of the enclosing section.
    pub parent: Option<Topic>,
    pub blocks: Vec<Block>,
}

pub struct Outline {
    pub title: Option<String>,
    pub sections: Vec<Section>,
}

impl Outline {
    pub fn of(blocks: Vec<Block>) -> Self {
        let is_top = |block: &&Block| block.kind == BlockKind::Heading(1);
        let first = blocks.iter().find(|block| matches!(block.kind, BlockKind::Heading(_)));
        let stands_alone = blocks.iter().filter(is_top).count() == 1;
        let title = first.filter(is_top).filter(|first| match topics::of_heading(&first.text) {
            Some(Topic::Requirements) | None => true,
            Some(_) => {
                stands_alone && !topics::names_criteria(first.text.split([':', '：']).next().unwrap_or_default())
            }
        });
        let title = title.map(|title| (title.line, wording::plain(&title.text)));

        let mut builder =
            Builder { sections: Vec::new(), headings: Vec::new(), label: None, grouped: false, in_table: false };
        builder.resume(1);
        for block in blocks {
            match block.kind {
                BlockKind::Heading(_) if title.as_ref().is_some_and(|(line, _)| *line == block.line) => {}
                BlockKind::Heading(level) => builder.heading(level, block),
                _ => builder.body(block),
            }
        }
        Self { title: title.map(|(_, title)| title), sections: builder.sections }
    }

    pub fn about(&self, topics: &[Topic]) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.topic.is_some_and(|topic| topics.contains(&topic)))
    }
}

struct Builder {
    sections: Vec<Section>,
    /// The enclosing headings' levels and topics.
    headings: Vec<(u8, Option<Topic>)>,
    /// The depth of the enclosing list item, if that item is a label.
    label: Option<usize>,
    /// Whether labels are currently subgroups within an acceptance criteria label.
    grouped: bool,
    /// Whether the current block is in a table that has a column of acceptance criteria.
    in_table: bool,
}

/// Returns the topic of a section whose heading names `own`, inside a section about `parent`.
fn within(parent: Option<Topic>, own: Option<Topic>) -> Option<Topic> {
    use Topic::*;
    match (parent, own) {
        (Some(Log), _) => parent,
        (Some(Scenario), Some(Acceptance) | None) => Some(Acceptance),
        (Some(Acceptance), Some(Requirements | Constraints | EdgeCases | Verification | Input | Output)) => parent,
        (Some(Risks), Some(Requirement)) => Some(Risk),
        (Some(Risk), _) => Some(Aside),
        (Some(Constraints | NonGoals | Risks | Tasks), Some(Requirement | UserStory | Requirements | Verification)) => {
            parent
        }
        (Some(Tasks), Some(Acceptance)) => Some(Verification),
        // A function's parameters and return value are not the spec's input and output.
        (Some(_), Some(Input | Output)) => parent,
        _ => own.or(parent),
    }
}

impl Builder {
    fn enclosing(&self) -> Option<Topic> {
        self.headings.last().and_then(|&(_, topic)| topic)
    }

    fn open(&mut self, heading: String, line: u32, level: Option<u8>, parent: Option<Topic>, own: Option<Topic>) {
        self.sections.push(Section { heading, line, level, topic: within(parent, own), parent, blocks: Vec::new() });
    }

    fn resume(&mut self, line: u32) {
        self.open(String::new(), line, None, self.enclosing(), None);
    }

    fn heading(&mut self, level: u8, block: Block) {
        self.headings.retain(|&(outer, _)| outer < level);
        // Below `## Acceptance criteria`, headings such as `### Summary` and `### Risks` only group the criteria.
        let groups_criteria = |own: &Topic| {
            use Topic::*;
            matches!(self.headings.last(), Some((2.., Some(Acceptance))))
                && matches!(own, Summary | Goal | Background | Risks | Tasks | Requirement | UserStory)
        };
        let own = topics::of_heading(&block.text).filter(|own| !groups_criteria(own));
        self.headings.push((level, within(self.enclosing(), own)));
        let parent = self.headings.iter().rev().nth(1).and_then(|&(_, topic)| topic);
        self.open(block.text, block.line, Some(level), parent, own);
        (self.label, self.grouped, self.in_table) = (None, false, false);
    }

    fn body(&mut self, mut block: Block) {
        if self.in_table && !matches!(block.kind, BlockKind::Row(_)) {
            self.in_table = false;
            self.resume(block.line);
        }
        if let Some(depth) = self.label {
            match &mut block.kind {
                BlockKind::Item(inner) if *inner > depth => *inner -= depth + 1,
                _ => {
                    self.label = None;
                    self.resume(block.line);
                }
            }
        }
        let is_free = self.label.is_none() && !matches!(self.enclosing(), Some(Topic::Scenario | Topic::Risk));
        match (&block.kind, wording::label(&block.text).filter(|_| is_free)) {
            (BlockKind::Rule, _) => {}
            (BlockKind::Header(names), _)
                if is_free
                    && !self.is_in_list()
                    && names.iter().any(|name| topics::names_criteria(&wording::plain(name))) =>
            {
                self.open(String::new(), block.line, None, self.enclosing(), Some(Topic::Acceptance));
                self.in_table = true;
                self.push(block);
            }
            (BlockKind::Paragraph, Some((label, rest))) if wording::step(label).is_none() => {
                let (label, rest) = (label.to_owned(), rest.to_owned());
                self.labelled(label, rest, block);
            }
            (&BlockKind::Item(depth), _) if is_free && let Some(rest) = self.criteria_item(&block.text) => {
                self.open(String::new(), block.line, None, self.enclosing(), Some(Topic::Acceptance));
                self.label = Some(depth);
                if !rest.is_empty() {
                    self.push(Block { kind: BlockKind::Item(0), text: rest, ..block });
                }
            }
            _ => self.push(block),
        }
    }

    /// Returns the text after the label in an item such as `- Acceptance: text`, outside a list of criteria or tasks.
    fn criteria_item(&self, item: &str) -> Option<String> {
        let item = wording::plain(item);
        let (label, rest) = item.split_once([':', '：']).unwrap_or((&item, ""));
        let is_label = topics::names_criteria(label) && wording::checkbox(&item).is_none();
        (is_label && (!self.is_in_list() || rest.is_empty())).then(|| rest.trim().into())
    }

    /// Returns whether the current section already lists criteria or tasks, or is known to list neither.
    fn is_in_list(&self) -> bool {
        self.sections
            .last()
            .is_some_and(|last| matches!(last.topic, Some(Topic::Acceptance | Topic::Tasks | Topic::Aside)))
    }

    fn labelled(&mut self, label: String, rest: String, block: Block) {
        let own = topics::of_heading(&label);
        let is_statement = own.is_none() || wording::number(&label, false).is_some();
        if is_statement && !rest.is_empty() {
            return self.push(block);
        }
        if let Some(last) = self.sections.last() {
            self.grouped |= last.topic == Some(Topic::Acceptance)
                && last.level.is_none()
                && last.blocks.is_empty()
                && !last.heading.is_empty();
            // A sentence that leads into a list stays with what it introduces.
            if own.is_none() && !block.text.starts_with("**") {
                return self.push(block);
            }
        }
        let parent = if self.grouped { Some(Topic::Acceptance) } else { self.enclosing() };
        let is_complete =
            !rest.is_empty() && !rest.ends_with([':', '：']) && !matches!(own, Some(Topic::Scenario | Topic::Input));
        self.open(label, block.line, None, parent, own);
        let line = block.line;
        if !rest.is_empty() {
            self.push(Block { text: rest, ..block });
        }
        if is_complete {
            self.resume(line);
        }
    }

    fn push(&mut self, block: Block) {
        if let Some(section) = self.sections.last_mut() {
            section.blocks.push(block);
        }
    }
}
