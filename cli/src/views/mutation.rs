//! The results of `mutate`, on the terminal and as JSON.

use console::style;
use serde_json::{Value, json};
use specprobe_app::coding::{MutatePatchOutcome, TriedMutant};
use specprobe_harness::mutants::Fate;
use specprobe_messages::tr;
use specprobe_running::mutate::{Mutant, Mutation};
use specprobe_types::record::Verdict;

use crate::terminal::{Column, line, mark, percent, say, table};

pub fn output_json(mutation: &Mutation) -> Value {
    json!({
        "caught": mutation.share_caught(),
        "survivors": Vec::from_iter(mutation.survivors()),
        "never_failed": mutation.never_failed,
        "untested": mutation.untested,
        "mutants": mutation.mutants,
        "alterations": mutation.alterations,
    })
}

pub fn print_output(mutation: &Mutation) {
    let survivors: Vec<_> = mutation.survivors().map(survivor_row).collect();
    let caught = mutation.mutants.len() - survivors.len();
    if !survivors.is_empty() {
        say(style(tr!(mutate_heading_survivors)).bold());
        table(&[const { Column::Unnamed }; 3], survivors);
        say("");
    }
    let unmoved = mutation.alterations.iter().filter(|altered| !altered.changed_verdict);
    let unmoved: Vec<_> = unmoved.map(|altered| format!("{}: {}", altered.criterion, altered.check)).collect();
    for (heading, verdict, texts) in [
        (tr!(mutate_heading_never_failed), Verdict::Unscored, &mutation.never_failed),
        (tr!(mutate_heading_untested), Verdict::Skipped, &mutation.untested),
        (tr!(mutate_heading_unmoved), Verdict::Fail, &unmoved),
    ] {
        if !texts.is_empty() {
            say(style(heading).bold());
            texts.iter().for_each(|text| say(format_args!("{} {}", mark(verdict), line(text, 200))));
            say("");
        }
    }
    say(tr!(mutate_outputs_caught, caught, count = mutation.mutants.len(), share = percent(mutation.share_caught())));
    let count = mutation.alterations.len();
    say(tr!(mutate_alterations_noticed, changed = count - unmoved.len(), count));
}

fn survivor_row(mutant: &Mutant) -> Vec<String> {
    let place = match (&mutant.file, mutant.line) {
        (_, None) => String::new(),
        (Some(file), Some(number)) => format!("{}:{number}", line(file, 40)),
        (None, Some(line)) => tr!(mutate_at_line, line).into(),
    };
    vec![style(place).dim().to_string(), mutant.harm.message().into(), line(&mutant.subject, 60)]
}

pub fn patch_json(outcome: &MutatePatchOutcome) -> Value {
    let survivors = Vec::from_iter(outcome.with_fate(Fate::Survived));
    json!({"caught": outcome.share_caught, "survivors": survivors, "mutants": outcome.mutants})
}

pub fn print_patch(outcome: &MutatePatchOutcome) {
    for TriedMutant { mutant, .. } in outcome.with_fate(Fate::Survived) {
        let place = style(line(&format!("{}:{}", mutant.path, mutant.line), 120)).bold();
        say(format_args!("{} {place}  {}", mark(Verdict::Fail), tr!(mutate_change_survived)));
        say(style(format!("    - {}", line(&mutant.before, 200))).red());
        say(style(format!("    + {}\n", line(&mutant.after, 200))).green());
    }
    let [caught, survived, unviable] =
        [Fate::Caught, Fate::Survived, Fate::Unviable].map(|fate| outcome.with_fate(fate).count());
    let summary = tr!(mutate_changes_caught, caught, count = caught + survived, share = percent(outcome.share_caught));
    say(if unviable > 0 { tr!(mutate_changes_unviable, summary, count = unviable) } else { summary });
}
