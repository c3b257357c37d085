//! Shows a draft's items grouped by origin, so that a requirement that a model invented stands out.

use console::style;
use specprobe_app::writing::{DraftItem, OriginKind};
use specprobe_formats::native::keys;
use specprobe_messages::tr;
use specprobe_report::text::line;
use specprobe_types::text::Language;

use crate::terminal::{self, Column, say};

/// How many inherited items are shown, since there can be a hundred. The user's and the model's are all shown.
const INHERITED_SHOWN: usize = 30;

pub fn print(items: &[DraftItem], language: Language) {
    let heading = |english, chinese| style(language.pick(english, chinese));
    let groups = [
        (OriginKind::User, heading("From your words", "来自你的原话").green(), usize::MAX),
        (
            OriginKind::Template,
            heading("From the template, which was written for another task", "来自模板：原为另一项任务而写").cyan(),
            INHERITED_SHOWN,
        ),
        (
            OriginKind::Model,
            heading("Added by the model: you did not ask for these", "模型添加：你并未提出这些内容").yellow(),
            usize::MAX,
        ),
    ];
    for (origin, heading, most) in groups {
        let items: Vec<_> = items.iter().filter(|item| item.credit.origin == origin).collect();
        if items.is_empty() {
            continue;
        }
        say(format_args!("\n{}", heading.bold()));
        let row = |item: &&DraftItem| {
            let quote =
                item.credit.quote.as_ref().map(|quote| style(format!("  ← “{}”", line(quote, 80))).dim().to_string());
            vec![
                format!("  {}", keys::spelling(item.field, language)),
                line(&item.text, 300) + &quote.unwrap_or_default(),
            ]
        };
        terminal::table(&[Column::Unnamed, Column::Unnamed], items.iter().take(most).map(row));
        if items.len() > most {
            say(style(format!("  {}", tr!(draft_more_items, count = items.len() - most))).dim());
        }
    }
}
