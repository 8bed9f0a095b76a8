// Notices about comparing A with B, and about the studies.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

DATA_ERROR(contender_rows_differ, (letter, rows, labels),
           "{letter:plain} has {rows#row} for {labels#label}; give both the same rows");
OPTION_ERROR(infinite_threshold, (letter),
             "the threshold of {letter:plain} must be a finite number");
OPTION_ERROR(bad_model_threshold, (letter, threshold),
             "{letter:plain} is a model, so its threshold must be from 0 to 1, or -1 to flag every "
             "row, not {threshold}");
DATA_ERROR(no_score_column, (letter, column),
           "{letter:plain} is no model, and the table has no numeric column {column}");
DATA_ERROR(class_without_both_scores, (side, label),
           "no row of the {side:plain} class, {label}, has a score from both A and B; a comparison "
           "needs both classes");
WARNING(rows_without_score, (rows, letter),
        "No figure of A or B counts the {rows#row} for which {letter:plain} has no score.");
WARNING(contender_classes_differ, (letter, trained_positive, trained_negative, taken, positive),
        "{letter:plain} was trained on the classes {trained_positive} and {trained_negative}, "
        "which these rows lack. Its {taken} was taken to mean their positive class, {positive}.");
NOTE(contender_reversed, (letter, trained),
     "{letter:plain} was trained to detect {trained}. So its scores here are 1 - score, and it "
     "flags the rows that it would otherwise clear.");
WARNING(maybe_training_rows, (letter),
        "Each class has just as many rows as {letter:plain} was trained on. If these are its "
        "training rows, every figure flatters {letter:plain}; compare on new rows.");
CLAUSE(for_contender, (letter, notice), "For {letter:plain}: {notice}");
NOTE(contender_without_votes, (letter),
     "{letter:plain} has scores but no votes, so its strength and correlation are undefined.");
NOTE(contender_without_threshold, (letter, option),
     "{letter:plain} has no threshold, so its FAR and DET are undefined. Give {option}.");
WARNING(worse_than_chance, (letter, positive),
        "{letter:plain} ranks the rows worse than chance. Check that its scores rise towards the "
        "class {positive}.");
WARNING(no_shared_regions, (),
        "There are no regions: the positives' mean score is not above the negatives', or every "
        "negative has the same score.");
WARNING(few_to_resample, (side, units, grouped),
        "The {side:plain} class has only {grouped?{units#group}|{units#row}}, so the intervals are "
        "rough. Compare on more data.");
WARNING(interval_without_width, (),
        "The difference in AUC is the same in every resample, as when A and B rank the rows alike. "
        "An interval of no width does not show that it would be so on other rows.");
NOTE(weights_in_comparison, (), "Weights are not used, but to leave out the rows of zero weight.");

NOTE(study_groups, (groups), "Trees draw whole groups, of which there are {groups}.");
NOTE(study_weights, (), "Row weights shape the trees. Every figure counts rows equally.");
DATA_ERROR(study_class_unscored, (trees, side, grouped),
           "a forest of {trees#tree} left no {side:plain} row out of bag; use more {--trees}, or "
           "more {side:plain} {grouped?groups|rows}");
WARNING(study_rows_unscored, (rows),
        "In some forests up to {rows#row} never fell out of bag, and so count in no figure. More "
        "{--trees} would score them.");
WARNING(settings_without_regions, (count, settings),
        "With {count} of the {settings} settings, positives do not score higher than negatives on "
        "average, so the regions and the ROC bounds are undefined there.");
DATA_ERROR(one_feature_to_study, (),
           "the table has only 1 feature, so there are no split dimensions to compare");
DATA_ERROR(
    dimension_too_large, (dimension, features),
    "{--dimensions} goes up to {dimension:plain}, but the table has only {features#feature}");
WARNING(no_similarity, (count, trials),
        "The similarity is undefined in {count} of {trials#trial}: at no threshold did both error "
        "rates differ between dimensions.");
DATA_ERROR(one_pair_of_sizes, (),
           "{--sample-positives} and {--sample-negatives} come to only one pair of sizes; list "
           "more to compare, such as 0.1,0.3,0.6");
DATA_ERROR(noise_needs_rows, (positives, ratio, noise, taken, label, rows),
           "{--positives} {positives:plain} with ratio {ratio} and noise {noise} takes {taken#row} "
           "of class {label}, which has {rows}, and some must remain to test on; lower "
           "{--positives}, {--ratios} or {--noise}");
DATA_ERROR(
    noise_needs_plain_rows, (),
    "the noise study draws single rows of equal weight; leave out {--groups} and {--weights}");
WARNING(few_test_rows, (rows),
        "Some forests are tested on only {rows#row} of each class. A lower {--positives} would "
        "leave more.");

DATA_ERROR(unused_role, (option), "a study does not use {option}; leave it out");
NOTE(compared_on_population, (),
     "Rates, areas and intervals are those of the population that {--sampling-weights} describes.");

}  // namespace rocwood::msg
