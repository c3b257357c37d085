//! Going through a long list a page or an item at a time.

use askama::Template;
use specprobe_messages::{UiText, tr};

pub const PAGE_SIZE: usize = 50;

#[derive(Default, Template)]
#[template(path = "pager.html")]
pub struct Pager {
    /// How many items come before those that are shown.
    pub skipped: usize,
    position: Option<UiText>,
    previous: Option<String>,
    next: Option<String>,
}

impl Pager {
    /// Makes a pager over pages, which are counted from 1. A page past the end means the last page.
    pub fn of_pages(all: usize, page: Option<usize>, link: impl Fn(usize) -> String) -> Self {
        let pages = all.div_ceil(PAGE_SIZE).max(1);
        let page = page.unwrap_or(1).clamp(1, pages);
        let skipped = (page - 1) * PAGE_SIZE;
        Self {
            skipped,
            position: (all > 0).then(|| tr!(page_range, first = skipped + 1, last = all.min(skipped + PAGE_SIZE), all)),
            previous: (page > 1).then(|| link(page - 1)),
            next: (page < pages).then(|| link(page + 1)),
        }
    }

    /// Makes a pager over single items, which are counted from 0.
    pub fn of_steps(all: usize, at: usize, link: impl Fn(usize) -> String) -> Self {
        Self {
            skipped: at,
            position: (all > 0).then(|| tr!(page_position, number = at + 1, all)),
            previous: at.checked_sub(1).map(&link),
            next: (at + 1 < all).then(|| link(at + 1)),
        }
    }
}
