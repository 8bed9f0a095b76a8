// Notices about how rows relate to each other and to the population: copies, time, sampling weights
// and segments.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

WARNING(copies_together, (copies, positives),
        "{copies#row} ({positives} positive) {copies?repeats|repeat} another row, far more than "
        "chance explains, so copies were kept together like a group. They still count in the share "
        "of positives. Do not oversample: train on the original rows, with {--max-miss}, "
        "{--cost-miss} or {--sampling per-class}.");
WARNING(copies_apart, (copies, positives),
        "{copies#row} ({positives} positive) {copies?repeats|repeat} another row, far more than "
        "chance explains. With {--copies apart}, members score copies of their own rows, so the "
        "figures are too good and a promise may fail.");
NOTE(
    identical_rows_together, (copies),
    "{copies#row} {copies?repeats|repeat} another row, and {copies?was|were} kept together with it "
    "like a group.");
CLAUSE(copies_count_once, (copies, fault),
       "{copies#row} {copies?is a copy of another|are copies of others}, and copies count as one "
       "row, so {fault}");
WARNING(interpolated_rows, (side, found, tried),
        "Of {tried} {side:plain} rows that were checked, {found} lie on a line between two others, "
        "as rows that SMOTE interpolates do. Such rows are easy to recognise, so the figures are "
        "too good and a "
        "promise may fail badly. Train on the original rows, with {--max-miss}, {--cost-miss} or "
        "{--sampling per-class}.");

WARNING(
    ordered_rows, (neighbours),
    "{neighbours?Neighbouring rows are alike|The scores drift from the first rows to the last}, "
    "more than chance explains. If the rows are in order of time, the figures are too good for "
    "later rows, and a promise may fail: give {--time}. If they come in groups, give "
    "{--groups}.");
WARNING(dated_rows, (column, neighbours),
        "{neighbours?Rows that are close in {column} are alike|The rows drift with {column}}, more "
        "than chance explains, so the figures are too good for later rows, and a promise may fail. "
        "Give that column as {--time}.");
WARNING(
    date_features, (columns, timed),
    "{columns?Column|Columns} {columns}: later rows will have dates beyond those of training, "
    "and the trees treat all such rows like the latest. {timed?Leave it out|Give it as {--time}, "
    "leave it out}, or use an age or a duration in its place.");

DATA_ERROR(too_few_periods, (periods, training, times),
           "{--time} needs {periods#period}{training? and earlier rows to train on|}, but the rows "
           "have only {times#distinct time}; give finer times, or a longer history");
DATA_ERROR(too_few_periods_with_class, (option, needed, side, periods),
           "{option} with {--time} needs {needed} periods that have a[ {side:plain}] row, but only "
           "{periods} {periods?has|have} one; add rows, or leave out {--time}");
DATA_ERROR(class_in_one_span, (side, is_early, rows, grouped),
           "{--time} trains on the earliest {rows#row} and tests on the later ones, but no "
           "{is_early?later|such early} row is {side:plain}{is_early?{grouped? and of a new "
           "group|}|}; give a longer history, or leave out {--time}{grouped? or {--groups}|}");
CLAUSE(in_first_rows, (rows, fault),
       "with {--time}, one model trains on the earliest {rows#row}, where {fault}");
CLAUSE(add_later_rows, (grouped),
       "add data{grouped?. Only groups that are new in a period count, so leave out {--groups} if "
       "the same groups recur in use|}");
NOTE(recurring_groups, (rows),
     "No figure counts the {rows#row} whose group has a row in an earlier period.");
WARNING(periods_over_limit, (over, periods),
        "The promised rate is over the limit, by more than chance explains, in {over} of "
        "{periods#period}.");

DATA_ERROR(weights_too_uneven, (option, limit, confidence, units, side, grouped, lowest),
           "{option} {limit} at confidence {confidence} is out of reach: a few of the {units}"
           "[ {side:plain}] {grouped?groups|rows} carry too much of the {--sampling-weights}"
           "[, and they can promise {option} {lowest}]. Raise the limit, lower {--confidence}, or "
           "add rows like the heaviest");
WARNING(sample_without_weights, (),
        "The model was trained with {--sampling-weights}, but these rows came without any, so they "
        "are taken to be a plain sample of the population.");

CLAUSE(in_segment, (segment, fault), "with {--every-segment}, in segment {segment}: {fault}");
CLAUSE(merge_segments, (), "merge it with another segment");
WARNING(segments_over_limit, (segments, measure, is_least, worst, limit, promised),
        "The {measure:plain} is {is_least?under|over} the limit of {limit:percent}, by more than "
        "chance explains, in {segments?segment|segments} {segments} ({segments?|at worst }"
        "{worst:percent}).{promised?| The promise is about all rows together{is_least?|; "
        "{--every-segment} would keep it in each}.}");

}  // namespace rocwood::msg
