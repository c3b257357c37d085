//! Putting assertions to one sample: its transforms first, and then code, a script or a question for the judge.

use serde_json::Value;
use specprobe_checks::{Assertion, Method, Question, say};
use specprobe_formats::promptfoo::{Runtime, Values};
use specprobe_messages::tr;
use specprobe_models::process::Fault;
use specprobe_models::{Failure, messages_as_json};
use specprobe_types::record::{Answer, Unscored, Verdict};
use specprobe_types::text::Language;
use specprobe_types::{Case, Message, Sample, Vars};

use crate::context::Context;
use crate::details::{Details, as_text};
use crate::direct::Direct;
use crate::result;
use crate::scripts::{Role, Script, Scripts};

/// Answers an assertion that runs no script and asks no judge. Returns `None` for any other.
pub fn answer(assertion: &Assertion, sample: &Sample, language: Language) -> Option<Answer> {
    let direct = || Direct { assertion, value: &assertion.value, output: sample.answer(), sample, language };
    let is_direct = assertion.method() == Method::Code && !assertion.runs_scripts();
    is_direct.then(|| direct().answer()).or_else(|| foregone(assertion, language))
}

/// Returns the answer of an assertion that no output changes: one that is skipped, or cannot be carried over.
pub fn foregone(assertion: &Assertion, language: Language) -> Option<Answer> {
    let place = &assertion.place;
    let reason = || if assertion.obstacle().is_some() { Unscored::NotCarriedOver } else { Unscored::Undecided };
    (assertion.method() == Method::Nobody).then(|| match assertion.flaw(language) {
        Some(flaw) => Answer::unscored_with(reason(), say!(language, "{place}: {flaw}", "{place}：{flaw}")),
        None => Answer::new(Verdict::Skipped, say!(language, "its weight is 0", "其权重为 0")),
    })
}

/// Returns the scripts of an assertion.
pub fn scripts_of(assertion: &Assertion) -> impl Iterator<Item = Script<'_>> {
    let own = assertion.value.as_str();
    assertion.scripts().map(move |text| if Some(text) == own { own_script(assertion, text) } else { transform(text) })
}

fn own_script<'a>(assertion: &Assertion, text: &'a str) -> Script<'a> {
    Script::new(Role::Assertion, text, if assertion.base() == "python" { Runtime::Python } else { Runtime::JavaScript })
}

pub(crate) fn transform(text: &str) -> Script<'_> {
    Script::new(Role::Transform, text, Runtime::JavaScript)
}

pub enum Assessed {
    Answered(Answer),
    /// The judge is to be asked this about the sample as the assertion sees it.
    Open(Question, Box<Sample>),
}

impl Assessed {
    pub fn answer(self) -> Option<Answer> {
        if let Self::Answered(answer) = self { Some(answer) } else { None }
    }
}

pub struct Assessment<'a> {
    case: &'a Case,
    sample: &'a Sample,
    scripts: &'a Scripts,
    language: Language,
    details: Details,
    /// The test's transform with what it gave, since all the test's assertions share it.
    transformed: Option<(String, Result<Value, Fault>)>,
}

impl<'a> Assessment<'a> {
    pub fn new(case: &'a Case, sample: &'a Sample, scripts: &'a Scripts, language: Language) -> Self {
        Self { case, sample, scripts, language, details: Details::of(sample), transformed: None }
    }

    pub fn of(&mut self, assertion: &Assertion) -> Result<Assessed, Fault> {
        let (scripts, language) = (self.scripts, self.language);
        let (vars, prompt) = (self.vars(assertion)?, prompt_of(self.sample));
        let given = self.details.output(self.sample);
        let context = Context { assertion, sample: self.sample, details: &self.details, vars: &vars, prompt: &prompt };
        let of_test = match &assertion.test_transform {
            Some(code) => {
                self.transformed.take_if(|(last, _)| last != code);
                let run =
                    || (code.clone(), scripts.value(transform(code), vec![given.clone(), context.of_test_transform()]));
                self.transformed.get_or_insert_with(run).1.clone()?
            }
            None => given.clone(),
        };
        let output = match &assertion.transform {
            Some(code) => scripts.value(transform(code), vec![of_test.clone(), context.of_transform()])?,
            None => of_test.clone(),
        };

        let arguments = || vec![output.clone(), context.of_script(&of_test)];
        let value = match (assertion.method(), assertion.value_function()) {
            (Method::Script, _) => {
                let code = assertion.value.as_str().unwrap_or_default();
                let outcome = scripts.call(own_script(assertion, code), arguments())?.value;
                return Ok(Assessed::Answered(result::answer(assertion, outcome, language)));
            }
            (_, Some(function)) => scripts.value(own_script(assertion, function), arguments())?,
            _ => assertion.value.clone(),
        };
        let output = as_text(output);
        if assertion.method() == Method::Code {
            let direct = Direct { assertion, value: &value, output: &output, sample: self.sample, language };
            return Ok(Assessed::Answered(direct.answer()));
        }
        let mut seen = self.sample.clone();
        seen.set_answer(output);
        if assertion.uses_context() {
            let context = match &assertion.context_transform {
                Some(code) => Some(scripts.value(transform(code), vec![given, context.of_transform()])?),
                None => vars.get("context").cloned(),
            };
            let fallback =
                || seen.context.clone().or((assertion.base() == "context-recall").then(|| vec![prompt.clone()]));
            let context =
                context.map_or_else(fallback, passages).filter(|passages| passages.iter().any(|it| !it.is_empty()));
            seen.context = Some(context.ok_or_else(|| crashed(tr!(promptfoo_no_context)))?);
        }
        Ok(Assessed::Open(assertion.question(&value, language).bind(&Vars::new()), seen.into()))
    }

    fn vars(&self, assertion: &Assertion) -> Result<Values, Fault> {
        if assertion.test.contains_key("computed") {
            return self.details.vars.clone().ok_or_else(|| crashed(tr!(promptfoo_variables_not_recorded)));
        }
        let has_meaning = |name: &String| name == "tags" || self.case.has_in_dialogue(name);
        let plain = self.case.vars.iter().filter(|(name, _)| !has_meaning(name));
        let others = assertion.test.get("vars").and_then(Value::as_object).into_iter().flatten();
        let others = others.map(|(name, value)| (name.clone(), value.clone()));
        Ok(plain.map(|(name, value)| (name.clone(), value.clone().into())).chain(others).collect())
    }
}

fn crashed(message: specprobe_messages::UiText) -> Fault {
    Fault::new(Failure::Crashed, message)
}

/// Returns what the model was given as one text, which for a chat is JSON.
fn prompt_of(sample: &Sample) -> String {
    match &sample.input[..] {
        [] => String::new(),
        [Message::User(text)] => text.clone(),
        chat => format!("{:#}", messages_as_json(chat)),
    }
}

fn passages(context: Value) -> Option<Vec<String>> {
    match context {
        Value::String(text) => Some(vec![text]),
        other => serde_json::from_value(other).ok(),
    }
}
