// Notices about Parquet files, workbooks and other binary tables.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

// It has the code under which these files were always refused.
ROCWOOD_ENTRY(DataError, kError, needs_formats, "foreign_format", "(kind, zip)",
              "it is {kind:plain}. To read such a table, run pip install '.\\[formats\\]' in "
              "rocwood's source folder and use the rocwood command that it installs, or save the "
              "table as CSV{zip?. An archive must be unzipped|}");
OPTION_ERROR(parquet_needs_formats, (path),
             "{path} would be a Parquet file. To write one, run pip install '.\\[formats\\]' in "
             "rocwood's source folder and use the rocwood command that it installs, or give a name "
             "that ends in .csv");
WARNING(scores_are_csv, (path),
        "{path} will hold CSV, despite its name. Scores are written as CSV or, under a name that "
        "ends in .parquet, as Parquet.");
DATA_ERROR(unreadable_table, (kind, reason),
           "it is {kind:plain}, but cannot be read: {reason:plain}");
OPTION_ERROR(not_for_format, (option, kind),
             "{option} does not apply to {kind:plain}; leave it out");
WARNING(other_sheets, (sheet, others),
        "Only the sheet {sheet} was read, and not {others}. Give {--sheet} to choose one.");
CLAUSE(in_sheet, (listing, sheet, others),
       "{listing}. That is the sheet {sheet}; give {--sheet} for {others}");
NOTE(value_labels, (columns),
     "read the value labels of {columns} in place of their codes (override with "
     "{--no-value-labels})");

}  // namespace rocwood::msg
