//! What differs in how two runs were made: the model, the prompts and the settings.

use std::collections::HashMap;

use serde_json::{Map, Value};
use specprobe_statistics::compare::{Comparison, Difference, by_case};
use specprobe_store::Library;
use specprobe_types::InputParts;
use specprobe_types::record::{RunResults, Setup, Trial};

use super::lookup::pin_of;
use crate::error::Result;

const SYSTEM: &str = "system";
/// The most cases whose prompts are read. They are spread evenly over the suite.
const PROMPTS_READ: usize = 1000;
/// How many characters of a text are kept before the place where two differ, and from there on.
const CONTEXT: [usize; 2] = [25, 60];

/// Tells a comparison what only the library knows of its runs. `name` is what the user called the base.
pub(super) fn describe(
    comparison: &mut Comparison,
    library: &Library,
    name: &str,
    runs: [&RunResults; 2],
) -> Result<()> {
    comparison.baseline = pin_of(library, name, &runs[0].run)?.map(|pin| pin.name);
    comparison.differences = differences(library, runs)?;
    Ok(())
}

fn differences(library: &Library, runs: [&RunResults; 2]) -> Result<Vec<Difference>> {
    let are_models = runs.iter().all(|results| results.run.setup.model.is_some());
    let [base, new] = runs.map(|results| settings(&results.run.setup, &results.trials, are_models));
    // A run that was exported without its text has only a digest of its system prompt.
    let digests = runs.map(|results| settings(&results.run.setup.without_text(), &[], are_models));
    let is_same_prompt = digests[0].get(SYSTEM) == digests[1].get(SYSTEM);
    let names = base.keys().chain(new.keys().filter(|name| !base.contains_key(*name)));
    let differing =
        names.filter(|name| base.get(*name) != new.get(*name) && !(*name == SYSTEM && is_same_prompt)).map(|name| {
            let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
            contrast(name, [&base, &new].map(|side| side.get(name).map(text)))
        });
    Ok(differing.chain(inputs(library, runs, are_models)?).collect())
}

/// Lists what made a run's outputs and judged them. A model's settings matter only beside another model's.
fn settings(setup: &Setup, trials: &[Trial], are_models: bool) -> Map<String, Value> {
    let defined = setup.model.as_ref().and_then(|name| setup.definitions.get(name)?.as_object());
    let mut settings = defined.cloned().unwrap_or_default();
    if let Some(digest) = settings.shift_remove("system_digest") {
        settings.insert(SYSTEM.into(), digest);
    }
    let model = settings.shift_remove("model").or(settings.shift_remove("program"));
    let source = model.or(setup.model.clone().or(setup.outputs.clone()).map(Value::from));
    let judges = (!setup.judges.is_empty()).then(|| setup.judges.join(", ").into());
    let repeats = trials.iter().map(|trial| u64::from(trial.repeat) + 1).max().map(Value::from);
    let named = |(name, value): (&str, Option<Value>)| Some((name.into(), value?));
    let rest = [("judges", judges), ("repeats", repeats)].into_iter().filter_map(named);
    let source = named((if are_models { "model" } else { "outputs" }, source));
    source.into_iter().chain(settings.into_iter().filter(|_| are_models)).chain(rest).collect()
}

/// Finds, for each part of a model's input, the first case in which it differs. Both runs must have kept the input.
fn inputs(library: &Library, [base, new]: [&RunResults; 2], are_models: bool) -> Result<Vec<Difference>> {
    let earlier: HashMap<_, _> =
        base.trials.iter().filter(|trial| trial.sample.is_some()).map(|trial| (trial.case_name(), trial)).collect();
    let given = |trial: &Trial| -> Result<Option<InputParts>> {
        Ok(library.sample(trial)?.filter(|sample| !sample.input.is_empty()).map(|sample| sample.parts()))
    };
    let mut found = InputParts::NAMES.map(|_| None);
    let cases = by_case(&new.trials);
    for outputs in cases.iter().step_by(cases.len().div_ceil(PROMPTS_READ).max(1)) {
        let Some(before) = earlier.get(&outputs[0].case_name()) else { continue };
        let [Some(before), Some(after)] = [given(before)?, given(outputs[0])?] else { continue };
        for ((first, what), texts) in found.iter_mut().zip(InputParts::NAMES).zip(before.0.into_iter().zip(after.0)) {
            let texts = <[String; 2]>::from(texts).map(|text| Some(text).filter(|text| !text.is_empty()));
            // Saved outputs need not record every part.
            if first.is_none() && texts[0] != texts[1] && (are_models || texts.iter().all(Option::is_some)) {
                let (spec, case) = (Some(outputs[0].spec.to_string()), Some(outputs[0].case.to_string()));
                *first = Some(Difference { spec, case, ..contrast(what, texts) });
            }
        }
    }
    Ok(found.into_iter().flatten().collect())
}

/// Cuts two long texts down to the place where they first differ.
fn contrast(what: &str, texts: [Option<String>; 2]) -> Difference {
    let texts = texts.map(|text| text.map(|text| Vec::from_iter(text.chars())));
    let shared = texts
        .iter()
        .flatten()
        .map(Vec::len)
        .max()
        .filter(|&longest| longest > CONTEXT[1])
        .and_then(|_| Some(texts[0].as_ref()?.iter().zip(texts[1].as_ref()?).take_while(|(a, b)| a == b).count()));
    let excerpt = |text: &Vec<char>| {
        let shared = shared.unwrap_or(0);
        let (start, end) = (shared.saturating_sub(CONTEXT[0]), text.len().min(shared + CONTEXT[1]));
        let mark = |is_cut: bool| is_cut.then_some('…');
        mark(start > 0).into_iter().chain(text[start..end].iter().copied()).chain(mark(end < text.len())).collect()
    };
    let [base, new] = texts.each_ref().map(|text| text.as_ref().map(excerpt));
    Difference { what: what.into(), base, new, spec: None, case: None }
}
