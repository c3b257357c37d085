### Running a repository's code: the sandbox, its tests, and the commands `work`, `steps`, `mutate` and `drift`.

## The sandbox

sandbox_unavailable = commands cannot be confined on this system: { $cause }
sandbox_unavailable_help = on Linux, install bubblewrap and allow user namespaces; or confine commands yourself with --wrapper CMD, or accept the risk with --no-sandbox
sandbox_needs_linux = the sandbox needs Linux namespaces
sandbox_needs_bubblewrap = bubblewrap (`bwrap`) is not on PATH
sandbox_wrapper_failed = the wrapper cannot run a command: `{ $line }`: { $output }
sandbox_wrapper_failed_help = a wrapper runs the arguments that follow it, as in: docker run --rm -v $SPECPROBE_COPY:$SPECPROBE_COPY IMAGE
sandbox_scratch_failed = cannot run a command in a scratch copy: { $cause }
sandbox_scratch_failed_help = check that the folder for temporary files can be written
sandbox_path_unreadable = { $path } cannot be made readable: { $cause }
sandbox_is_off = there is no sandbox: commands can reach your files and the network
sandbox_over_time = the command ran longer than { $seconds } s and was stopped
sandbox_over_output = the command printed more than { $mib } MiB and was stopped
sandbox_over_memory = the command used more than { $mib } MiB of memory and was stopped
sandbox_over_processes = the command started more than { $count } processes and was stopped

## Consent. `$actions` is a list of the `sandbox_action` messages.

sandbox_consent = this project's files ask to { $actions }
sandbox_action_wrapper = run { $line } in place of the sandbox
sandbox_action_unconfined = run commands with no sandbox
sandbox_action_setup = run { $line } before each command
sandbox_action_teardown = run { $line } after each command
sandbox_action_read = let commands read { $path }
sandbox_action_set = set { $name } to { $value } for commands
tests_consent = this project's files ask to run these tests: { $lines }

## Repositories and patches

repository_not_a_folder = is not a folder
repository_not_a_folder_help = name the folder that holds the code and its tests
repository_too_large = holds more than the limit of { $mib } MiB or { $files } files
repository_too_large_help = list build products and data in .gitignore
protection_pattern_invalid = `{ $pattern }` is not a valid pattern: { $cause }
patch_hunk_cut_short = a hunk for this file is cut short
patch_outside_repository = { $path } is outside the repository
patch_does_not_fit = the patch does not fit { $path }
patch_does_not_fit_help = use the repository that it was made for
