//! The frame around every page: its head, its style and script, and the site's menu.

use std::sync::LazyLock;

use askama::Template;
use base64::Engine;
use sha2::{Digest, Sha256};
use specprobe_app::{Error, Result};
use specprobe_messages::{UiText, tr};

use super::links::Links;

const STYLE: &str = concat!(
    include_str!("../../assets/base.css"),
    include_str!("../../assets/figures.css"),
    include_str!("../../assets/cases.css"),
    include_str!("../../assets/site.css"),
);
const SITE_SCRIPT: &str = concat!(include_str!("../../assets/page.js"), include_str!("../../assets/site.js"));
const FILE_SCRIPT: &str = concat!(include_str!("../../assets/page.js"), include_str!("../../assets/file.js"));

/// The site's content security policy. Only our own style and script run, and they reach only the site itself.
pub static SITE_POLICY: LazyLock<String> =
    LazyLock::new(|| policy(SITE_SCRIPT) + "; connect-src 'self'; form-action 'self'; frame-ancestors 'none'");

/// The parts of the site, in the order of its menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Runs,
    History,
    Labels,
    Specs,
    Try,
}

/// One page without its frame.
#[derive(Clone, Debug)]
pub struct Screen {
    pub title: String,
    pub section: Option<Section>,
    /// The page's HTML.
    pub body: String,
    /// Whether the content may change at any moment, so that the script polls for it.
    pub is_live: bool,
    /// Whether some figures are out of date and being recomputed.
    pub is_stale: bool,
}

/// A link to another page, with its words.
pub type Action = (UiText, String);

#[derive(Template)]
#[template(path = "head.html")]
struct Head<'a> {
    screen: &'a Screen,
    links: &'a Links,
    /// The content security policy of a report file, which has no HTTP headers to carry it.
    policy: Option<String>,
}

#[derive(Template)]
#[template(path = "foot.html")]
struct Foot<'a> {
    links: &'a Links,
    script: &'a str,
}

#[derive(Template)]
#[template(path = "site/error.html")]
struct ErrorScreen<'a> {
    error: &'a Error,
}

#[derive(Template)]
#[template(path = "site/empty.html")]
struct EmptyScreen<'a> {
    title: &'a UiText,
    reason: UiText,
}

impl Screen {
    pub(super) fn new(section: Section, title: impl ToString, body: &impl Template) -> Result<Self> {
        Ok(Self {
            title: title.to_string(),
            section: Some(section),
            body: markup(body)?,
            is_live: false,
            is_stale: false,
        })
    }

    pub fn of_error(error: &Error) -> Self {
        let body = ErrorScreen { error }.to_string();
        Self { title: tr!(site_cannot_show).into(), section: None, body, is_live: false, is_stale: false }
    }

    /// Makes a screen that only says why it has nothing to show.
    pub fn of_nothing(section: Section, title: UiText, reason: UiText) -> Result<Self> {
        Self::new(section, &title, &EmptyScreen { title: &title, reason })
    }

    /// Returns the whole document.
    pub fn page(&self, links: &Links) -> String {
        self.opening(links) + &closing(links)
    }

    /// Returns the document as far as the end of the screen.
    pub(super) fn opening(&self, links: &Links) -> String {
        let policy = (!links.is_site()).then(|| policy(FILE_SCRIPT) + "; form-action 'none'");
        Head { screen: self, links, policy }.to_string()
    }
}

/// Returns the end of the document.
pub(super) fn closing(links: &Links) -> String {
    Foot { links, script: if links.is_site() { SITE_SCRIPT } else { FILE_SCRIPT } }.to_string()
}

pub(super) fn markup(template: &impl Template) -> Result<String> {
    Ok(template.render().map_err(UiText::verbatim)?)
}

fn policy(script: &str) -> String {
    let [style, script] = [STYLE, script].map(|text| base64::prelude::BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; base-uri 'none'"
    )
}

impl Head<'_> {
    fn is_at(&self, section: &Section) -> bool {
        self.screen.section == Some(*section)
    }

    fn menu(&self) -> [(Section, UiText, String); 5] {
        [
            (Section::Runs, tr!(site_menu_runs), "/"),
            (Section::History, tr!(site_menu_history), "/history"),
            (Section::Labels, tr!(site_menu_labels), "/labels"),
            (Section::Specs, tr!(site_menu_specs), "/specs"),
            (Section::Try, tr!(site_menu_try), "/try"),
        ]
        .map(|(section, name, path)| (section, name, self.links.to(path, &[])))
    }
}
