//! The check that a criterion carries in its spec.

use specprobe_checks::Check;
use specprobe_formats::yaml;
use specprobe_messages::tr;
use specprobe_types::{Criterion, InlineCheck, Problem};

/// Reads a criterion's own check, if it has one.
pub fn check_of(criterion: &Criterion) -> Result<Option<Check>, Problem> {
    let Some(InlineCheck { written, path, line }) = criterion.check.as_deref() else { return Ok(None) };
    // It is read as YAML, as in a probes file, where a text such as `404` needs no quotes.
    yaml::from_str(path, &written.to_string()).map(Some).map_err(|problem| {
        let message = tr!(inline_check_invalid, criterion = &criterion.text, cause = problem.message);
        Problem::new(path, message).on_line(*line).help(tr!(inline_check_invalid_help))
    })
}
