//! A draft spec, and the text of its file.

use std::path::Path;

use specprobe_formats::file::{self, Encoding};
use specprobe_formats::native;
use specprobe_lint::{Diagnostic, UNFILLED, lint};
use specprobe_types::text::Language;
use specprobe_types::{Case, Format, Item, Origin, Problem, Spec, Task, Template, Vars};

use super::interview::InterviewQuestion;
use crate::edit::splice::scalar;
use crate::prompts;
use crate::words::one_line;

/// The lint rule for a model's items that nobody has confirmed.
const UNCONFIRMED: &str = "W004";
/// The id of the draft's only case, which holds the values of its variables.
const CASE: &str = "example";

/// A draft, and the text of its file.
pub struct Draft {
    pub spec: Spec,
    /// Follow-up questions from the model.
    pub open_questions: Vec<InterviewQuestion>,
    /// The criteria that were removed because nobody could judge them.
    pub unjudgeable: Vec<String>,
    text: String,
}

impl Draft {
    /// Creates a blank form, with a comment on each field that says what belongs there.
    pub fn blank(request: &str) -> Self {
        let text = prompts::FORM.fill(Language::of(request), &[("goal", &scalar(request))]) + "\n";
        let spec = Spec { goal: request.into(), draft: true, ..Spec::default() };
        Self { spec, open_questions: Vec::new(), unjudgeable: Vec::new(), text }
    }

    /// Copies the template with a new goal, resets its tasks, and marks each item as inherited.
    pub fn inherited(request: &str, template: &Spec) -> Self {
        let origin = Some(Origin::Template);
        let items = |items: &[Item]| items.iter().map(|item| Item { origin: origin.clone(), ..item.clone() }).collect();
        let task = |Task { id, name, depends_on, .. }: &Task| Task {
            id: id.clone(),
            depends_on: depends_on.clone(),
            name: name.clone(),
            origin: origin.clone(),
            ..Task::default()
        };
        let mut spec = Spec {
            goal: request.into(),
            inputs: items(&template.inputs),
            outputs: items(&template.outputs),
            constraints: items(&template.constraints),
            acceptance: template.acceptance.clone(),
            risks: items(&template.risks),
            tasks: template.tasks.iter().map(task).collect(),
            ..Self::setting(template)
        };
        spec.acceptance.iter_mut().for_each(|criterion| criterion.origin = origin.clone());
        if template.source.format == Format::Native {
            spec.extra = template.extra.clone();
        }
        Self::of(spec, Some(template), Vec::new(), &Vars::new())
    }

    /// Returns the parts of a template that say how a model is called.
    pub(super) fn setting(template: &Spec) -> Spec {
        let Spec { system, prompt, messages, tools, reply_schema, .. } = template.clone();
        Spec { system, prompt, messages, tools, reply_schema, ..Spec::default() }
    }

    /// Marks a spec as a draft and writes its text. `notes` go into the comment at the top of the file.
    ///
    /// The template's cases belong to the old goal, so they are replaced by one case that takes its values from
    /// `values`.
    pub(super) fn of(mut spec: Spec, template: Option<&Spec>, notes: Vec<String>, values: &Vars) -> Self {
        spec.draft = true;
        let language = Language::of(&spec.goal);
        let mut header = vec![prompts::HEADER.fill(language, &[])];
        header.extend(template.map(|template| format!("{}{}", language.pick("Template: ", "模板："), template.id)));
        let written = native::to_yaml(&spec);
        let is_variable = |name: &&str| values.contains_key(name) || template.is_some_and(|spec| spec.defines(name));
        let names = Template(&written).placeholders().map(|placeholder| placeholder.name).filter(is_variable);
        let vars: Vars =
            names.map(|name| (name.into(), values.get(name).cloned().unwrap_or(UNFILLED.into()))).collect();
        if !vars.is_empty() {
            let hidden = template.into_iter().flat_map(|template| &template.hidden);
            spec.hidden = hidden.filter(|name| vars.contains_key(name)).cloned().collect();
            spec.cases = vec![Case { id: CASE.into(), vars, ..Case::default() }];
        }
        let comment = |line: &String| format!("# {}\n", one_line(&line.replace(char::is_control, " ")));
        let text = header.iter().chain(&notes).map(comment).collect::<String>() + &native::to_yaml(&spec);
        Self { spec, open_questions: Vec::new(), unjudgeable: Vec::new(), text }
    }

    /// Lists the variables that the user still has to fill in.
    pub fn unfilled(&self) -> Vec<&str> {
        let variables = self.spec.cases.iter().flat_map(|case| &case.vars);
        variables.filter(|(_, value)| value.as_str() == UNFILLED).map(|(name, _)| name.as_str()).collect()
    }

    /// Lints the draft's text, leaving out the warning about unconfirmed items.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let written = native::parse(Path::new("draft.yaml"), &self.text, Encoding::default(), Path::new(""));
        written.iter().flatten().flat_map(lint).filter(|fault| fault.code != UNCONFIRMED).collect()
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Writes the draft to a new file. It fails rather than replace a file, even one that has only just appeared.
    pub fn create(&self, path: &Path) -> Result<(), Problem> {
        file::create_atomically(path, self.text.as_bytes())
    }
}
