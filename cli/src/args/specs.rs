//! The arguments that name specs and their cases.

use crate::help::help;

#[derive(clap::Args)]
pub struct Selection {
    #[arg(required = true, value_name = "SPEC", help = help!(help_specs_args_specs))]
    pub specs: Vec<String>,
    #[arg(long, help = help!(help_specs_args_constraints))]
    pub constraints: bool,
}

/// One case of one spec.
#[derive(clap::Args)]
pub struct CaseArgs {
    #[arg(help = help!(help_specs_args_spec))]
    pub spec: String,
    #[arg(long, value_name = "ID", help = help!(help_specs_args_case))]
    pub case: Option<String>,
    #[arg(long, help = help!(help_specs_args_constraints))]
    pub constraints: bool,
}
