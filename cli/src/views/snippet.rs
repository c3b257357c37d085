//! A lint finding, drawn with the lines of the spec that it is about.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use specprobe_lint::{Diagnostic, Severity, SourceText};
use specprobe_report::text::plain;
use specprobe_types::text::Language;

/// How many bytes of a long line are kept after the start of the underline.
const LONGEST: usize = 600;

pub fn draw(diagnostic: &Diagnostic, path: &str, source: &SourceText, language: Language) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR.with_name(language.pick("error", "错误")),
        Severity::Warning => Level::WARNING.with_name(language.pick("warning", "警告")),
    };
    let path = plain(path);
    let snippet = |kind: AnnotationKind, line: u32, excerpt: &str, label: Option<&'static str>| {
        let (line, span) = source.find(line, excerpt)?;
        let text = source.0[line as usize - 1];
        let text = &text[..text.floor_char_boundary(span.start + LONGEST)];
        let span = plain(&text[..span.start]).len()..plain(&text[..span.end.min(text.len())]).len();
        Some(
            Snippet::source(plain(text))
                .path(path.as_str())
                .line_start(line as usize)
                .annotation(kind.span(span).label(label)),
        )
    };
    let own = snippet(AnnotationKind::Primary, diagnostic.line, &diagnostic.excerpt, None);
    let origin = own.is_none().then(|| Origin::path(path.as_str()).line(diagnostic.line as usize));
    let label = Some(language.pick("the other one", "另一条"));
    let other =
        diagnostic.other.as_ref().and_then(|other| snippet(AnnotationKind::Context, other.line, &other.excerpt, label));
    let help = Level::HELP.with_name(language.pick("help", "建议")).message(plain(&diagnostic.help));
    let group = level
        .primary_title(plain(&diagnostic.message))
        .id(diagnostic.code)
        .elements(own)
        .elements(origin)
        .elements(other)
        .element(help);
    let renderer = if console::colors_enabled() { Renderer::styled() } else { Renderer::plain() };
    let width = console::Term::stdout().size_checked().map_or(140, |(_, columns)| columns.into());
    renderer.term_width(width).render(&[group])
}
