// Notices about places: coordinates and their blocks, records of presence, and maps.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

OPTION_ERROR(two_coordinates, (count),
             "{--coordinates} takes two different columns, x and y, but was given {count}");
DATA_ERROR(unusable_coordinate, (subject, cell),
           "{subject} has no usable number[, but {cell}]; {--coordinates} needs one from -1e15 to "
           "1e15 in every row");
OPTION_ERROR(coordinates_with_time, (),
             "{--coordinates} tests a model on other places and {--time} on later rows, and one "
             "summary cannot do both; leave out one of them");
DATA_ERROR(one_place, (),
           "all rows have the same {--coordinates}, so there is no other place to test on; check "
           "those columns");
DATA_ERROR(one_block, (size, joined),
           "{joined?{--groups} joins all blocks of side {size} into one|all rows lie in one block "
           "of side {size}}, which leaves none to test on; {joined?leave out {--groups}|lower "
           "{--block-size}, which is in the units of the coordinates}");
CLAUSE(groups_are_blocks, (fault, size),
       "{fault}. The groups are blocks of side {size}, and a lower {--block-size} gives more");
NOTE(blocks_joined, (), "Blocks that share a value of {--groups} count as one.");

OPTION_ERROR(additive_share_needs_bins, (most),
             "{--additive-share} needs {--max-bins} from 2 to {most}, since additive members have "
             "no exact splits; leave out one of them");

WARNING(no_boyce, (),
        "The Boyce index is undefined: the scores have too few values to show a trend.");
CLAUSE(or_tenth_percentile, (fault),
       "{fault}. With so few records, it is usual to train without a limit and take the summary's "
       "10th-percentile presence threshold");
ADVICE(use_tenth_percentile, (units, grouped, threshold),
       "With only {units} positive {grouped?groups|rows}, a miss rate of 10% cannot be promised. "
       "Use the 10th-percentile presence threshold, which promises nothing: {--threshold} "
       "{threshold}.");

DATA_ERROR(mess_needs_histograms, (has_numbers),
           "MESS compares numbers with those of training, but {has_numbers?this model keeps no "
           "record of them; train it again with this version|the model uses no numeric feature}");

}  // namespace rocwood::msg
