### A project: its settings, consent, and finding the specs and models that the user names.

interrupted = interrupted
no_current_folder = cannot find the current folder: { $cause }

## Settings

settings_wide_mark_help = type the plain ASCII form in place of `{ $mark }`
settings_model_name_colon = the model name `{ $name }` has a colon
settings_model_name_colon_help = a colon marks a provider; choose a name without one, and put this value under `model`

## Consent

no_configuration_folder = cannot find your configuration folder: { $cause }
consent_needed_help = run this once in a terminal to approve it, or pass --trust
consent_question = Allow this, and remember the answer?
consent_refused = that was not approved
consent_refused_help = change the project's files, or approve it next time
consent_not_remembered = you will be asked again: { $cause }

## Models

model_not_in_settings = specprobe.toml defines no model `{ $name }`
model_not_in_settings_help = { $count ->
    [0] write provider:name, as in openai:{ $name }
   *[other] write provider:name, as in openai:{ $name }, or one of: { $known }
}
check_model_setup = check the model's name, address, key and settings

## Finding specs

no_specs_in = no specs in { $names }
no_specs_in_help = a spec has a `goal` and `acceptance` criteria
one_spec_needed = `{ $name }` contains { $count } specs, but this command takes one
one_spec_needed_help = add them to the library and choose one by its id
named_spec_id_taken = the id `{ $id }` is taken by { $path }:{ $line }
named_spec_id_taken_help = give each spec an `id` of its own
files_partly_unread = { $count ->
    [one] 1 file could not be read in full; `specprobe add` says why
   *[other] { $count } files could not be read in full; `specprobe add` says why
}
reference_is_no_spec = `{ $id }` is a reference document, not a spec
reference_is_no_spec_help = to use it as a spec, add its file without --reference
spec_name_ambiguous = `{ $name }` could mean { $count } specs
spec_name_ambiguous_help = give one of these ids in full:{ $ids }
spec_file_gone = `{ $name }` was in { $path }, which no longer exists
spec_file_gone_help = `specprobe log { $id }` lists its stored versions
spec_left_library = `{ $name }` is no longer in the library
spec_left_library_help = it was last in { $path }
spec_unknown = `{ $name }` is not a file, a folder or an id in the library
spec_unknown_help = see `specprobe list`

## Choosing criteria and cases

problem_with_help = { $problem }; { $help }
no_criteria_to_probe = there are no criteria to probe
no_criteria_to_probe_help = { $count ->
    [0] list them under `acceptance`
   *[other] list them under `acceptance`; { $keys } is not probed
}
spec_has_no_case = the spec `{ $spec }` has no case `{ $name }`
cases_differ = the cases of `{ $spec }` have different criteria
choose_case_help = choose one with --case: { $ids }
