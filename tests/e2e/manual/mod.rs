//! The manual's examples, links and schemas, held against the binary.

mod commands;
mod files;
mod links;
mod replies;

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

struct Page {
    /// Its path in the repository.
    name: String,
    text: String,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The READMEs and everything in `docs/`.
fn pages() -> Vec<Page> {
    let docs = repository().join("docs").read_dir().unwrap();
    let names = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names
        .filter(|name| name.ends_with(".md"))
        .chain(["README.md", "README.zh-CN.md"].map(String::from))
        .map(|name| Page::read(&name))
        .collect()
}

impl Page {
    fn read(name: &str) -> Self {
        Self { name: name.into(), text: std::fs::read_to_string(repository().join(name)).unwrap() }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    /// The code blocks in `language`.
    fn blocks(&self, language: &str) -> Vec<String> {
        let (mut events, mut blocks) = (self.events(), Vec::new());
        while let Some(event) = events.next() {
            if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) if &*name == language) {
                blocks.push(text_up_to_end(&mut events));
            }
        }
        blocks
    }
}

fn text_up_to_end(events: &mut Parser) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    };
    events.map_while(text).collect()
}
