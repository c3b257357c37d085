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
encoding_name_it_help = save it as UTF-8, or name its encoding, as in `--encoding gbk`
encoding_older_help = save it as UTF-8; it may be in an older encoding, such as GBK or Windows-1252
encoding_too_narrow = is { $encoding } text, which cannot hold the new words
encoding_use_utf8_help = save it as UTF-8

## Tables

table_unknown_kind = is not a table that can be read
table_unknown_kind_help = save it as JSON Lines, .csv, .tsv or .xlsx
table_several_sheets = any of these sheets could be the table: { $sheets }
table_several_sheets_help = keep one of them, and hide or move the others
table_column_twice = two columns are named `{ $name }`
table_row_width =
    { $cells ->
        [one] this row has 1 cell, and the header { $columns }
       *[other] this row has { $cells } cells, and the header { $columns }
    }
table_row_too_wide_help = put double quotes around a cell that holds the delimiter or a line break
table_row_one_cell_help = part its cells with the header's delimiter, or delete it if it is a note
table_unclosed_quote = a quote opens a cell in this row, and does not close at the cell's end
table_unclosed_quote_help = put double quotes around the whole cell, and write each one inside it twice
table_invalid_json = invalid JSON: { $cause }
table_invalid_json_help = a row is one object, with straight double quotes, and no comment, NaN or comma after its last value
