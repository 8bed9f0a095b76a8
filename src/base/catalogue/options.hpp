// Notices about options that no data could satisfy.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

OPTION_ERROR(bad_option, (option, in_list, value, takes),
             "{option} {in_list?has|is} {value:plain}; give {takes:plain}");
OPTION_ERROR(bad_threads, (threads, most),
             "{--threads} is {threads:plain}; give 1 to {most:plain}, or leave it out to use all");
OPTION_ERROR(long_option_list, (option, values, most),
             "{option} has {values} values; give at most {most}");
OPTION_ERROR(empty_option_list, (option), "{option} is empty; give one value or more");
OPTION_ERROR(unused_options, (field, name),
             "`{field:plain}` sets {name:plain}, but `method` is another; change `method`, or "
             "leave `{field:plain}` at its defaults");
OPTION_ERROR(two_rules, (first, second),
             "{first} and {second} both set the threshold; give only one");
OPTION_ERROR(
    every_segment_needs_limit, (),
    "{--every-segment} needs a limit to keep; add {--max-far}, {--max-miss} or {--max-alerts}");
OPTION_ERROR(needs_column, (option, column), "{option} needs {column}; give that, or leave it out");
OPTION_ERROR(
    needs_scores, (option),
    "{option} needs scores of the training rows; leave out {--no-oob}, or add {--holdout}");
OPTION_ERROR(importance_needs_oob, (),
             "{--importance} is measured out of bag; leave out {--no-oob}");
OPTION_ERROR(holdout_of_votes, (),
             "{--holdout} cannot keep rows from members that are already trained");
OPTION_ERROR(sized_bootstrap, (),
             "{--sample-positives} and {--sample-negatives} size a per-class sample, but "
             "{--sampling} is bootstrap; leave out one or the other");
OPTION_ERROR(replace_with_bootstrap, (),
             "{--replace} is for per-class draws, and the bootstrap always replaces; add "
             "{--sampling per-class} or leave it out");
OPTION_ERROR(one_dimension, (),
             "{--dimensions} has only one value; give two or more to compare, such as 1-15");
OPTION_ERROR(positives_required, (),
             "{--positives} is missing or 0; give the number of labelled positives to train on");
OPTION_ERROR(bad_ratio, (ratio, most),
             "{--ratios} has {ratio}; give ratios that, times {--positives}, make 2 to {most} "
             "unlabeled rows");

}  // namespace rocwood::msg
