### The library: adding, finding and showing specs, and their stored versions.

library_has_no_specs = the library has no specs
library_has_no_specs_help = add some with `specprobe add PATH`
library_column_id = id
library_column_title = title

## Names in a project that is confined to its folder

confined_outside = `{ $name }` leads outside the project's folder
confined_outside_help = give a relative path to a file inside the project
file_outside_project = this file is outside the project's folder
confined_special_file = `{ $name }` is not a regular file or a folder
confined_special_file_help = give the path of a regular file or a folder

## The search index

stage_downloading_embedder = Downloading the embedding model
stage_preparing_embedder = Preparing the embedding model
stage_waiting_for_index = Waiting for another specprobe process
stage_indexing = Indexing
stage_embedding = Embedding
index_leaves_out_specs = { $count ->
    [one] leaving out 1 changed spec that the library could not store; is it read-only?
   *[other] leaving out { $count } changed specs that the library could not store; is it read-only?
}
index_lacks_some_vectors = { $count ->
    [one] searching 1 text by keyword only, as it is not embedded yet; run `specprobe add` to embed it
   *[other] searching { $count } texts by keyword only, as they are not embedded yet; run `specprobe add` to embed them
}
index_lacks_all_vectors = searching by keyword only, until embeddings are available: { $cause }
embedder_unknown = there is no embedder `{ $name }`
embedder_unknown_help = write builtin, none, fastembed:MODEL, provider:MODEL, or a model's name from specprobe.toml

## add

add_library_empty = the library is empty
add_library_empty_help = give files or folders to add, as in `specprobe add specs`
add_found_no_documents = no documents were found there
add_found_no_documents_help = only Markdown files are added from a folder
add_found_no_specs = no specs were found there
add_found_no_specs_help = give a file's own path to read it as a spec, or add other documents with --reference
# The items of a list that is joined with commas.
add_count_added = { $count } added
add_count_updated = { $count } updated
add_count_renamed = { $count } renamed
add_count_dropped = { $count } dropped
add_changed = { $counts }.
add_changed_nothing = Nothing changed.
add_library_holds =
    The library holds { $specs ->
        [one] 1 spec
       *[other] { $specs } specs
    }{ $references ->
        [0] .
        [one] {" "}and 1 reference document.
       *[other] {" "}and { $references } reference documents.
    }
add_skipped_files = { $count ->
    [one] Skipped 1 file with no spec.
   *[other] Skipped { $count } files with no spec.
}
add_excluded_files = { $count ->
    [one] Left out 1 file removed earlier; give a file's own path to add it again.
   *[other] Left out { $count } files removed earlier; give a file's own path to add it again.
}

## search

search_query_empty = there is nothing to search for
search_query_empty_help = say what the spec is about
search_folder_unreadable = cannot be read: { $cause }
search_filters_leave_none = no spec matches these filters
search_filters_leave_none_help = `specprobe list` shows all specs
search_no_hits = No spec has any of those words.
search_nothing_close = Nothing is close. These are the nearest:
search_hit_pass_rate = { $rate } passed in its latest run

## list, show and remove

list_no_specs = there are no specs yet; add some with `specprobe add PATH`
list_no_references = there are no reference documents yet; add some with `specprobe add --reference PATH`
list_column_format = format
list_column_criteria = criteria
show_must_criterion = { $criterion } (must)
removed_one_spec = Removed { $id }. Its file is untouched.
removed_specs = Removed { $count } from the library. Their files are untouched.

## duplicates

duplicates_bad_threshold = it must be from { $least } to 1; use `search --like` to find less similar specs
duplicates_column_group = group
duplicates_column_alike = similarity
duplicates_summary =
    { $groups ->
        [one] 1 group
       *[other] { $groups } groups
    } of near-identical specs among { $specs ->
        [one] 1 spec
       *[other] { $specs } specs
    }.

## log, diff and restore

bad_version_number = expected a version number from `specprobe log`
no_stored_versions = `{ $name }` has no stored versions
no_stored_versions_help = versions are only kept once a spec is in the library; run `specprobe add FILE`
no_such_version = `{ $id }` has no version { $number }
no_such_version_help = it has versions 1 to { $last }
file_held_several_specs = { $name } has contained { $count } specs
file_held_several_specs_help = choose one by its id: { $ids }
version_name = { $id } version { $number }
log_column_version = version
log_column_saved = saved
log_column_contract = contract
log_column_changes = changes
log_first_version = first stored
log_draft_confirmed = confirmed
log_other_text_changed = other text
diff_only_one_version = { $id } has only one version
diff_versions_same = { $id } versions { $from } and { $to } are the same
consent_to_restore = this project's files ask to write a stored version to { $path }
restored_version = Restored version { $number } to { $path }.
restored_keeping_version = Restored version { $number } to { $path }. The previous content is saved as version { $kept }.
restored_keeping_copy = Restored version { $number } to { $path }. The previous content is saved as { $copy }.
