//! Recognises the files in which people usually keep credentials.

use std::path::Path;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

/// Files and folders that hold secrets, at any depth.
const SECRET: &str = "
    .env .env[._-]* *.env .envrc .dev.vars .dev.vars.* .secret .secrets .secrets.*
    .ssh .aws .azure .gnupg .kube .docker/config.json .config/gcloud .cargo/credentials*
    .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .vault-token kubeconfig
    .dockercfg .my.cnf .Renviron .s3cfg local.settings.json secrets/*.{txt,json,toml,yaml,yml}
    {secret,secrets,secrets.*,credentials,*[-_]credentials}.{json,toml,yaml,yml,ini} client_secret*.json
    *.tfstate *.tfstate.* *.tfvars *.tfvars.json *.key *.p12 *.pfx *.jks *.keystore *.ppk id_{rsa,dsa,ecdsa,ed25519}";
/// Words that mark a file as a template for secrets, as in `.env.example`.
const TEMPLATE_WORDS: [&str; 5] = ["example", "sample", "template", "dist", "schema"];
/// The extensions of the files that are searched throughout for a private key. Any other must start with one, since a
/// key inside source code is usually a test's, and the tests cannot run without that file.
const KEY_EXTENSIONS: [&str; 6] = ["", "pem", "p8", "asc", "json", "txt"];

static NAMES: LazyLock<GlobSet> = LazyLock::new(|| {
    let glob = |name| GlobBuilder::new(&format!("**/{name}")).literal_separator(true).case_insensitive(true).build();
    GlobSet::new(SECRET.split_whitespace().map(|name| glob(name).expect("the pattern is valid")))
        .expect("the patterns are valid")
});
pattern!(PRIVATE_KEY = r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.{0,200}?[A-Za-z0-9+/]{40}");

/// Returns whether a file or folder is named like one that holds secrets.
pub fn has_secret_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    NAMES.is_match(path) && !name.split(['.', '_', '-']).any(|word| TEMPLATE_WORDS.contains(&word))
}

/// Returns whether a file is a private key, or the JSON credentials of a service account.
pub fn holds_private_key(path: &Path, bytes: &[u8]) -> bool {
    let is_searched = KEY_EXTENSIONS.iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it));
    (is_searched || bytes.trim_ascii_start().starts_with(b"-----BEGIN "))
        && PRIVATE_KEY.is_match(&String::from_utf8_lossy(bytes))
}
