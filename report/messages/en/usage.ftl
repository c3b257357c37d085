### The frame of `--help`, and wrong arguments.

## Words that clap writes by itself. Each must be spelt as clap has it, since a translation takes its place.

clap_usage = Usage:
clap_arguments = Arguments:
clap_options = Options:
clap_default = [default:{" "}
clap_env = [env:{" "}
clap_values = [possible values:{" "}
clap_values_heading = Possible values:
clap_help_for_more = Print help (see more with '--help')
clap_help_for_less = Print help (see a summary with '-h')
clap_help_command = Print this message or the help of the given subcommand(s)
clap_help_command_argument = Print help for the subcommand(s)
clap_help = Print help
clap_version = Print version
clap_tip = tip:
clap_try_help = For more information, try '--help'.

## Wrong arguments

usage_unknown_command = unrecognized subcommand '{ $name }'
usage_unknown_argument = unexpected argument '{ $name }' found
usage_missing_arguments = the following required arguments were not provided:{ $names }
usage_missing_command = a subcommand is required
usage_missing_value = a value is required for '{ $name }' but none was supplied
usage_repeated = the argument '{ $name }' cannot be used multiple times
usage_conflict = the argument '{ $name }' cannot be used with '{ $other }'
usage_conflicts = the argument '{ $name }' cannot be used with:{ $others }
usage_surplus_value = unexpected value '{ $value }' for '{ $name }' found; no more were expected
usage_invalid_value = invalid value '{ $value }' for '{ $name }'
usage_invalid_value_because = invalid value '{ $value }' for '{ $name }': { $cause }
usage_possible_values = [possible values: { $values }]
usage_not_utf8 = an argument is not valid UTF-8
usage_expected_whole_number = expected a whole number
usage_expected_number = expected a number
usage_number_too_large = the number is too large
usage_below_least = expected a number of { $least } or more
usage_out_of_range = expected a number from { $least } to { $most }
usage_similar = did you mean { $names }?
usage_as_value = to pass '{ $name }' as a value, use '-- { $name }'
