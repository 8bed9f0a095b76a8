// Notices about a summary's figures, its threshold and its promise. A side is a class's name.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

DATA_ERROR(too_few_for_promise,
           (option, limit, confidence, needed, past_limit, side, grouped, have, units, lowest,
            remedy),
           "{option} {limit} at confidence {confidence} needs {past_limit?more than |}{needed}"
           "[ {side:plain}] {grouped?groups|rows}, but {have:plain} {units}[, which can promise "
           "{option} {lowest}]. Raise the limit, lower {--confidence}, or {remedy}");
CLAUSE(add_data, (in_all), "add data[: there are only {in_all} in all]");
CLAUSE(raise_holdout, (in_all),
       "raise {--holdout}, or leave it out to use all {in_all} out of bag");
CLAUSE(more_members, (boosters), "{boosters?raise {--members}|use more trees}");
CLAUSE(more_groups, (), "check {--groups}, which puts all of that class in one group");
DATA_ERROR(costs_need_scores, (remedy),
           "{--cost-miss} and {--cost-false-alarm} need out-of-bag scores of both classes, and one "
           "class has none; {remedy}, or add rows");
DATA_ERROR(holdout_lacks_class, (side, units, grouped),
           "{--holdout} needs each class both in the holdout and in training, but the {side:plain} "
           "class has only {grouped?{units#group}|{units#row}}; leave out {--holdout} or add data");

WARNING(no_scores, (),
        "With {--no-oob} no row has a score, so every figure and the probabilities are undefined.");
WARNING(unscored_rows, (rows, positives, member, lone, boosters, grouped),
        "No figure counts the {rows#row} ({positives} positive) that no {member:plain} left out of "
        "its bag. {lone?Every {member:plain} draws a class that has only one "
        "{grouped?group; check {--groups}|row}|{boosters?Each leaves out a fifth of the rows; "
        "raise {--members} to give them scores|More {member:plain}s would give them scores}}.");
WARNING(absent_class, (side),
        "There is no {side:plain} row, so the AUC, that class's figures and all that need both "
        "classes are undefined.");
WARNING(unscored_class, (side),
        "No {side:plain} row has an out-of-bag score, so every figure and the probabilities are "
        "undefined.");
WARNING(few_units, (side, units, grouped),
        "The {side:plain} class's figures rest on only {grouped?{units#group}|{units#row}}, so "
        "they are rough.");
WARNING(no_calibration, (),
        "Training left no scores to calibrate on, so there are no probabilities to check.");

WARNING(no_correlation, (side, member),
        "The {side:plain} class's correlation is undefined: no {member:plain}'s votes differ "
        "between its rows.");
WARNING(
    no_debiased_correlation, (side),
    "The {side:plain} class's debiased correlation is undefined: none of its rows has two votes.");
NOTE(folds_lift_correlation, (side, member),
     "The {side:plain} class's correlation is above 1, because each {member:plain} scores a fold "
     "of its "
     "own and the folds' scores spread unequally. Measure it on new rows.");
WARNING(impossible_correlation, (side, member),
        "The {side:plain} class's correlation is above 1, because many {member:plain}s saw no "
        "spread in the rows of it that they voted on. Do not rely on it.");
WARNING(no_overall_correlation, (), "The correlation over all rows is undefined.");
WARNING(no_error_bound, (), "Breiman's bound is undefined: the overall strength is not above 0.");
WARNING(no_regions, (),
        "Positives score no higher than negatives on average, so the regions, E_FAR, E_MISS and "
        "the ROC lower bound are undefined.");
WARNING(no_bound_ratio, (),
        "A ratio of E_FAR and E_MISS is undefined: all rows of one class have the same score.");

WARNING(flags_none, (fixed),
        "The threshold flags none of these rows, so precision is undefined.{fixed? {--max-far}, "
        "{--max-miss} or {--cost-miss} would set one that suits the scores.|}");
WARNING(flags_all, (), "The threshold flags every one of these rows.");
WARNING(
    ties_at_threshold, (rows),
    "Many rows near the threshold get the same score from the whole model, and out of bag {rows} "
    "of them fall on its other side by chance. The promise allows for this, but FAR and DET get no "
    "intervals. {--holdout} measures them without that noise.");
WARNING(tied_rows, (held_out),
        "Many rows have the same features as rows of the other class, and out of bag such rows are "
        "ranked the wrong way round. {held_out?So the AUC and its parts are those of the held-out "
        "rows alone|So the AUC runs low, and no figure has an interval. {--holdout} or new rows "
        "measure them without that bias}.");
NOTE(promise_by_group, (),
     "The promise counts each group once, whatever its size. FAR and DET count rows.");
WARNING(promise_without_groups, (),
        "The promise counts groups, but these rows came without any. Its check and the intervals "
        "take the rows to be independent.");
WARNING(promise_without_segments, (),
        "The promise is for every segment, but these rows came without {--segments}, so only their "
        "overall rate is checked.");
WARNING(promise_unchecked, (side), "The promise cannot be checked without {side:plain} rows.");
WARNING(promise_broken, (of_far, rate, limit, measure, is_least),
        "These rows break the promise: their {of_far?FAR|{measure:plain}} is {rate:percent}, "
        "{is_least?under|over} the limit of {limit:percent} by more than chance explains.");
NOTE(weights_in_figures, (trained, left_out, sampled),
     "Weights {trained?shape the trees only|are not used}: every figure, promise and probability "
     "counts rows {sampled?by their sampling weights|equally}[, without the {left_out#row} of zero "
     "weight].");
WARNING(weights_in_threshold, (),
        "The threshold was set without the weights. If they correct for how the rows were sampled, "
        "it suits the sample and not the population: give them as {--sampling-weights}.");

WARNING(no_corrections, (),
        "The scores do not tell unlabeled rows from positives, so the corrected AUC and FAR are "
        "undefined.");
WARNING(correction_out_of_range, (figure),
        "The corrected {figure:plain} is undefined: all of its interval lies outside 0 to 1. The "
        "hidden share is too high to agree with the measured {figure:plain}, as when the classes "
        "overlap even at the highest scores.");
NOTE(hidden_positives_count, (),
     "FAR and any limit on it count hidden positives as false alarms. A probability is the chance "
     "of being a labelled positive.");
WARNING(costs_of_unlabeled, (),
        "The costs treat every unlabeled row as negative, so the threshold flags too few rows. "
        "{--max-miss} does not depend on the hidden positives.");
NOTE(trained_unlabeled, (),
     "The model was trained with {--unlabeled}. The labels of these rows are taken as true.");

}  // namespace rocwood::msg
