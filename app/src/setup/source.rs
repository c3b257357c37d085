//! Where a CI job gets specprobe.

use serde_json::json;
use specprobe_messages::{UiText, tr};

pub const VERSION_TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// The shell commands that put the binary in `$tools/bin`. The wheel gets its own folder rather than a virtual
/// environment, which would replace the Python that the user's application runs on.
const INSTALL_WHEEL: &str = r#"python3 -m pip install --quiet --no-index --target "$tools" "$SOURCE""#;
const UNPACK_ARCHIVE: &str = r#"mkdir -p "$tools"
archive=$SOURCE
if [ ! -f "$archive" ]; then
  archive=$tools/archive.tar.gz
  curl --fail --silent --show-error --location --retry 3 --output "$archive" "$SOURCE"
fi
tar -xzf "$archive" -C "$tools" --strip-components=1"#;

#[derive(Clone, Debug)]
pub enum InstallSource {
    /// The URL or path of a wheel or an archive, with the commands that install it.
    Package { place: String, install: &'static str },
    /// A Git repository to build from. Without a revision, this version's tag is built.
    Git { repository: String, revision: Option<String> },
}

impl InstallSource {
    /// Parses a source. A name that ends in `.whl` or `.tar.gz` is a package, and anything else is a Git repository.
    /// `own_commit`, the commit that this program was built from, is the default revision.
    pub fn new(place: &str, revision: Option<&str>, own_commit: Option<&str>) -> Result<Self, UiText> {
        let name = place.split(['?', '#']).next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
        let install = match name {
            _ if name.ends_with(".whl") => INSTALL_WHEEL,
            _ if name.ends_with(".tar.gz") => UNPACK_ARCHIVE,
            _ => return Ok(Self::Git { repository: place.into(), revision: revision.or(own_commit).map(Into::into) }),
        };
        // The version in a package's name is what pins it.
        let has_version = name.strip_prefix("specprobe-").is_some_and(|rest| rest.starts_with(char::is_numeric));
        match revision {
            Some(_) => Err(tr!(init_revision_of_package)),
            None if !has_version => Err(tr!(init_package_not_pinned, name)),
            None => Ok(Self::Package { place: place.into(), install }),
        }
    }

    /// Returns the lines of YAML that set the job's variables.
    pub(super) fn variables(&self) -> String {
        match self {
            Self::Package { place, .. } => {
                format!("# specprobe is installed from this package.\nSOURCE: {}", json!(place))
            }
            Self::Git { repository, revision } => format!(
                "# specprobe is built from this repository, at this tag or commit.\nSOURCE: {}\nREVISION: {}",
                json!(repository),
                json!(revision.as_deref().unwrap_or(VERSION_TAG))
            ),
        }
    }
}
