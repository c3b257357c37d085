//! Differences with their intervals, as rows on one scale.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::Estimate;
use specprobe_statistics::compare::{Change, Comparison, Direction, Finding};

use super::links::Place;
use crate::comparison::{lasting_drops, lasting_name, overall_name};
use crate::wording::{self, p_value};

pub struct Forest {
    pub label: String,
    /// The confidence level of the intervals, in percent.
    pub confidence: f64,
    pub margin: f64,
    /// The difference at either end of the scale.
    pub reach: f64,
    pub groups: Vec<Group>,
}

pub struct Group {
    pub title: UiText,
    pub rows: Vec<Row>,
    /// How many rows there would be without the limit.
    pub all: usize,
}

pub struct Row {
    pub name: String,
    /// The spec, if the row is a criterion.
    pub spec: String,
    /// The address of the row's cases, if they can be filtered to.
    pub cases: Option<Place>,
    pub estimate: Estimate,
    pub significant: Option<Direction>,
    pub p: String,
}

impl Forest {
    pub fn of(comparison: &Comparison, most_rows: usize) -> Option<Self> {
        let changes = &comparison.changes;
        let tested = |title, changes: &[Change]| {
            // Unchanged rows come last, so that gains are visible too.
            let mut sorted: Vec<_> = changes.iter().collect();
            sorted.sort_by_key(|change| (change.significant.is_none(), change.estimate.difference == 0.0));
            Group { title, rows: sorted.into_iter().take(most_rows).map(Row::of).collect(), all: changes.len() }
        };
        let families = changes.families.iter().map(|family| Row {
            name: tr!(kind_of_check, kind = family.family.to_string()).into(),
            spec: String::new(),
            cases: None,
            estimate: family.estimate.clone(),
            significant: None,
            p: String::new(),
        });
        let families = Group { title: tr!(forest_by_kind), rows: families.collect(), all: changes.families.len() };
        let mut groups = vec![
            tested(tr!(row_overall), std::slice::from_ref(changes.overall.as_ref()?)),
            tested(tr!(forest_by_criterion), &changes.criteria),
        ];
        groups.extend((!changes.tags.is_empty()).then(|| tested(tr!(section_tags), &changes.tags)));
        groups
            .extend([tested(tr!(forest_by_spec), &changes.specs), families].into_iter().filter(|group| group.all > 1));

        groups[0].rows[0].name = overall_name(comparison).into();
        let lasting = |alarm: &Finding| Row { name: lasting_name(alarm), p: String::new(), ..Row::of(&alarm.change) };
        let rows: Vec<_> = lasting_drops(comparison).take(most_rows).map(lasting).collect();
        if !rows.is_empty() {
            groups.insert(1, Group { title: tr!(section_lasting_drops), rows, all: lasting_drops(comparison).count() });
            groups[2].title = tr!(forest_tonight_by_criterion);
        }

        let ends = groups.iter().flat_map(|group| &group.rows).flat_map(|row| row.estimate.interval);
        let widest = ends.map(f64::abs).fold(comparison.rules.margin, f64::max);
        Some(Self {
            label: comparison.new.run.label.clone(),
            confidence: wording::confidence(comparison),
            margin: comparison.rules.margin,
            reach: [0.1, 0.2, 0.3, 0.5, 0.75].into_iter().find(|&reach| reach >= widest).unwrap_or(1.0),
            groups,
        })
    }

    /// Returns the heading, which includes the run's name if `is_one_of_several`.
    pub fn heading(&self, is_one_of_several: bool) -> UiText {
        if is_one_of_several { tr!(section_changes_in_run, run = &self.label) } else { tr!(section_changes) }
    }

    pub fn interval_heading(&self) -> UiText {
        tr!(interval_heading, percent = self.confidence)
    }

    pub fn legend(&self) -> UiText {
        tr!(forest_legend, percent = self.confidence, margin = wording::hundredths(self.margin))
    }

    /// Writes where the margin begins on the scale, and its width.
    pub fn band(&self) -> (String, String) {
        (self.place(&-self.margin), format!("{:.2}%", 100.0 * self.margin / self.reach))
    }

    /// Writes where a difference stands on the scale.
    pub fn place(&self, difference: &f64) -> String {
        format!("{:.2}%", 50.0 + 50.0 * difference / self.reach)
    }
}

impl Group {
    pub fn heading(&self) -> UiText {
        match self.rows.len() {
            shown if shown < self.all => tr!(forest_group_cut, title = &self.title, shown, all = self.all),
            _ => self.title.clone(),
        }
    }
}

impl Row {
    /// Returns the id of the row's criterion, or an empty string.
    pub fn criterion(&self) -> &str {
        self.cases.as_ref().and_then(|place| place.criterion.as_deref()).unwrap_or_default()
    }

    fn of(change: &Change) -> Self {
        let subject = &change.subject;
        Self {
            name: subject
                .text
                .as_ref()
                .or(subject.spec.as_ref())
                .or(subject.tag.as_ref())
                .map(|name| wording::criterion(name))
                .unwrap_or_else(|| tr!(row_overall).into()),
            spec: subject.text.as_deref().and(subject.spec.as_deref()).unwrap_or_default().into(),
            cases: Some(subject.ids())
                .filter(|ids| *ids != (None, None, None))
                .map(|(spec, id, tag)| Place { tag: tag.map(Into::into), ..Place::cases_of(spec, id) }),
            estimate: change.estimate.clone(),
            significant: change.significant,
            p: p_value(change.adjusted_p),
        }
    }
}
