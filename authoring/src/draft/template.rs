//! Formats the past spec that a draft starts from, for the model's prompt.

use specprobe_types::text::Language;
use specprobe_types::{Item, Spec};

use crate::context::role;
use crate::prompts;

/// The most items to show per field. An imported spec can have hundreds.
const TEMPLATE_ITEMS: usize = 15;

/// Returns the prompt's section on the template, or an empty string if there is no template.
pub(super) fn template_section(template: Option<&Spec>, language: Language) -> String {
    let Some(spec) = template else { return String::new() };
    let items = |items: &[Item]| items.iter().take(TEMPLATE_ITEMS).map(Item::to_string).collect::<Vec<_>>();
    let fields = serde_json::json!({
        "goal": spec.goal,
        "role": role(spec),
        "system": spec.system,
        "prompt": spec.prompt,
        "inputs": items(&spec.inputs),
        "outputs": items(&spec.outputs),
        "constraints": items(&spec.constraints),
        "acceptance": spec.acceptance.iter().take(TEMPLATE_ITEMS).map(|found| &found.text).collect::<Vec<_>>(),
        "risks": items(&spec.risks),
        "tasks": spec.tasks.iter().take(TEMPLATE_ITEMS).map(|task| &task.name).collect::<Vec<_>>(),
    });
    prompts::TEMPLATE.fill(language, &[("spec", &format!("{fields:#}"))])
}
