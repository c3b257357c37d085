use std::io;

#[derive(Debug, thiserror::Error)]
pub enum HarnessError {
    #[error("commands cannot be confined on this system: {0}")]
    NoSandbox(String),
    #[error("the wrapper cannot run a command: {0}")]
    Wrapper(String),
    #[error("`{pattern}` is not a valid pattern: {reason}")]
    Pattern { pattern: String, reason: String },
    #[error("cannot run a command in a scratch copy: {0}")]
    Scratch(io::Error),
}

impl From<io::Error> for HarnessError {
    fn from(error: io::Error) -> Self {
        Self::Scratch(error)
    }
}
