### Setting a project up, and serving it over MCP.

## init

init_value_not_literal = expected one line without `$`, which CI services would expand
init_wrote_file = Wrote { $name }
init_kept_file = Kept { $name }, which already exists
init_include_job = add `include: { $job }` to { $pipeline }
# Joins the names of keys, two at a time.
init_key_and_key = { $first } and { $second }
init_give_keys = add { $keys } to the project's CI secrets
init_revision_of_package = --revision only applies to a Git repository; a wheel or an archive has its version in its name
init_package_not_pinned = `{ $name }` is not a release of specprobe; the file name must start with specprobe- and the version
init_builds_tag = the job builds specprobe at the tag { $tag }; if the repository lacks it, set the job's REVISION to a commit
init_choose_stage = the pipeline's stages could not be read, so the job is in { $stage }; GitLab runs that stage only if the pipeline also has a job in another stage
init_installs_dependencies = the job installs the Python packages in { $file }; remove that step if neither your application nor a grader needs them
init_no_dependencies = no requirements.txt or pyproject.toml lists dependencies here; if your application has any, uncomment the job's step that installs them
init_give_own_keys = if your application reads API keys from the environment, give them to the job too
init_no_judge = the job has no judge; if a criterion needs one, set its SPECPROBE_JUDGE, or it will exit 3
init_specs_missing = the job's SPECS is `{ $specs }`, which does not exist here

## man

man_cannot_write = cannot write to { $folder }: { $cause }
man_wrote_pages = Wrote the man pages to { $folder }

## mcp

mcp_error_with_help =
    { $message }
    help: { $help }
mcp_one_output_needed = exactly one output is required
mcp_one_output_needed_help = give either `output` or `path`
