// Notices about the rules that set a threshold, and about setting one after training.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

DATA_ERROR(precision_out_of_reach, (limit, confidence, units, grouped, periods, highest),
           "{--min-precision} {limit} at confidence {confidence} is out of reach: no threshold "
           "shows it in {grouped?{units#group}|{units#row}}[ and {periods#period}][, which can "
           "promise {--min-precision} {highest}]. Lower it or {--confidence}, or add data");
CLAUSE(of_two_limits, (fault), "with two limits, each has half of the risk, and {fault}");
OPTION_ERROR(precision_in_segments, (),
             "{--every-segment} cannot keep {--min-precision}, since a higher threshold may have a "
             "lower precision; leave it out, and {--segments} still shows each");
OPTION_ERROR(partitioned_rule, (option, other),
             "{option}[ with {other}] cannot be set on rows that are spread over Dask workers; "
             "spread the trees, or train without it and set it on labelled rows in memory");

OPTION_ERROR(rule_required, (),
             "give a rule: {--max-far}, {--max-miss} or both, {--max-alerts}, {--min-precision}, "
             "{--cost-miss} or {--threshold}");
OPTION_ERROR(option_needs_rows, (option),
             "{option} needs labelled rows; give some, or leave it out");
OPTION_ERROR(calibrate_scores, (),
             "{--calibrate} is for a model, and a column of scores has none; leave it out");
DATA_ERROR(rule_needs_rows, (reason), "{reason}, so give labelled rows that it was not trained on");
CLAUSE(model_of_format_1, (),
       "the model is of format 1, which keeps too little of its scores to set a threshold");
CLAUSE(model_without_scores, (),
       "the model keeps too little of its scores to set a threshold, as with {--no-oob} or rows "
       "spread over Dask workers");
CLAUSE(
    model_without_segments, (most),
    "{--every-segment} needs a model that was trained with {--segments} of at most {most} values");
CLAUSE(model_of_other_prevalence, (),
       "the model knows its alert rates only for the {--prevalence} that it was trained for");

NOTE(
    from_sketch, (fixed),
    "The {fixed?rates come|threshold comes} from the model's summary of its scores, so {fixed?they "
    "may be a little high|it may be a little safer than training would set}.");
NOTE(segments_not_kept, (most),
     "A model keeps the scores of at most {most} segments, so these have no figures at the new "
     "threshold. Evaluate it on labelled rows to see them.");
WARNING(every_segment_dropped, (),
        "The model kept its limit in every segment, and the new rule does not. {--every-segment} "
        "would.");
NOTE(set_on_given_rows, (rows, calibrated),
     "The threshold{calibrated? and the probabilities were| was} set on the {rows#row} given, and "
     "the figures are theirs.{calibrated?| The probabilities are as before.}");
WARNING(
    rows_seen_in_training, (same),
    "{same?These are the training rows|The model ranks these rows far better than it did in "
    "training, as it would its own training rows}. A threshold that is set on those fails badly "
    "on new rows. Give other rows, or none.");

DATA_ERROR(one_score_column, (columns), "give one column of numeric scores, not {columns#column}");
DATA_ERROR(text_as_score, (), "the scores hold text; give a column of numbers");
DATA_ERROR(infinite_score, (row), "the score of row {row} is infinite; give finite scores");
DATA_ERROR(class_without_scores, (side), "no {side:plain} row has a score");
WARNING(missing_scores, (rows), "No figure counts the {rows#row} without a score.");
NOTE(scores_taken_as_new, (),
     "The figures hold only if whatever gave the scores was not fitted to these rows.");
WARNING(scores_reversed, (),
        "Positives have the lower scores, but a high score is what is flagged. Negate the scores, "
        "or check {--positive}.");

DATA_ERROR(unusable_amount, (subject, cell),
           "{subject} has the value {cell}; {--amounts} must be numbers from 0 to 1e100");
NOTE(missing_amounts, (rows),
     "Of the positives, {rows#row} without an amount {rows?counts|count} as 0.");

}  // namespace rocwood::msg
