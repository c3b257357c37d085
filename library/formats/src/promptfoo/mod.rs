//! promptfoo's configurations as specs. Reading one runs no code and reads no variable of the environment.

mod about;
mod chat;
mod credentials;
mod criteria;
mod files;
mod filters;
pub mod js;
mod located;
mod nunjucks;
mod prompt;
pub mod provider;
mod row;
mod secrets;
mod suite;
mod test;
mod vars;
mod written;

pub use self::criteria::CHECK_KEY;
pub use self::files::{Code, Runtime};
pub use self::filters::percent_encoded;
pub use self::located::{Obstacle, Place};
pub use self::nunjucks::{Nunjucks, env_names};
pub use self::prompt::{Body, Prompt};
pub(crate) use self::secrets::in_assertions as secrets_in_assertions;
pub use self::suite::{Posed, Suite, is_config, is_usual_name};
pub use self::test::Test;
pub use self::vars::{Values, resolved};
