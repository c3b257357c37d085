//! Jobs on the library: adding, finding and removing specs, and working with their stored versions.

mod add;
mod catalogue;
mod duplicates;
mod history;
mod list;
mod remove;
mod search;
mod versions;

pub use add::{AddOutcome, AddRequest};
pub use catalogue::{FindRequest, FoundSpec, FoundSpecs, SpecCatalogue};
pub use duplicates::{DuplicateGroup, DuplicateSpec, DuplicatesOutcome, DuplicatesRequest, Threshold};
pub use list::{ListRequest, ListedSpec};
pub use remove::{RemoveOutcome, RemoveRequest};
pub use search::{Query, SearchHit, SearchRequest, SearchResult, SearchResults};
pub use versions::{
    DiffLine, DiffOutcome, DiffRequest, Hunk, LogRequest, LoggedVersion, ReplacedText, RestoreOutcome, RestoreRequest,
};

pub use specprobe_authoring::versions::FieldChange;
