//! Labelling a run's random sample, one result after another. Verdicts and evidence are hidden so that they cannot bias
//! the labels. The figures so far are hidden too, since stopping when they look good would bias them.

use askama::Template;
use specprobe_app::Result;
use specprobe_app::labels::listing::{LabelsOutcome, ListedLabel};
use specprobe_app::labels::sampling::{DrawOutcome, Drawn};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Trial;

use crate::html::finding::filled;
use crate::html::frame::{Screen, Section};
use crate::html::links::Links;
use crate::html::transcript::{self, Transcript};
use crate::labelling::label_word;
use crate::text::line;
use crate::wording::{quoted, run_name};

/// In bytes.
const LONGEST_SHOWN: usize = 400_000;

#[derive(Template)]
#[template(path = "site/sample.html")]
struct Page<'a> {
    draw: &'a DrawOutcome,
    links: &'a Links,
    next: Option<(&'a Drawn, Transcript)>,
    /// The sample's latest label, which can be taken back.
    last: Option<&'a ListedLabel>,
}

pub fn screen(draw: &DrawOutcome, labels: &LabelsOutcome, links: &Links) -> Result<Screen> {
    let unmarked = |drawn: &Drawn| Transcript::of(&drawn.sample, &Trial::default(), LONGEST_SHOWN);
    let page = Page {
        draw,
        links,
        next: draw.next.as_ref().map(|drawn| (drawn, unmarked(drawn))),
        last: labels.labels.iter().rfind(|label| label.random),
    };
    Screen::new(Section::Labels, page.title(), &page)
}

impl Page<'_> {
    fn title(&self) -> UiText {
        tr!(site_sample_of, run = run_name(&self.draw.run))
    }

    fn progress(&self) -> UiText {
        tr!(site_sample_progress, count = self.draw.labelled, all = self.draw.results)
    }
}

fn recalled(ListedLabel { text, verdict, result, .. }: &ListedLabel) -> UiText {
    let criterion = quoted(text.as_deref().unwrap_or_default(), 80);
    tr!(site_sample_last, criterion, case = line(&result.case, 40), label = label_word(*verdict))
}
