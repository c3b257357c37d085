### What is wrong with a user's files. A message follows the file's path, which is often its subject.

## Files

file_unreadable = cannot be read: { $cause }
file_unwritable = cannot be written: { $cause }
file_uncreatable = cannot be created: { $cause }
file_too_large = is larger than the limit of { $mib } MiB
file_line_too_long = this line is longer than the limit of { $mib } MiB

## Encodings

encoding_unknown = unknown encoding; try gbk, big5, windows-1252 or utf-16le
encoding_invalid = is not valid { $encoding } text
encoding_name_it_help = save it as UTF-8, or specify its encoding, as in `--encoding gbk`
encoding_older_help = save it as UTF-8; it may be in an older encoding, such as GBK or Windows-1252
encoding_too_narrow = is { $encoding } text, which cannot represent the new characters
encoding_use_utf8_help = save it as UTF-8

## Tables

table_unknown_kind = is not in a supported table format
table_unknown_kind_help = save it as JSON Lines, .csv, .tsv or .xlsx
table_is_parquet = is a Parquet file, which cannot be read
table_is_parquet_help = save it as JSON Lines; in pandas, that is `to_json(path, orient="records", lines=True)`
table_is_compressed = is compressed
table_is_compressed_help = unpack it first
table_several_sheets = any of these sheets could be the table: { $sheets }
table_several_sheets_help = keep one of them, and hide or move the others
table_column_twice = two columns are named `{ $name }`
table_row_width =
    { $cells ->
        [one] this row has 1 cell, but the header has { $columns }
       *[other] this row has { $cells } cells, but the header has { $columns }
    }
table_row_too_wide_help = put double quotes around a cell that contains the delimiter or a line break
table_row_one_cell_help = separate its cells with the same delimiter as the header, or delete the row if it is a note
table_unclosed_quote = a cell in this row starts with a quote but does not end with one
table_unclosed_quote_help = put double quotes around the whole cell, and double each quote inside it
table_invalid_json = invalid JSON: { $cause }
table_invalid_json_help = each row must be one object, with straight double quotes and no comments or trailing comma

## Workbooks

workbook_unreadable = cannot be read as a workbook: { $cause }
workbook_unreadable_help = open it, and save it as an .xlsx workbook with no password
workbook_too_large = it expands past the limit of { $mib } MiB

## YAML

