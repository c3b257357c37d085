//! Works out the probes of each case of a spec.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use specprobe_checks::{Assertion, OwnGrader, Probe};
use specprobe_formats::promptfoo::CHECK_KEY;
use specprobe_messages::tr;
use specprobe_types::record::{ProbeKind, Purpose, Rubric, RubricCriterion, Trial};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::{self, Language};
use specprobe_types::{Case, Criterion, Placeholder, Problem, Shared, Spec, Template, Variable};

use crate::case::{CaseProbes, PlannedCase};
use crate::conversation::ensure_valid_schemas;
use crate::inline;
use crate::own::{CodeFingerprints, probe_of, with_code};
use crate::probes_file::{ProbesFile, SavedProbes};
use crate::redaction::redact_rubric;

/// A criterion with its probes, variables not yet filled in.
#[derive(Clone, Debug)]
pub struct Probed {
    pub criterion: Criterion,
    pub probes: Vec<Probe>,
    /// Whether the probes come from the probes file rather than the grammar.
    pub saved: bool,
    /// Whether the user chose the probes: an inline check, a grader, or saved probes that differ from the grammar's.
    pub custom: bool,
}

#[derive(Clone)]
pub struct Plan {
    pub spec: Spec,
    /// The distinct criteria: the spec's own, then those that cases add.
    pub criteria: Vec<Probed>,
    /// In the order of [`Spec::cases_or_default`].
    case_probes: Vec<Arc<CaseProbes>>,
}

/// Finds the case of a stored trial.
pub struct CaseIndex<'a> {
    by_name: HashMap<(&'a str, &'a str), PlannedCase<'a>>,
    /// The default case of each spec that has no cases. It is used for any case that came from a log.
    by_spec: HashMap<&'a str, PlannedCase<'a>>,
}

impl<'a> CaseIndex<'a> {
    pub fn of(plans: &'a [Plan]) -> Self {
        let cases = || plans.iter().flat_map(Plan::cases);
        Self {
            by_name: cases().map(|case| (case.name(), case)).collect(),
            by_spec: cases().filter(|case| case.spec.cases.is_empty()).map(|case| (case.name().0, case)).collect(),
        }
    }

    pub fn find(&self, trial: &Trial) -> Option<PlannedCase<'a>> {
        // A trial with a model call had one of the spec's own cases, so do not fall back if that was deleted.
        let is_saved = trial.activity.calls.iter().all(|call| call.purpose != Purpose::Subject);
        let by_name: &HashMap<(&str, &str), _> = &self.by_name;
        by_name.get(&trial.case_name()).or(self.by_spec.get(trial.spec.as_str()).filter(|_| is_saved)).copied()
    }
}

impl Plan {
    /// Plans a spec using only the grammar, with no probes file.
    pub fn derived(spec: Spec) -> Result<Self, Problem> {
        Self::new(spec, &SavedProbes::default(), false, &CodeFingerprints::default())
    }

    /// Plans the specs of one file. Saved probes take precedence over the grammar's. A constraint is probed if
    /// `constraints` is set, or if it has saved probes.
    pub fn for_file(
        specs: Vec<Spec>,
        file: &ProbesFile,
        constraints: bool,
        code: &CodeFingerprints,
    ) -> Vec<Result<Self, Problem>> {
        let saved = file.saved();
        specs.into_par_iter().map(|spec| Self::new(spec, &saved, constraints, code)).collect()
    }

