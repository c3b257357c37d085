### What can go wrong with the library.

## The library

store_newer_format = the library { $path } has format { $found }, but this version of specprobe only reads formats up to { $known }; upgrade specprobe
store_uncreatable = cannot create the library { $path }: { $cause }
store_unopenable = cannot open the library { $path }: { $cause }
store_failed = the library could not be read or written: { $cause }
store_damaged_record = the library holds a damaged record: { $cause }

## Files that are added. A message follows the file's path.

store_not_a_file_or_folder = is not a file or a folder
store_id_taken_on_line = the id `{ $id }` is taken by the spec on line { $line }
store_id_taken_by_file = the id `{ $id }` is taken by { $file }
store_id_taken_help = give each spec an `id` or a file name of its own