yaml_wide_colon_help = after a key, type `: ` in place of the full-width `：`
yaml_odd_space_help = there is a no-break or full-width space on this line or the one above; replace it with an ordinary space
yaml_fence_help = remove the ``` lines around the YAML
yaml_unspaced_key_help = put a space after the colon of a key
yaml_wide_comma_help = inside { "{" } { "}" }, separate the keys with `, ` in place of the full-width `，`
yaml_colon_in_text_help = YAML reads `: ` as the end of a key; put quotes around text that contains a colon
yaml_control_character = there is an invisible control character here ({ $code }), which YAML does not allow
yaml_control_character_help = delete it; such characters often come from text that was pasted or read in the wrong encoding
json_has_comment = JSON does not allow comments
json_has_comment_help = remove the comment, or write the file as YAML, where comments start with `#`
yaml_tab_help = indent with spaces, not tabs
yaml_backslash_help = put single quotes, not double ones, around text that contains a backslash
yaml_duplicate_key_help = remove one of the two, or put a `---` line before it if it starts a new document
yaml_symbol_help = check the indentation, and put single quotes around text that starts with a symbol such as " [ { "{" } * ! or `
yaml_cut_at_comment = YAML would treat the end of this text, from ` #` on, as a comment
yaml_cut_at_comment_help = put quotes around the text; if it really is a comment, put a space after the `#`
yaml_cut_at_comma = inside [ ] or { "{" } { "}" }, YAML would split this text at its comma
yaml_cut_at_comma_help = put single quotes around the whole text

## Specs in YAML

spec_is_not_one = this is not a spec
spec_is_not_one_help = give it a `goal` and `acceptance` criteria
spec_must_misplaced = `must` belongs to a criterion, not to a spec
spec_must_misplaced_help = write the criterion as `- { "{" }text: ..., must: true{ "}" }`
spec_is_a_list_help = to put several specs in one file, separate them with `---` lines
spec_items_joined = YAML would join the `- ` line below to this item
spec_items_joined_help = give every item of the list the same indentation, or put quotes around the text
spec_expected_text = expected text
spec_expected_text_help = put quotes around text that contains `: ` or starts with [ or { "{" }
spec_expected_flag = expected true or false
spec_unknown_origin = `origin` must be user, template or model
spec_text_missing = `text` is missing or empty
spec_criterion_empty = this criterion is empty
spec_task_unnamed = this task has no `name`
spec_unknown_task_status = `{ $word }` is not one of pending, in_progress, done and blocked
spec_criterion_is_a_key = the colon after `{ $label }` makes YAML read this criterion as a key
spec_criterion_is_a_key_help = write the criterion as one sentence, with quotes around it
spec_key_twice = `{ $written }` means `{ $key }`, which is already set
spec_key_misspelt = unknown key `{ $written }`
spec_key_misspelt_help = did you mean `{ $key }`?
spec_unknown_key_in_item = unknown key `{ $key }` in an item
spec_unknown_key_in_criterion = unknown key `{ $key }` in a criterion
spec_unknown_key_help = the allowed keys are { $keys }; inside { "{" } { "}" }, put quotes around text that contains a comma
spec_is_a_map = a spec must be written as `key: value` lines
spec_item_is_a_map = an item must be written as `key: value` lines
spec_item_with_keys_is_a_map = an item with keys must be written as `key: value` lines
spec_criterion_is_a_map = a criterion must be written as `key: value` lines
spec_task_is_a_map = a task must be written as `key: value` lines
spec_case_is_a_map = a case must be written as `key: value` lines
spec_case_with_id_is_a_map = a case with an id must be written as `key: value` lines
spec_vars_is_a_map = `vars` must be written as `key: value` lines

## Cases

cases_id_twice = there is already a case `{ $id }`
cases_id_twice_help = give each case an `id` of its own
cases_is_a_list = `cases` must be a list
cases_is_a_list_help = start each case with `- id: `
cases_table_empty = contains no cases
cases_id_nested = a case's id must be text or a number; a JSON table must be a list of cases, with nothing around it
cases_table_in_list = in a list of cases, this file name would be read as a prompt
cases_table_in_list_help = to read the table, write `cases: { $file }`
cases_table_missing = there is no file of cases at { $path }
cases_table_not_added = there is no file of cases at { $path }, so this spec can be searched for but not run
cases_table_outside = `{ $file }` is outside this project
cases_table_outside_help = move the file of cases next to the spec
cases_criterion_invalid = in a criterion: { $cause }

## Markdown

markdown_is_not_a_spec = has no goal, requirements or acceptance criteria, so it is not a spec
markdown_is_not_a_spec_help = give it an `Acceptance criteria` heading, or add it as a document with `specprobe add --reference`

## Gherkin

gherkin_no_feature = contains no feature
gherkin_expected_feature = expected a feature here
gherkin_feature_help = start with `Feature:` or `功能:`, or name another language, as in `# language: fr`
gherkin_dangling_tags = nothing follows these tags
gherkin_misplaced_tags = only a scenario, a rule or examples can follow tags
gherkin_second_doc_string = a step can have only one doc string
gherkin_misplaced_background = a feature or rule can have only one background, before its scenarios
gherkin_misplaced_examples = examples belong below a scenario
gherkin_expected_step = expected a step, a table or a heading
gherkin_expected_step_help = start a step with a keyword such as `And`, or a comment with `#`
gherkin_unknown_language = `{ $name }` is not a Gherkin language
gherkin_unknown_language_help = try en or zh-CN
gherkin_row_width = this row's cell count is { $cells }, but the first row's is { $first }
gherkin_row_width_help = close each cell with `|`
gherkin_tag_with_space = a tag cannot contain a space
gherkin_unclosed_doc_string = this doc string is never closed
gherkin_too_large = its scenarios expand to more than the limit of { $mib } MiB
gherkin_too_large_help = split the feature into several files