    fn new(spec: Spec, saved: &SavedProbes, all_constraints: bool, code: &CodeFingerprints) -> Result<Self, Problem> {
        let constraints = spec.constraints.iter().map(|item| Criterion::new(item.to_string(), item.line));
        let constraints: Vec<_> =
            constraints.filter(|item| all_constraints || saved.get(&spec, &item.text).is_some()).collect();
        let mut positions = HashMap::new();
        let mut distinct = Vec::new();
        for criterion in spec.criteria().chain(&constraints) {
            positions.entry(key(criterion)).or_insert_with(|| {
                distinct.push(criterion);
                distinct.len() - 1
            });
        }
        let language = spec.language();
        let probe = |criterion: &Criterion| {
            let grader = probe_of(&spec, criterion, code)?.map(Probe::Grader);
            let check = inline::check_of(criterion, language)?.map(|probe| with_code(probe, &spec, code));
            if let Some(probe) = grader.or(check) {
                return Ok(Probed { criterion: criterion.clone(), probes: vec![probe], saved: false, custom: true });
            }
            let (saved, derived) =
                (saved.get(&spec, &criterion.text), specprobe_grammar::derive_in(&criterion.text, spec.source.format));
            // If the saved probes equal the grammar's, use the grammar's, so that saving does not change a probe's id.
            let custom = saved.filter(|&saved| saved != derived);
            Ok(Probed {
                criterion: criterion.clone(),
                probes: custom.map_or(derived, <[Probe]>::to_vec),
                saved: saved.is_some(),
                custom: custom.is_some(),
            })
        };
        // Collect in order first, so that the problem reported is always the earliest.
        let criteria: Vec<Result<_, Problem>> = distinct.into_par_iter().map(probe).collect();
        let criteria = criteria.into_iter().collect::<Result<Vec<_>, _>>()?;
        ensure_defined(&spec, &criteria)?;
        ensure_valid_schemas(&spec)?;

        let probes_of = |case: &Case, common: &[Option<Bound>]| {
            let mut chosen = Vec::<(&Probed, bool)>::new();
            let mut by_id = HashMap::new();
            for criterion in spec.acceptance.iter().chain(&case.acceptance).chain(&constraints) {
                let index = *by_id.entry(&criterion.id).or_insert(chosen.len());
                match chosen.get_mut(index) {
                    None => chosen.push((&criteria[positions[&key(criterion)]], criterion.must)),
                    Some((first, must)) if is_same(&first.criterion, criterion) => *must |= criterion.must,
                    Some(_) => return Err(duplicate_id(&spec, criterion)),
                }
            }
            // The spec's own criteria come first, in the same order for every case.
            let bound = chosen.iter().enumerate().map(|(at, &(probed, must))| match common.get(at) {
                Some(Some(same)) if same.0.must == must => same.clone(),
                _ => bind(probed, must, &spec, case, language),
            });
            let (mut criteria, mut probes) = (Vec::with_capacity(chosen.len()), Vec::with_capacity(chosen.len()));
            for (criterion, own) in bound {
                criteria.push(criterion);
                probes.push(own);
            }
            Ok(Arc::new(CaseProbes { rubric: Arc::new(Rubric { criteria, language, tags: Vec::new() }), probes }))
        };
        let common = probes_of(&Case::default(), &[])?;
        let names_variable = |(criterion, probes): &Bound| {
            Template(&criterion.text).placeholders().next().is_some()
                || probes.iter().any(|probe| !probe.unbound_variables().is_empty())
        };
        let all = || common.rubric.criteria.iter().cloned().zip(common.probes.iter().cloned());
        let has_placeholders = all().any(|bound| names_variable(&bound));
        // Cases share the criteria that depend on neither their variables nor their answer keys.
        let is_fixed = |bound: &Bound| !names_variable(bound) && !bound.1.iter().any(takes_answer_keys);
        let own_criteria = HashSet::<&String>::from_iter(spec.acceptance.iter().map(|criterion| &criterion.id)).len();
        let fixed: Vec<_> = all().take(own_criteria).map(|bound| Some(bound).filter(is_fixed)).collect();
        let has_grader = common.probes.iter().flatten().any(|probe| probe.kind() == ProbeKind::Grader);
        let uses_values = |case: &Case| {
            (has_placeholders && !case.vars.is_empty()) || (has_grader && spec.answer_keys(case).next().is_some())
        };
        let for_case = |case: &Case| match case.acceptance.is_empty() && !uses_values(case) {
            true => Ok(common.clone()),
            false => probes_of(case, &fixed),
        };
        let case_probes = spec.cases_or_default().par_iter().map(for_case).collect::<Result<_, _>>()?;
        let case_probes = tagged(case_probes, spec.cases_or_default());
        Ok(Self { spec, criteria, case_probes })
    }

    /// Writes an entry to `file` for each criterion of `plans`, which must cover every spec in the spec file. A
    /// criterion with an inline check or a grader needs no entry.
    pub fn save_in(plans: &[Self], file: &mut ProbesFile) {
        let criteria = plans.iter().flat_map(|plan| {
            let from_wording = plan.criteria.iter().filter(|probed| probed.criterion.is_read_from_text());
            from_wording.map(|probed| (&*plan.spec.id, &*probed.criterion.text, &*probed.probes))
        });
        file.renew(criteria, plans.len() > 1);
    }

    /// Masks secrets in the rubrics, which runs store and reports show. The probes that are run stay unmasked.
    pub fn redact(&mut self, secrets: &Secrets) {
        // Cases that share their probes also share the masked copy.
        let mut done = HashMap::new();
        let redact = |asked: &Arc<CaseProbes>| {
            let redacted = || {
                let rubric = redact_rubric(secrets, &asked.rubric)?.into();
                Some(Arc::new(CaseProbes { rubric, probes: asked.probes.clone() }))
            };
            done.entry(Arc::as_ptr(asked)).or_insert_with(redacted).as_ref().unwrap_or(asked).clone()
        };
        self.case_probes = self.case_probes.iter().map(redact).collect();
    }

    /// Returns the probes of every criterion, with their variables not yet filled in.
    pub fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.criteria.iter().flat_map(|probed| &probed.probes)
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = PlannedCase<'_>> {
        let cases = self.spec.cases_or_default().iter().zip(&self.case_probes);
        cases.map(|(case, asked)| PlannedCase { spec: &self.spec, case, asked })
    }
}

