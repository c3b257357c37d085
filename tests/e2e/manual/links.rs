use pulldown_cmark::{Event, Tag};

use super::{Page, pages, repository, text_up_to_end};

/// As GitHub makes them from headings.
fn anchors(page: &Page) -> Vec<String> {
    let (mut events, mut anchors) = (page.events(), Vec::new());
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Heading { .. }) = event {
            let heading = text_up_to_end(&mut events).to_lowercase().replace(' ', "-");
            anchors.push(heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
        }
    }
    anchors
}

fn resolves(page: &Page, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let folder = page.name.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let target = if path.is_empty() { page.name.clone() } else { format!("{folder}/{path}") };
    repository().join(&target).exists() && (anchor.is_empty() || anchors(&Page::read(&target)).contains(&anchor.into()))
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["ARCHITECTURE.md", "examples/README.md"].map(Page::read)) {
        for event in page.events() {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && !dest_url.contains("://")
                && !resolves(&page, &dest_url)
            {
                broken.push(format!("{}: {dest_url}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
