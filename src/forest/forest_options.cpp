#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "forest/grow.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

void require_within(std::string_view option, std::int64_t value, std::int64_t lowest,
                    std::int64_t highest) {
  if (value >= lowest && value <= highest) return;
  throw OptionError(fmt::format("{} is {}; give a whole number from {} to {}", option, value,
                                lowest, with_commas(highest)));
}

/// Checks an option that is a count or a share, if it is either.
template <class Variant>
void require_amount(std::string_view option, const Variant& amount) {
  if (const auto* count = std::get_if<std::int64_t>(&amount)) {
    require_within(option, *count, 1, limits::kRows);
  }
  if (const auto* share = std::get_if<double>(&amount); share && !(*share > 0 && *share <= 1)) {
    throw OptionError(fmt::format("{} is {}; give a whole number, or a share above 0 and at most 1",
                                  option, *share));
  }
}

std::size_t split_dimension(const MaxFeatures& asked, std::size_t features) {
  if (const auto* count = std::get_if<std::int64_t>(&asked)) {
    if (static_cast<std::size_t>(*count) <= features) return *count;
    throw DataError(fmt::format("--max-features is {}, but the table has only {}; ask for fewer",
                                *count, counted(features, "feature")));
  }
  const auto all = static_cast<double>(features);
  if (const auto* share = std::get_if<double>(&asked))
    return static_cast<std::size_t>(*share * all);
  if (std::get<FeatureRule>(asked) == FeatureRule::kLog2) return std::bit_width(features / 2);
  return static_cast<std::size_t>(std::sqrt(all));
}

}  // namespace

void validate(const ForestOptions& options) {
  require_within("--trees", options.trees, 1, limits::kTrees);
  require_amount("--max-features", options.max_features);
  require_within("--min-leaf", options.min_leaf, 1, limits::kRows);
  if (options.max_depth) require_within("--max-depth", *options.max_depth, 1, limits::kRows);
  if (options.max_bins != 0) require_within("--max-bins", options.max_bins, 2, limits::kRows);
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
  resolved.split.max_features =
      std::max<std::size_t>(1, split_dimension(options.max_features, features));
  resolved.split.criterion = options.criterion;
  resolved.split.splitter = options.splitter;
  resolved.min_leaf = options.min_leaf;
  if (options.max_depth) resolved.max_depth = *options.max_depth;
  resolved.voting = options.voting;
  return resolved;
}

}  // namespace rocwood
