//! The HTML pages. The site and the report file share these views, and a small script navigates them. Text from specs
//! and models is always escaped, and no page has an inline style or handler.

mod case;
mod chart;
pub(crate) mod file;
mod finding;
mod forest;
mod frame;
pub mod history;
mod index;
mod kinds;
mod links;
mod overview;
mod pager;
mod ranking;
mod results;
mod rows;
pub mod site;
mod summary;
mod tables;
mod transcript;

pub use frame::{Action, SITE_POLICY, Screen, Section};
pub use links::{Links, Place};
pub use pager::PAGE_SIZE;
pub use results::ResultsView;
