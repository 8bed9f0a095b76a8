// Advice: what a summary's figures suggest, and the options to try.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

// The paper's table 2.
ADVICE(guideline_for_low_far, (member),
       "To detect more at so few false alarms, the {member:plain}s should make their mistakes on "
       "different negatives, and agree with each other on the positives.");
ADVICE(guideline_for_low_miss, (member),
       "To cut false alarms at so few misses, the {member:plain}s should make their mistakes on "
       "different positives, and agree with each other on the negatives.");
ADVICE(guideline_for_both, (member),
       "To cut both errors here, the {member:plain}s should make their mistakes on different rows, "
       "in both classes.");

// No option moves one correlation alone. These steps gain on most tables: benchmarks/advice.py.
ADVICE(try_boosters_or_tune, (),
       "In practice, {--method boost} does better than a forest on most tables, and {tune()} "
       "better still.");
ADVICE(try_tune, (),
       "In practice, {tune()} does better on most tables, by mixing in members of other kinds.");

ADVICE(sampling_cannot_help, (),
       "Per-class sampling will not help here: it thins out hidden positives only when the "
       "labelled positives are the smaller class.");
ADVICE(boosters_do_not_sample, (),
       "Boosters do not sample by class. The labelled positives are the smaller class, so a "
       "forest's per-class samples would hold fewer hidden positives with the wrong label.");
ADVICE(members_could_sample, (),
       "The labelled positives are the smaller class, so members that draw equally many rows from "
       "each class would see fewer hidden positives than members that bootstrap.");
ADVICE(sampling_helps, (drawn, bootstrap),
       "Per-class sampling makes unlabeled rows {drawn:percent} of each tree's sample, not the "
       "bootstrap's {bootstrap:percent}, so fewer of its rows are hidden positives with the wrong "
       "label.");
ADVICE(sampling_would_help, (drawn),
       "Unlabeled rows are {drawn:percent} of each tree's sample. {--sampling per-class} with "
       "equal sizes would make them 50%, so that fewer of its rows are hidden positives with the "
       "wrong label.");
ADVICE(sampling_chosen, (drawn),
       "Unlabeled rows are {drawn:percent} of each tree's sample, as the search chose no per-class "
       "sampling.");
CLAUSE(of_the_forest, (reason), "{reason} That is of the forest; boosters do not sample by class.");

// A view's own words that name options.
CLAUSE(how_to_set_threshold, (unlabeled),
       " Set it with {unlabeled?{--max-miss} or {--max-far}|"
       "{--max-far}, {--max-miss} or {--cost-miss}}.");
CLAUSE(how_to_be_exact, (), "[; {--holdout} makes it exact]");
CLAUSE(how_to_permute, (), "[ {--importance} measures each class apart, on all rows.]");
CLAUSE(how_to_list, (more), "and {more} more[, which {--details} lists]");

}  // namespace rocwood::msg
