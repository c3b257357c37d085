//! The arguments that name specs and their cases.

#[derive(clap::Args)]
pub struct Selection {
    /// Spec files, folders, or ids in the library
    #[arg(required = true, value_name = "SPEC")]
    pub specs: Vec<String>,
    /// Probe the constraints too
    #[arg(long)]
    pub constraints: bool,
}

/// One case of one spec.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// A spec file, or an id in the library
    pub spec: String,
    /// The case that the output answers, where the spec has several
    #[arg(long, value_name = "ID")]
    pub case: Option<String>,
    /// Probe the constraints too
    #[arg(long)]
    pub constraints: bool,
}
