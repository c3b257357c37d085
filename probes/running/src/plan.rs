//! What each case of a spec will be asked, and answering the part of it that code can.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use specprobe_checks::{Document, Probe};
use specprobe_formats::output::Exchange;
use specprobe_models::Finish;
use specprobe_types::record::{Activity, Answer, Rubric, RubricCriterion, Trial, Verdict};
use specprobe_types::text::Language;
use specprobe_types::{Case, Criterion, Problem, Spec};

use crate::probes_file::{ProbesFile, Saved};

/// The reason on a question until a judge answers it.
pub const NO_JUDGE: &str = "needs a judge";
/// The reason on a command until it is run.
const NO_REPOSITORY: &str = "needs a repository to run in";

/// A criterion with its probes, variables not yet filled in.
#[derive(Clone, Debug)]
pub struct Probed {
    pub criterion: Criterion,
    pub probes: Vec<Probe>,
    /// The probes come from the probes file, not the grammar.
    pub saved: bool,
}

pub struct Plan {
    pub spec: Spec,
    /// Each distinct criterion once: the spec's, then those that cases add.
    pub criteria: Vec<Probed>,
    /// In the order of [`Spec::cases_or_default`].
    sheets: Vec<Arc<Sheet>>,
}

/// The probes of one case, variables filled in.
pub struct Sheet {
    pub rubric: Arc<Rubric>,
    /// In the shape of the rubric.
    pub probes: Vec<Vec<Probe>>,
    language: Language,
}

/// One case of one plan.
#[derive(Clone, Copy)]
pub struct PlannedCase<'a> {
    pub spec: &'a Spec,
    pub case: &'a Case,
    pub sheet: &'a Sheet,
}

/// The names that any of a spec's cases define.
pub fn variables(spec: &Spec) -> Vec<&str> {
    let names: BTreeSet<_> = spec.cases.iter().flat_map(|case| case.vars.keys()).map(String::as_str).collect();
    names.into_iter().collect()
}

impl Plan {
    /// Probes every criterion by the grammar alone.
    pub fn derived(spec: Spec) -> Result<Self, Problem> {
        Self::new(spec, &Saved::default(), false)
    }

    /// Plans for specs of one file, whose saved probes win over the grammar's.
    /// A constraint is probed if `constraints` asks for all, or if it has saved probes.
    pub fn for_file(specs: Vec<Spec>, file: &ProbesFile, constraints: bool) -> Vec<Result<Self, Problem>> {
        let saved = file.saved();
        specs.into_par_iter().map(|spec| Self::new(spec, &saved, constraints)).collect()
    }

    fn new(spec: Spec, saved: &Saved, all_constraints: bool) -> Result<Self, Problem> {
        let variables = variables(&spec);
        let constraints = spec.constraints.iter().map(|item| Criterion::new(item.to_string(), item.line));
        let constraints: Vec<_> =
            constraints.filter(|item| all_constraints || saved.get(&spec, &item.text).is_some()).collect();
        let mut positions = HashMap::new();
        let mut distinct = Vec::new();
        for criterion in spec.criteria().chain(&constraints) {
            positions.entry((&criterion.id, &criterion.text)).or_insert_with(|| {
                distinct.push(criterion);
                distinct.len() - 1
            });
        }
        let probe = |criterion: &Criterion| {
            let saved = saved.get(&spec, &criterion.text);
            let probes =
                saved.map_or_else(|| specprobe_grammar::derive(&criterion.text, &variables), <[Probe]>::to_vec);
            Probed { criterion: criterion.clone(), probes, saved: saved.is_some() }
        };
        let criteria: Vec<_> = distinct.into_par_iter().map(probe).collect();

        let language = spec.language();
        let sheet = |case: &Case| {
            let mut chosen = Vec::<(&Probed, bool)>::new();
            let mut by_id = HashMap::new();
            for criterion in spec.acceptance.iter().chain(&case.acceptance).chain(&constraints) {
                let index = *by_id.entry(&criterion.id).or_insert(chosen.len());
                match chosen.get_mut(index) {
                    None => chosen.push((&criteria[positions[&(&criterion.id, &criterion.text)]], criterion.must)),
                    Some((first, must)) if same_words(&first.criterion.text, &criterion.text) => {
                        *must |= criterion.must
                    }
                    Some(_) => return Err(duplicate_id(&spec, criterion)),
                }
            }
            Ok(Arc::new(Sheet::new(&chosen, case, language)))
        };
        let common = sheet(&Case::default())?;
        let has_placeholders = serde_json::to_string(&common.probes).is_ok_and(|probes| probes.contains("{{"));
        let for_case = |case: &Case| match case.acceptance.is_empty() && (case.vars.is_empty() || !has_placeholders) {
            true => Ok(common.clone()),
            false => sheet(case),
        };
        let sheets = spec.cases_or_default().par_iter().map(for_case).collect::<Result<_, _>>()?;
        Ok(Self { spec, criteria, sheets })
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = PlannedCase<'_>> {
        let cases = self.spec.cases_or_default().iter().zip(&self.sheets);
        cases.map(|(case, sheet)| PlannedCase { spec: &self.spec, case, sheet })
    }
}

