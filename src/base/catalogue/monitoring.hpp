// Notices about watching a model in use.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

WARNING(unfamiliar_rows, (outside, empty),
        "Many rows are unlike those of training, so their scores mean little.[{outside}][{empty}] "
        "Check the columns and their units; {monitor()} compares each with training.");
CLAUSE(rows_out_of_range, (out_of_range, columns),
       " About {out_of_range:percent} lie outside the range that training had for {columns}.");
CLAUSE(rows_all_missing, (all_missing), " About {all_missing:percent} have every feature missing.");

DATA_ERROR(nothing_to_monitor, (), "there is no row to compare with training");
DATA_ERROR(times_in_some_batches, (),
           "some batches have times and others have none; give times with all or with none");
DATA_ERROR(time_not_finite, (row), "the time of row {row} is not a finite number");
WARNING(no_baseline, (),
        "The model was trained by a version that kept no account of its features, so only the "
        "scores were compared. Train it again to monitor the features.");
NOTE(no_expected_scores, (),
     "Training left no scores of both classes, so only the features were compared.");
NOTE(
    rare_features_unwatched, (features),
    "Not compared: {features#feature} that training seldom saw with a value other than 0. A change "
    "in those shows only in the scores.");
NOTE(few_rows_to_monitor, (rows), "In {rows#row}, only a gross change can be told from chance.");

}  // namespace rocwood::msg
