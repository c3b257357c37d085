//! One spec: what it asks, how each criterion is read, its versions, its trend, and a draft that starts from it.

use askama::Template;
use specprobe_app::Result;
use specprobe_app::specs::details::SpecDetails;
use specprobe_messages::{UiText, tr};
use specprobe_running::plan::Probed;
use specprobe_types::{Item, Spec};

use crate::html::finding::grader;
use crate::html::frame::{Screen, Section};
use crate::html::history::Trends;
use crate::html::links::Links;
use crate::html::tables;
use crate::text::{line, plain};
use crate::wording::local_time;

/// The most versions, the most items of one field, and the most changes to one field that are listed.
const LISTED: usize = 50;

#[derive(Template)]
#[template(path = "site/spec.html")]
struct Page<'a> {
    details: &'a SpecDetails,
    spec: &'a Spec,
    links: &'a Links,
    goal: &'a str,
    draft: Option<&'a str>,
    trends: Option<Trends<'a>>,
}

/// `draft` is the spec that starts from this one and has `goal`.
pub fn screen(details: &SpecDetails, (goal, draft): (&str, Option<&str>), links: &Links) -> Result<Screen> {
    let (spec, trends) = (&details.spec, details.history.as_ref().map(|history| Trends::of(history, links)));
    Screen::new(Section::Specs, line(&spec.id, 80), &Page { details, spec, links, goal, draft, trends })
}

impl Page<'_> {
    fn facts(&self) -> UiText {
        let (path, cases) = (&self.details.path, self.spec.cases_or_default().len());
        tr!(site_spec_facts, id = &self.spec.id, path, cases)
    }

    fn fields(&self) -> Vec<(UiText, &[Item])> {
        let Spec { inputs, outputs, constraints, risks, .. } = self.spec;
        let names = [tr!(site_spec_inputs), tr!(site_spec_outputs), tr!(site_spec_constraints), tr!(site_spec_risks)];
        let fields = names.into_iter().zip([inputs, outputs, constraints, risks].map(Vec::as_slice));
        fields.filter(|(_, items)| !items.is_empty()).collect()
    }

    /// Returns the address that tries a criterion, or `None` if its probes do not come from its sentence.
    fn try_link(&self, probed: &Probed) -> Option<String> {
        (!probed.custom).then(|| self.links.to("/try", &[("criterion", &probed.criterion.text)]))
    }

    /// Returns the command that writes the draft to a file.
    fn command(&self) -> String {
        let (from, goal) = (shell_words::quote(&self.spec.id), shell_words::quote(self.goal.trim()));
        let end_of_flags = if self.goal.trim().starts_with('-') { "-- " } else { "" };
        format!("specprobe new --from={from} {end_of_flags}{goal}")
    }
}

fn more(all: usize) -> Option<UiText> {
    (all > LISTED).then(|| tr!(table_more_rows, count = all - LISTED))
}

fn version_name(number: &u32) -> UiText {
    tr!(site_version, number = *number)
}