fn same_words(first: &str, second: &str) -> bool {
    first.split_whitespace().eq(second.split_whitespace())
}

fn duplicate_id(spec: &Spec, criterion: &Criterion) -> Problem {
    Problem::new(&spec.source.path, format!("two criteria have the id `{}`", criterion.id))
        .on_line(criterion.line)
        .help("give each an id of its own, since results are kept by id")
}

impl Sheet {
    fn new(chosen: &[(&Probed, bool)], case: &Case, language: Language) -> Self {
        let bind = |(probed, _): &(&Probed, bool)| probed.probes.iter().map(|probe| probe.bind(&case.vars)).collect();
        let probes: Vec<Vec<_>> = chosen.iter().map(bind).collect();
        let record = |(&(probed, must), probes): (&(&Probed, bool), &Vec<Probe>)| RubricCriterion {
            id: probed.criterion.id.clone(),
            text: probed.criterion.text.clone(),
            must,
            probes: probes.iter().map(|probe| probe.to_record(language)).collect(),
        };
        let rubric = Arc::new(Rubric { criteria: chosen.iter().zip(&probes).map(record).collect() });
        Self { rubric, probes, language }
    }

    /// An answer for each probe, in the shape of the rubric.
    fn answers(&self, answer: impl Fn(&Probe) -> Answer) -> Vec<Vec<Answer>> {
        self.probes.iter().map(|probes| probes.iter().map(&answer).collect()).collect()
    }
}

impl<'a> PlannedCase<'a> {
    pub fn prompt(&self) -> String {
        self.spec.prompt_for(self.case)
    }

    /// Answers the checks. Questions and commands are left [`open`](Self::open).
    pub fn score(&self, repeat: u32, exchange: &Exchange) -> Trial {
        let document = Document::new(&exchange.output);
        let answers = self.sheet.answers(|probe| match probe {
            Probe::Check(check) => check.answer(&document, &exchange.prompt, self.sheet.language),
            Probe::Question(_) => Answer::unscored(NO_JUDGE),
            Probe::Command(_) => Answer::unscored(NO_REPOSITORY),
        });
        self.trial(repeat, answers, Activity::default())
    }

    /// A reply that did not come to its own end is neither a pass nor a failure.
    pub(crate) fn score_if_whole(&self, repeat: u32, exchange: &Exchange, finish: Finish) -> Trial {
        match finish {
            Finish::Complete => self.score(repeat, exchange),
            Finish::CutOff => self.unanswered(repeat, "the output was cut off at the token limit"),
            Finish::Refused => self.unanswered(repeat, "the provider's filter stopped the output"),
            Finish::Aborted => self.unanswered(repeat, "the server gave up partway through the output"),
        }
    }

    /// A trial with no complete output, for `reason`.
    pub fn unanswered(&self, repeat: u32, reason: &str) -> Trial {
        let activity = Activity { missing: Some(reason.into()), ..Activity::default() };
        self.trial(repeat, self.sheet.answers(|_| Answer::unscored(reason)), activity)
    }

    /// The unscored probes of one of this case's trials, each with its criterion's position and the answer to replace.
    pub fn open<'t>(&self, trial: &'t mut Trial) -> Vec<(usize, &'a Probe, &'t mut Answer)> {
        self.sheet
            .probes
            .iter()
            .zip(&mut trial.answers)
            .enumerate()
            .flat_map(|(index, (probes, answers))| {
                probes.iter().zip(answers).map(move |(probe, answer)| (index, probe, answer))
            })
            .filter(|(_, _, answer)| answer.verdict == Verdict::Unscored)
            .collect()
    }

    fn trial(&self, repeat: u32, answers: Vec<Vec<Answer>>, activity: Activity) -> Trial {
        let (spec, case) = (self.spec.id.clone(), self.case.id.clone());
        Trial { spec, case, repeat, rubric: self.sheet.rubric.clone(), answers, activity }
    }
}
