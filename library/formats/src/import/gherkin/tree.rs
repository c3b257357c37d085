//! The parts of a feature file that specprobe uses. Each `line` is the one on which the part starts.

#[derive(Default)]
pub struct Feature {
    pub name: String,
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// The scenarios that stand directly under the feature. Its background applies to the rules too.
    pub own: Group,
    pub rules: Vec<Group>,
}

/// The scenarios of a rule or a feature.
#[derive(Default)]
pub struct Group {
    pub line: usize,
    pub background: Option<Vec<Step>>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Default)]
pub struct Scenario {
    pub line: usize,
    pub name: String,
    pub description: Option<String>,
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
    /// The table under each `Examples` heading, which may have no rows.
    pub examples: Vec<Table>,
}

pub struct Step {
    pub line: usize,
    pub keyword: String,
    pub kind: StepKind,
    pub text: String,
    pub table: Table,
    pub doc_string: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    Given,
    When,
    Then,
}

pub type Table = Vec<Row>;

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Group {
    /// Returns the steps of its background.
    pub fn setup(&self) -> &[Step] {
        self.background.as_deref().unwrap_or_default()
    }
}
