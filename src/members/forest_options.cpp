#include <fmt/format.h>

#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "members/grow.hpp"
#include "members/option_checks.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
void validate(const ForestOptions& options) {
  require_within("--trees", options.trees, 1, limits::kTrees);
  require_amount("--max-features", options.max_features);
  require_within("--min-leaf", options.min_leaf, 1, limits::kRows);
  if (options.max_depth) require_within("--max-depth", *options.max_depth, 1, limits::kRows);
  if (options.max_bins < 0 || options.max_bins == 1 ||
      std::cmp_greater(options.max_bins, limits::kRows)) {
    throw OptionError(
        fmt::format("--max-bins is {}; give a whole number from 2 to {}, or 0 for exact splits",
                    options.max_bins, with_commas(limits::kRows)));
  }
  if (options.sample_positives) require_amount("--sample-positives", *options.sample_positives);
  if (options.sample_negatives) require_amount("--sample-negatives", *options.sample_negatives);
  if (options.sampling == Sampling::kBootstrap &&
      (options.sample_positives || options.sample_negatives)) {
    throw OptionError(
        "--sample-positives and --sample-negatives size a per-class sample, but --sampling is "
        "bootstrap; leave out one or the other");
  }
}

TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features) {
  TreeOptions resolved;
  resolved.split.max_features = features_to_draw(options.max_features, features);
  resolved.split.criterion = options.criterion;
  resolved.split.splitter = options.splitter;
  resolved.min_leaf = options.min_leaf;
  if (options.max_depth) resolved.max_depth = *options.max_depth;
  resolved.voting = options.voting;
  return resolved;
}

}  // namespace rocwood
