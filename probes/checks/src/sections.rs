//! Identifies a text's title, headings and sections.

use super::document::Piece;
use super::outline::{CAPTION_LEVEL, Section};

/// Returns the Markdown headings, or the informal headings if there are too few of those.
pub(super) fn headings<'d>(piece: Piece<'d>) -> Vec<&'d Section> {
    let up_to = |level| piece.headings().iter().filter(|section| section.level <= level).collect::<Vec<_>>();
    let has_sections = |headings: &Vec<_>| headings.len() > usize::from(piece.is_whole());
    let (marked, standing_in, captioned) = (up_to(6), up_to(CAPTION_LEVEL - 1), up_to(CAPTION_LEVEL));
    if has_sections(&marked) {
        marked
    } else if has_sections(&standing_in) || captioned.len() < standing_in.len() + 2 {
        // A single caption such as "Dear Sir:" does not start a section.
        standing_in
    } else {
        captioned
    }
}

/// Returns the first heading of a whole text if it outranks all the others. Bold headings have no levels, so a bold one
/// is the title if there is no text between it and the next heading.
pub(super) fn title<'d>(piece: Piece<'d>) -> Option<&'d Section> {
    let headings = headings(piece);
    let (first, others) = headings.split_first().filter(|_| piece.is_whole())?;
    let between = piece.text.get(first.body.start..others.first()?.start).unwrap_or_default();
    let is_bare = first.is_bold() && !between.contains(char::is_alphanumeric);
    (is_bare || others.iter().all(|other| other.level > first.level)).then_some(first)
}

/// Returns the top-level sections, below any title.
pub(super) fn sections(piece: Piece) -> Vec<Piece> {
    let mut end = 0;
    let below_title = headings(piece).into_iter().skip(usize::from(title(piece).is_some()));
    let outermost = below_title.filter(|section| {
        let is_outermost = section.start >= end;
        end = end.max(section.body.end);
        is_outermost
    });
    outermost.map(|section| piece.section(section)).collect()
}
