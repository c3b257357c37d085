//! Grades a feature file on four measures: preconditions, failing paths, defined steps and known names.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use specprobe_formats::import::gherkin::{Feature, Group, Scenario, Step, StepKind};
use specprobe_messages::{UiText, tr};

use super::definitions::StepDefinitions;
use super::names::{self, KnownNames};
use crate::words::pattern;

/// How many failing paths each feature or rule should have.
const FAILING_WANTED: usize = 2;

static VAGUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(todo|tbd|etc|somehow|appropriate|as needed|as usual|(some|necessary|required|relevant) (data|settings|conditions|setup)|everything is)\b|待补充|待定|某些|一些数据|适当的|相关数据|必要的|一切正常",
    )
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|`[^`]*`|“[^”]*”"#));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"<([^<>/=]+)>"));
static FAILING_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^@?(negative|error|failure|failing|invalid|sad|unhappy|异常|失败|反向)"));
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)\b(fail(s|ed|ure|ing)?|errors?|invalid|reject(s|ed)?|refus(e|es|ed)|den(y|ies|ied)|forbidden|unauthori[sz]ed|cannot|can't|unable
            |not\ (allowed|permitted|found|be\ able)|raises?|throws?|exception|abort(s|ed)|non-zero)\b
        |\b(exit|return)\ (code|status)\ (should\ be|is|of)\ [1-9]|\b(status|code|response|responds?|http)\b\D{0,20}\b[45]\d\d\b
        |失败|错误|报错|出错|异常|拒绝|无效|非法|不合法|禁止|无权|不允许|无法|抛出|(状态码|返回)\D{0,6}[45]\d\d|退出码\s*[为是]?\s*(非零|非\s*0|[1-9])",
    )
});
/// Matches wording that mentions a failure only to deny it, such as "no error is raised".
static NO_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(\b(no|not|never|without|0|zero)|n't)( \w+){0,3} (fail\w*|errors?|exceptions?|reject\w*|raise\w*|throw\w*)( (an? )?(error|exception))?|\b(standard error|error output)\b|(没有|不应|不会|不再|不|无|未)\p{Han}{0,4}?(失败|错误|报错|出错|异常|拒绝)|标准错误|(not (contain|include|match)|不包?含).*",
    )
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Share {
    pub good: usize,
    pub of: usize,
}

#[derive(Debug, Serialize)]
pub struct GradeFinding {
    pub line: usize,
    pub message: UiText,
}

#[derive(Debug, Default, Serialize)]
pub struct Grade {
    pub scenarios: usize,
    pub failing: usize,
    /// The share of scenarios whose preconditions are complete.
    pub preconditions: Share,
    /// The share of expected failing paths that exist. Each rule or feature should have two.
    pub negative_paths: Share,
    /// The share of steps that match a definition, or `None` if there are no definitions.
    pub defined_steps: Option<Share>,
    /// The share of APIs and fields that occur in the context, or `None` until they have been looked up.
    pub grounded_names: Option<Share>,
    pub ungrounded: Vec<String>,
    pub findings: Vec<GradeFinding>,
    /// Each API and field, with the line that first uses it.
    #[serde(skip)]
    names: Vec<(String, usize)>,
}

/// Returns the search query with which to retrieve a feature's context.
pub fn search_query(feature: &Feature) -> String {
    let names = groups(feature).flat_map(|(group, _)| &group.scenarios).map(|scenario| scenario.name.as_str());
    [feature.name.as_str()].into_iter().chain(names.take(5)).collect::<Vec<_>>().join("\n")
}

/// Grades everything except the names, which [`Grade::ground`] looks up later.
pub fn grade(feature: &Feature, definitions: &StepDefinitions) -> Grade {
    let mut grade = Grade::default();
    let mut steps: Vec<_> = written(feature.own.setup()).collect();
    for (group, of_rule) in groups(feature) {
        steps.extend(written(of_rule));
        let shared: Vec<_> = feature.own.setup().iter().chain(of_rule).collect();
        for scenario in &group.scenarios {
            let fault = precondition_fault(scenario, &shared);
            grade.preconditions.count(fault.is_none());
            grade.note(scenario.line, fault);
            steps.extend(scenario.steps.iter().map(|step| (step, with_first_example(&step.text, scenario))));
        }
        let failing = group.scenarios.iter().filter(|scenario| is_failing(scenario)).count();
        grade.scenarios += group.scenarios.len();
        grade.failing += failing;
        (0..FAILING_WANTED).for_each(|nth| grade.negative_paths.count(nth < failing));
        let message = || tr!(grade_too_few_failing_paths, count = failing, wanted = FAILING_WANTED);
        grade.note(group.line, (failing < FAILING_WANTED).then(message));
    }
    if !definitions.is_empty() {
        grade.match_steps(&steps, definitions);
    }
    let used = steps.iter().flat_map(|(step, text)| names::used(text).into_iter().map(|name| (name, step.line)));
    let mut seen = HashSet::new();
    grade.names = used.filter(|(name, _)| seen.insert(name.clone())).collect();
    grade.grounded_names = grade.names.is_empty().then(Share::default);
    grade.findings.sort_by_key(|finding| finding.line);
    grade
}

impl Share {
    fn count(&mut self, is_good: bool) {
        self.good += usize::from(is_good);
        self.of += 1;
    }

    fn plus(self, other: Self) -> Self {
        Self { good: self.good + other.good, of: self.of + other.of }
    }

    pub fn rate(self) -> Option<f64> {
        (self.of > 0).then(|| self.good as f64 / self.of as f64)
    }
}

impl Grade {
    /// Adds up the grades of several files, without their findings.
    pub fn total<'a>(grades: impl Iterator<Item = &'a Self>) -> Self {
        let add_known = |sum: Option<Share>, share: Option<Share>| sum.into_iter().chain(share).reduce(Share::plus);
        grades.fold(Self::default(), |sum, grade| Self {
            scenarios: sum.scenarios + grade.scenarios,
            failing: sum.failing + grade.failing,
            preconditions: sum.preconditions.plus(grade.preconditions),
            negative_paths: sum.negative_paths.plus(grade.negative_paths),
            defined_steps: add_known(sum.defined_steps, grade.defined_steps),
            grounded_names: add_known(sum.grounded_names, grade.grounded_names),
            ..sum
        })
    }

    /// Looks up the feature's APIs and fields among the known names. Does nothing if there is no context.
    pub fn ground(&mut self, known: &KnownNames) {
        if known.is_empty() {
            return;
        }
        for (name, line) in std::mem::take(&mut self.names) {
            let is_known = known.holds(&name);
            self.grounded_names.get_or_insert_default().count(is_known);
            self.note(line, (!is_known).then(|| tr!(grade_name_unknown, name = &name)));
            self.ungrounded.extend((!is_known).then_some(name));
        }
        self.findings.sort_by_key(|finding| finding.line);
    }

    fn note(&mut self, line: usize, message: Option<UiText>) {
        self.findings.extend(message.map(|message| GradeFinding { line, message }));
    }

    fn match_steps(&mut self, steps: &[(&Step, String)], definitions: &StepDefinitions) {
        for (step, text) in steps {
            let is_defined = definitions.matches(text);
            self.defined_steps.get_or_insert_default().count(is_defined);
            self.note(step.line, (!is_defined).then(|| tr!(grade_step_undefined, step = text)));
        }
    }
}

/// Returns the feature's rules, and its own scenarios unless it has only rules. Each comes with the steps that it adds
/// to the feature's background.
fn groups(feature: &Feature) -> impl Iterator<Item = (&Group, &[Step])> {
    let Feature { own, rules, .. } = feature;
    let own = (!own.scenarios.is_empty() || rules.is_empty()).then_some((own, &[][..]));
    own.into_iter().chain(rules.iter().map(|rule| (rule, rule.setup())))
}

fn written(steps: &[Step]) -> impl Iterator<Item = (&Step, String)> {
    steps.iter().map(|step| (step, step.text.clone()))
}

fn with_first_example(step: &str, scenario: &Scenario) -> String {
    let table = scenario.examples.iter().find(|table| !table.is_empty());
    let Some([names, values, ..]) = table.map(Vec::as_slice) else { return step.into() };
    names
        .cells
        .iter()
        .zip(&values.cells)
        .fold(step.into(), |step: String, (name, value)| step.replace(&format!("<{name}>"), value))
}

fn precondition_fault(scenario: &Scenario, shared: &[&Step]) -> Option<UiText> {
    let opening = scenario.steps.iter().take_while(|step| step.kind == StepKind::Given);
    let given: Vec<_> =
        shared.iter().copied().chain(opening).map(|step| with_first_example(&step.text, scenario)).collect();
    if given.is_empty() {
        return Some(tr!(grade_no_precondition));
    }
    given.iter().find_map(|step| {
        let unquoted = QUOTED.replace_all(step, "");
        let open = VAGUE.find(&unquoted).or_else(|| PLACEHOLDER.find(&unquoted))?;
        Some(tr!(grade_open_precondition, words = open.as_str()))
    })
}

fn is_failing(scenario: &Scenario) -> bool {
    let outcomes = scenario.steps.iter().filter(|step| step.kind == StepKind::Then);
    let texts = outcomes.map(|step| {
        let opening = step.doc_string.iter().find_map(|text| text.split_whitespace().next());
        format!("{} {}", with_first_example(&step.text, scenario), opening.unwrap_or_default())
    });
    scenario.tags.iter().any(|tag| FAILING_TAG.is_match(tag))
        || texts.chain([scenario.name.clone()]).any(|text| FAILURE.is_match(&NO_FAILURE.replace_all(&text, " ")))
}
