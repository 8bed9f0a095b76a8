// Notices about reading files and Arrow streams. None names the file or the line, which in_file()
// and at_line() put around an error.
#pragma once

#include "base/catalogue/columns.hpp"

namespace rocwood::msg {

CLAUSE(in_file, (file, fault), "{file:plain}: {fault}");
FILE_ERROR(cannot_read, (file, reason, error_number), "cannot read {file:plain}: {reason:plain}");
DATA_ERROR(over_limit, (limit, things), "it has over {limit} {things:plain}, which is the limit");
OPTION_ERROR(bad_delimiter, (),
             "{--delimiter} cannot be the quote, a line end, a letter or part of a number");
OPTION_ERROR(bad_quote, (), "{--quote} must be a double quote, a single quote, a backtick or none");
OPTION_ERROR(bad_decimal, (), "{--decimal} must be a point or a comma");
OPTION_ERROR(label_required, (), "name the column that holds the classes with {--label}");

// Bytes and encodings
DATA_ERROR(foreign_format, (kind, remedy),
           "it is {kind:plain}, which rocwood does not read; {remedy:plain}");
DATA_ERROR(not_text, (),
           "it is not a text file; rocwood reads tables in CSV, ARFF and LIBSVM form");
DATA_ERROR(damaged_gzip, (cut_short),
           "the gzip data is {cut_short?cut short|damaged}; copy or download the file again");
DATA_ERROR(gzip_too_large, (ratio),
           "it unpacks to over {ratio} times its size, which is the limit; if you trust it, unpack "
           "it with gunzip first");
OPTION_ERROR(unknown_encoding, (name),
             "{--encoding} is {name}, which is no known encoding; iconv -l lists their names");
DATA_ERROR(not_utf8, (encoding),
           "the text is not valid {encoding:plain}; name its encoding with {--encoding}, or copy "
           "the file again if it was cut short");
CLAUSE(or_name_the_encoding, (listing),
       "{listing}. The text is not UTF-8, and was read as Windows-1252; if it is in another "
       "encoding, give {--encoding}");
NOTE(read_as_utf16, (), "the text was read as UTF-16 ({--encoding})");
NOTE(read_as_windows_1252, (), "text that is not UTF-8 was read as Windows-1252 ({--encoding})");

// Records
DATA_ERROR(empty_file, (), "it is empty");
DATA_ERROR(file_without_rows, (), "it has no rows of data");
DATA_ERROR(row_too_long, (mebibytes),
           "the row is longer than {mebibytes} MiB, which is the limit; look for a quote that is "
           "never closed");
DATA_ERROR(misplaced_quote, (unclosed),
           "{unclosed?a quote is never closed|text follows a closing quote}; write a quote inside "
           "a quoted cell twice, or give {--quote none} if quotes are plain text");
DATA_ERROR(quote_joins_rows, (lines),
           "a quote opens a cell that runs on for {lines#line}, but those look like rows; "
           "give {--quote none} if quotes are plain text, or name the quote, as in "
           "{--quote double}, if that is one cell");
DATA_ERROR(row_width_differs, (cells, columns, longer, quoted),
           "the row has {cells#cell} but the table has {columns#column}; {longer?put quotes around "
           "a cell that holds the delimiter, or see {--delimiter} and {--skip-lines}|complete the "
           "row or remove it, or see {--delimiter}}{quoted?. If its quotes are plain text, give "
           "{--quote none}|}");
NOTE(delimiter_guessed, (marks), "read with {marks:plain} between the cells ({--delimiter})");
NOTE(single_quotes, (), "read with single quotes around text ({--quote})");
NOTE(titles_skipped, (lines), "skipped {lines#line} above the table ({--skip-lines})");
NOTE(units_skipped, (line), "skipped line {line:plain} as units ({--skip-lines 0})");
NOTE(empty_rows_skipped, (rows), "skipped {rows#row} of empty cells");
NOTE(comments_skipped, (comments), "skipped {comments#comment} among the rows");
WARNING(totals_skipped, (row),
        "left out the last row, {row}, as totals; give {--skip-lines 0} to keep it");
WARNING(totals_kept, (row),
        "read the last row, {row}, as data, since it does not hold the sums of the columns; remove "
        "it if it is a summary");
WARNING(empty_rows_unscored, (rows),
        "{rows#row} of empty cells got no score; to match scores to rows, keep an id column with "
        "{--keep}");

// The header, and columns without one
WARNING(header_has_numbers, (line),
        "took line {line:plain} as the header although it holds numbers; if it is a row, give "
        "{--no-header}");
NOTE(header_guessed, (line), "took line {line:plain} as the header ({--no-header})");
NOTE(no_header, (), "found no header, so the columns are column_1, column_2, ... ({--header})");
NOTE(row_names, (), "took the first column, which has no name, as row names ({--no-row-names})");
NOTE(repeated_names, (columns),
     "more than one column is named {columns}; the later ones end in .1, .2, ...");
CLAUSE(its_header, (names),
       "{names?its only column is {names} (if that is several, see {--delimiter} and|its columns "
       "are {names:12} (if those are not the names, see} {--skip-lines})");
CLAUSE(its_positions, (count),
       "it has no header, so its columns go by position, from 1 to {count:plain} or 'last' (give "
       "{--header} if its first row holds names)");
CLAUSE(add_a_header, (),
       "it has no header. Add one, or give {--no-header} to take the columns in the order of the "
       "training file");
CLAUSE(or_skip_the_header, (listing),
       "{listing}. If the training file had no header, give {--skip-lines 1} {--no-header} to go "
       "by position");
DATA_ERROR(label_column_absent, (column, listing),
           "it lacks the label column {column}; name its own with {--label}; {listing}");
DATA_ERROR(
    headerless_width_differs, (columns, trained, labelled),
    "it has no header and {columns#column}, but the training file had {trained}. Give the "
    "same columns in the same order{labelled?|, with or without the label}, or add a header");
DATA_ERROR(headerless_in_doubt, (either, other, trained),
           "it has no header, and its columns could be {either:plain}, or {other:plain}. Give all "
           "{trained} of the training file's columns, or add a header");
WARNING(labels_out_of_place, (position),
        "column {position:plain}, where the training file had its label, holds other values; check "
        "that the columns are in the same order");
NOTE(columns_by_position, (arrangement),
     "with no header, took the columns to be {arrangement:plain}, in order");

// Cells
DATA_ERROR(too_many_values, (column, limit),
           "column {column} has over {limit} different values, which is the limit; leave it out "
           "with {--ignore}");
DATA_ERROR(unreadable_cell, (column, cell, dates, guessed),
           "column {column} has {cell}, which is not {dates?a date such as 2024-01-31|a number}. "
           "Correct the cell, or name it in {--missing} if it means that there is no "
           "value{guessed?, or name the column in {--categorical} or {--ignore}|}");
DATA_ERROR(number_among_dates, (column, cell),
           "column {column} holds dates, but has {cell}, which is not a date but a number. If that "
           "is Excel's count of days, format the cells as dates and export them again; write any "
           "other date as 2024-01-31, or name a code for no value in {--missing}");
DATA_ERROR(other_decimal_mark, (column, cell, point),
           "column {column} has {cell}, but its decimal mark was taken to be a {point?point|comma}."
           " Correct the cell, or name the mark with {--decimal point} or {--decimal comma}");
DATA_ERROR(other_date_order, (column, cell),
           "column {column} has {cell}, whose order of day and month the rows above do not bear "
           "out. Correct the cell, or give {--date-order dmy} or {--date-order mdy}");
DATA_ERROR(decimal_mark_in_doubt, (column, cell),
           "column {column} has {cell}, and nothing shows whether that mark sets off decimals or "
           "thousands; name the decimal mark with {--decimal point} or {--decimal comma}");
DATA_ERROR(date_order_in_doubt, (column, cell),
           "column {column} has {cell}, and nothing shows whether the day or the month comes "
           "first; give {--date-order dmy} or {--date-order mdy}, or leave the column out with "
           "{--ignore}");
WARNING(mixed_column, (column, numbers, word),
        "column {column} mixes {numbers?numbers|dates} with other cells[ such as {word}], so it "
        "was read as categories; name it in {--categorical} if that is right, or name words that "
        "mean no value in {--missing}");
WARNING(date_order_of_training, (cell, day_first),
        "dates such as {cell} were read with the {day_first?day|month} first, as in training; if "
        "that is wrong, give {--date-order}");
WARNING(decimal_mark_of_training, (cell, point),
        "numbers such as {cell} were read with a decimal {point?point|comma}, as in training; if "
        "that is wrong, give {--decimal}");
NOTE(date_order_guessed, (day_first),
     "read dates with the {day_first?day|month} first ({--date-order})");
NOTE(decimal_comma, (), "read a comma as the decimal mark ({--decimal})");
NOTE(missing_spellings, (cells), "read {cells} as missing ({--missing})");
NOTE(thousands_marks, (), "read numbers with marks between their thousands ({--decimal})");
NOTE(percentages, (), "read percentages as fractions: 25% is 0.25");
NOTE(detection_limits, (),
     "read limits such as <5 and >5 as just below and just above their number ({--categorical})");
NOTE(currency_signs, (), "read amounts without their currency signs");

// ARFF and LIBSVM
NOTE(read_as_arff, (), "read as ARFF ({--format})");
DATA_ERROR(arff_incomplete, (keyword), "it has no {keyword:plain} line, which an ARFF file needs");
DATA_ERROR(arff_quote_unclosed, (), "a quote is never closed");
DATA_ERROR(arff_keyword, (keyword), "{keyword} is not an ARFF declaration");
DATA_ERROR(arff_type, (column, type),
           "attribute {column} has the type {type}; rocwood reads numeric, nominal, string and "
           "date attributes");
DATA_ERROR(arff_sparse_row, (last),
           "a sparse row must look like \\{0 1.5, 3 red\\}, with attributes numbered from 0 to "
           "{last:plain}");
DATA_ERROR(arff_late_weight, (),
           "the row has a weight in braces, but none of the first rows has; give the first row the "
           "weight \\{1\\}");
NOTE(arff_weights, (), "read the numbers in braces after the rows as their weights");
DATA_ERROR(sparse_value_twice, (column), "the row has two values for column {column}");
NOTE(read_as_libsvm, (), "read as LIBSVM, in which an absent value is 0 ({--format})");
DATA_ERROR(too_many_cells, (rows, columns, shortage),
           "{rows#row} of {columns#column} that cannot stay sparse {shortage}. Declare the "
           "attributes as numeric and write the rows as sparse ones, or {--ignore} some");
DATA_ERROR(libsvm_not_trained, (),
           "it is in LIBSVM form, which does not name its columns, and the model was not trained "
           "on that form; give the rows as CSV");
DATA_ERROR(libsvm_index_0, (), "it has index 0, but the training file counted its features from 1");
DATA_ERROR(libsvm_entry, (text),
           "{text} is not INDEX:VALUE; if this is not a LIBSVM file, give {--format csv}");

// Arrow
DATA_ERROR(arrow_failed, (reason), "the Arrow stream failed: {reason:plain}");
DATA_ERROR(arrow_not_a_table, (), "the Arrow stream holds no table of named columns");
DATA_ERROR(arrow_type, (column, type),
           "column {column} has the type {type:plain}, which no feature can have");

}  // namespace rocwood::msg