/// Rejects a placeholder that no case defines. A spec without variables and a case's own prompt are not checked, since
/// their braces may belong to another template engine.
fn ensure_defined(spec: &Spec, criteria: &[Probed]) -> Result<(), Problem> {
    if spec.cases.iter().all(|case| case.vars.is_empty()) {
        return Ok(());
    }
    let names = |text: &str| -> Vec<String> {
        Template(text).placeholders().filter(Placeholder::is_name).map(|found| found.name.into()).collect()
    };
    let sent = spec.standing_templates().chain(spec.request_templates());
    let of_spec = sent.chain([&*spec.goal]).map(|text| (spec.source.line, names(text)));
    let of_criteria = criteria.iter().map(|Probed { criterion, probes, custom, .. }| {
        let in_probes = probes.iter().filter(|_| *custom).flat_map(Probe::unbound_variables);
        (criterion.line, names(&criterion.text).into_iter().chain(in_probes).collect())
    });
    let mut seen = HashSet::new();
    for (line, names) in of_spec.chain(of_criteria) {
        if let Some(name) = names.into_iter().find(|name| seen.insert(name.clone()) && !spec.defines(name)) {
            let help = tr!(placeholder_undefined_help, escaped = Template::escape(&format!("{{{{{name}}}}}")));
            return Err(Problem::new(&spec.source.path, tr!(placeholder_undefined, name)).on_line(line).help(help));
        }
    }
    Ok(())
}

/// Returns the key that distinguishes a criterion. It includes the check, since cases may give different checks the
/// same name, and a promptfoo assertion's line, which its messages may cite.
fn key(criterion: &Criterion) -> (&str, &str, Option<&serde_json::Value>, Option<&str>, Option<u32>) {
    let line = criterion.check.as_ref().filter(|it| it.written.get(CHECK_KEY).is_some()).map(|it| it.line);
    (&criterion.id, &criterion.text, criterion.written_check(), criterion.grader.as_deref(), line)
}

fn is_same(first: &Criterion, second: &Criterion) -> bool {
    first.text.split_whitespace().eq(second.text.split_whitespace())
        && (&first.check, &first.grader) == (&second.check, &second.grader)
}

fn duplicate_id(spec: &Spec, criterion: &Criterion) -> Problem {
    Problem::new(&spec.source.path, tr!(criteria_share_id, id = &criterion.id))
        .on_line(criterion.line)
        .help(tr!(criteria_share_id_help))
}

/// A criterion and its probes, with one case's variables filled in.
type Bound = (Shared<RubricCriterion>, Shared<Vec<Probe>>);

fn takes_answer_keys(probe: &Probe) -> bool {
    matches!(probe, Probe::Grader(_)) || matches!(probe, Probe::Assertion(assertion) if assertion.runs_scripts())
}

/// Fills in one case's variables.
fn bind(probed: &Probed, must: bool, spec: &Spec, case: &Case, language: Language) -> Bound {
    // The answer keys are part of the probe's identity, since different keys make it a different question.
    let keys = || {
        let keys: Vec<_> = spec.answer_keys(case).collect();
        (!keys.is_empty()).then(|| text::fingerprint(serde_json::json!(keys).to_string()))
    };
    let bound = |probe: &Probe| match probe {
        Probe::Grader(grader) => Probe::Grader(OwnGrader { keys: keys(), ..grader.clone() }),
        Probe::Assertion(assertion) if takes_answer_keys(probe) => {
            Probe::Assertion(Assertion { keys: keys(), ..Assertion::clone(assertion) }.into())
        }
        _ => probe.bind(&case.vars),
    };
    let probes: Vec<_> = probed.probes.iter().map(bound).collect();
    let Criterion { id, text, .. } = &probed.criterion;
    let values = Template(text)
        .placeholders()
        .filter_map(|found| Some((found.name.into(), Variable::look_up(&case.vars, found.name)?.untyped())));
    let criterion = RubricCriterion {
        id: id.clone(),
        text: text.clone(),
        must,
        probes: probes.iter().map(|probe| probe.to_record(language)).collect(),
        vars: values.collect(),
        custom: probed.custom,
    };
    (criterion.into(), probes.into())
}

/// Puts each case's tags in its rubric. Cases that shared a rubric still share one if they have the same tags.
fn tagged(mut case_probes: Vec<Arc<CaseProbes>>, cases: &[Case]) -> Vec<Arc<CaseProbes>> {
    let mut shared = HashMap::new();
    for (asked, tags) in case_probes.iter_mut().zip(cases.iter().map(Case::tags)).filter(|(_, tags)| !tags.is_empty()) {
        if let Some(own) = Arc::get_mut(asked) {
            Arc::make_mut(&mut own.rubric).tags = tags;
            continue;
        }
        let with_tags = |(_, tags): &(_, Vec<String>)| {
            let rubric = Arc::new(Rubric { tags: tags.clone(), ..Rubric::clone(&asked.rubric) });
            Arc::new(CaseProbes { rubric, probes: asked.probes.clone() })
        };
        *asked = shared.entry((Arc::as_ptr(asked), tags)).or_insert_with_key(with_tags).clone();
    }
    case_probes
}
