#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "members/boost/booster.hpp"
#include "members/option_checks.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

constexpr double kLargestPenalty = 1e6;
/// Beyond this, votes are so near 0 or 1 that few of them differ.
constexpr double kLargestAsymmetry = 1e4;
/// Finding the best leaf takes time in proportion to their number.
constexpr std::int64_t kMostLeaves = 4096;

void require_number(std::string_view option, double value, bool fits, std::string_view wanted) {
  if (fits) return;
  throw OptionError(fmt::format("{} is {}; give a number {}", option, number_text(value), wanted));
}

}  // namespace

void validate(const BoostOptions& options) {
  require_within("--members", options.members, 1, limits::kBoosters);
  require_within("--trees", options.trees, 1, limits::kTrees);
  require_within("--patience", options.patience, 0, limits::kTrees);
  for (const auto& [option, share] : {std::pair{"--learning-rate", options.learning_rate},
                                      std::pair{"--subsample", options.subsample}}) {
    require_number(option, share, share > 0 && share <= 1, "above 0 and at most 1");
  }
  require_number(
      "--asymmetry", options.asymmetry,
      options.asymmetry >= 1 / kLargestAsymmetry && options.asymmetry <= kLargestAsymmetry,
      "from 0.0001 to 10,000");
  require_number("--l2", options.l2, options.l2 >= 0 && options.l2 <= kLargestPenalty,
                 "from 0 to 1,000,000");
  require_amount("--max-features", options.max_features);
  require_within("--max-leaves", options.max_leaves, 2, kMostLeaves);
  if (options.max_depth) require_within("--max-depth", *options.max_depth, 1, limits::kRows);
  require_within("--min-leaf", options.min_leaf, 1, limits::kRows);
  if (options.max_bins < 2 || options.max_bins > kByteCodes) {
    throw OptionError(
        fmt::format("--max-bins is {}, but boosters have no exact splits and take 2 to {} bins; "
                    "give one of those",
                    options.max_bins, kByteCodes));
  }
}

StepOptions resolve_step_options(const BoostOptions& options, std::size_t features) {
  StepOptions steps = {.max_features = features_to_draw(options.max_features, features),
                       .max_leaves = static_cast<std::size_t>(options.max_leaves),
                       .learning_rate = options.learning_rate};
  if (options.max_depth) steps.max_depth = *options.max_depth;
  return steps;
}

}  // namespace rocwood
