//! Addresses. What a page shows is named by the same parameters everywhere: in the query on the site, and in the
//! fragment in a file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use specprobe_types::record::{Run, RunId};

/// What a page of results shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub view: Option<View>,
    /// The words in the filter.
    pub q: Option<String>,
    /// The name of a kind of case, such as `worse`.
    pub show: Option<String>,
    /// Only the cases of this spec.
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// Only the criterion with this id.
    pub criterion: Option<String>,
    pub tag: Option<String>,
    /// Counted from 1.
    pub page: Option<usize>,
    /// With `case`, the case that is open.
    pub spec: Option<String>,
    pub case: Option<String>,
    /// The open repeat, counted from 1. If `None`, each run shows its most informative repeat.
    pub repeat: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Overview,
    Cases,
    /// The view of an open case. It never appears in an address.
    #[serde(skip)]
    Case,
}

/// Makes the addresses of the site, or of one file.
#[derive(Clone, Debug)]
pub enum Links {
    /// Every address carries the token, so that each works by itself and no cookie is needed.
    Site { token: String },
    /// A file holds the results of its own runs, and may hold some nights beside them.
    File { runs: Vec<RunId>, nights: BTreeSet<RunId> },
}

/// The start of every address within one page of results.
#[derive(Clone, Debug)]
pub struct Address(String);

impl Place {
    pub fn cases() -> Self {
        Self { view: Some(View::Cases), ..Self::default() }
    }

    /// Names the cases of a spec or of a criterion, or all of them.
    pub fn cases_of(spec: Option<&str>, criterion: Option<&str>) -> Self {
        Self { within: spec.map(Into::into), criterion: criterion.map(Into::into), ..Self::cases() }
    }

    pub fn shown(&self) -> View {
        if self.case.is_some() { View::Case } else { self.view.unwrap_or(View::Overview) }
    }

    /// Keeps the filter, and goes to the start of a view.
    pub fn in_view(&self, view: View) -> Self {
        let view = (view == View::Cases).then_some(view);
        Self { view, page: None, spec: None, case: None, repeat: None, ..self.clone() }
    }

    /// Keeps the filter, and opens a case.
    pub fn at_case(&self, spec: &str, case: &str) -> Self {
        Self { spec: Some(spec.into()), case: Some(case.into()), ..self.in_view(View::Case) }
    }
}

impl Links {
    pub fn is_site(&self) -> bool {
        matches!(self, Self::Site { .. })
    }

    /// Returns the page of a run, or of a base and the runs that are compared with it, if there is such a page.
    pub fn results(&self, ids: &[RunId]) -> Option<Address> {
        match (self, ids) {
            (Self::Site { .. }, _) => Some(Address(self.to(&Self::path_of(ids), &[]) + "&")),
            (Self::File { runs, .. }, _) if runs == ids => Some(Address("#".into())),
            (Self::File { nights, .. }, [id]) if nights.contains(id) => Some(Address(format!("#run={id}&"))),
            (Self::File { .. }, _) => None,
        }
    }

    /// Returns the address of a place in some runs' results, if there is one.
    pub fn place(&self, ids: &[RunId], place: &Place) -> Option<String> {
        self.results(ids).map(|address| address.of(place))
    }

    /// Returns the site's path of some runs' results.
    pub fn path_of(ids: &[RunId]) -> String {
        format!("/runs/{}", Vec::from_iter(ids.iter().map(RunId::to_string)).join(","))
    }

    /// Returns the address of one of the site's screens. Empty parameters are left out.
    pub fn to(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let given = parameters.iter().copied().filter(|(_, value)| !value.is_empty());
        format!("{path}?{}", encoded(&Vec::from_iter([("token", self.token())].into_iter().chain(given))))
    }

    /// Returns the address of one of the site's screens that is about a run.
    pub fn about_run(&self, path: &str, run: &Run) -> String {
        self.to(path, &[("run", &run.id.to_string())])
    }

    pub fn token(&self) -> &str {
        match self {
            Self::Site { token } => token,
            Self::File { .. } => "",
        }
    }
}

impl Address {
    pub fn of(&self, place: &Place) -> String {
        format!("{}{}", self.0, encoded(place)).trim_end_matches('&').into()
    }
}

fn encoded(parameters: &impl Serialize) -> String {
    serde_urlencoded::to_string(parameters).expect("parameters are texts and numbers")
}
