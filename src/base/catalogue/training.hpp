// Notices about growing members, tuning them, and reading the votes of others.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

DATA_ERROR(no_usable_feature, (identifiers),
           "all features are constant{identifiers? or identifiers|}, so there is nothing to learn "
           "from; check the columns[ and {--ignore}]");
DATA_ERROR(
    too_few_features, (asked, features),
    "{--max-features} is {asked:plain}, but the table has only {features#feature}; ask for fewer");
DATA_ERROR(constraint_on_category, (option, column),
           "{option} has {column}, which is a category and so has no order; give its levels as "
           "numbers in their order, or leave it out");
DATA_ERROR(constraints_conflict, (column),
           "{column} cannot be both increasing and decreasing; leave it out of one of the lists");
DATA_ERROR(sample_too_large, (option, size, label, rows, beside_holdout, remedy),
           "{option} asks for {size#row} of class {label}, which has {rows}{beside_holdout? "
           "outside the holdout|}{remedy}");
CLAUSE(ask_fewer, (), ". Ask for fewer, or add {--replace}");
CLAUSE(ask_at_most, (most), ". Ask for at most {most}");
CLAUSE(none_out_of_bag, (),
       ", so none would ever be out of bag. Ask for fewer, or add {--replace} or {--no-oob}");
DATA_ERROR(no_tree_split, (min_leaf),
           "no tree could split with {--min-leaf} {min_leaf:plain}; lower it, or give each tree "
           "more rows");
WARNING(no_booster_split, (min_leaf),
        "No tree could split, so every row has much the same score. Lower {--min-leaf} from "
        "{min_leaf:plain}, or give each tree more rows.");
WARNING(boosters_unfinished, (unfinished, boosters, trees),
        "{unfinished} of {boosters#booster} were still improving at the limit of {trees#tree}. "
        "More {--trees} or a higher {--learning-rate} may help.");
WARNING(heavy_ties, (share),
        "No feature tells {share:percent} of the rows from rows of the other class. Among such "
        "ties, the out-of-bag AUC runs low and its interval is too narrow; evaluate on new rows to "
        "measure it.");

DATA_ERROR(too_few_to_tune, (fewest, grouped, beside_holdout, side, units),
           "tuning needs {fewest} {grouped?groups|rows} of each class{beside_holdout? outside the "
           "holdout|}, but the {side:plain} class has {units}; add data, or train without tuning");
WARNING(budget_ran_out, (),
        "{--budget} ended the search early, so another run may choose other settings.");
NOTE(tuned_only_forests, (most),
     "Boosters take at most {most} bins, so the search tried only forests.");

DATA_ERROR(no_vote_columns, (), "the table has no column of votes");
DATA_ERROR(class_without_votes, (side, label),
           "no row of the {side:plain} class, {label}, has a vote; leave a cell empty only where "
           "the member was trained on that row");
DATA_ERROR(text_as_vote, (column),
           "column {column:plain} holds text, but a vote is a number from 0 to 1; if it is not a "
           "member, leave it out[ with {--ignore}]");
DATA_ERROR(bad_vote, (column, vote, row),
           "column {column:plain} has {vote} in row {row}, but a vote is a number from 0 to 1, or "
           "empty where the member was trained on the row; if the column is not a member, leave it "
           "out[ with {--ignore}]");
DATA_ERROR(mixed_vote_scales, (column, other),
           "column {column:plain} has the vote -1, but column {other:plain} has votes other than "
           "-1 and +1; use those two alone, or only numbers from 0 to 1");
NOTE(signed_votes, (), "Votes of -1 and +1 were read as 0 and 1.");
NOTE(no_empty_votes, (),
     "No cell is empty, so the figures hold only if no member was trained on these rows.");
WARNING(silent_members, (members), "No figure counts the {members#member} without any vote.");

OPTION_ERROR(partitioned_bootstrap, (),
             "{--sampling bootstrap} needs all rows on one worker, but they are spread over the "
             "workers; set {--sampling per-class}");
OPTION_ERROR(
    partitioned_option, (option),
    "{option} needs all rows on one worker, but they are spread over the workers; leave it out");
OPTION_ERROR(partitioned_bins, (exact, most),
             "{exact?{--max-bins} for exact splits|so high a {--max-bins}} needs all rows on one "
             "worker, but they are spread over the workers; give at most {most} bins");
DATA_ERROR(too_many_partitioned_rows, (rows, most),
           "the table has {rows#row}, over the limit of {most}; give some of them");
DATA_ERROR(too_many_shared_levels, (column, most),
           "column {column} has more than {most} levels, too many to share between workers. If it "
           "is an id, leave it out");
DATA_ERROR(partition_changed, (),
           "a partition had other rows, or another order, when it was read again; write the table "
           "to files first, and leave them unchanged meanwhile");
NOTE(partitioned_rows, (),
     "The rows were spread over partitions, so each tree drew its sample per class. The figures "
     "count the rows of all partitions. Copies and drift were not looked for.");
NOTE(partitioned_sample_capped, (most),
     "Across partitions, a tree draws at most {most} rows of a class unless {--sample-positives} "
     "or {--sample-negatives} asks for more.");

}  // namespace rocwood::msg
