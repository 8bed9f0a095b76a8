#include "members/growth.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/catalogue/training.hpp"

namespace rocwood {
namespace {

std::size_t features_asked(const MaxFeatures& asked, std::size_t features) {
  if (const auto* count = std::get_if<std::int64_t>(&asked)) {
    if (static_cast<std::size_t>(*count) <= features) return *count;
    throw msg::too_few_features(*count, features);
  }
  const auto all = static_cast<double>(features);
  if (const auto* share = std::get_if<double>(&asked))
    return static_cast<std::size_t>(*share * all);
  if (std::get<FeatureRule>(asked) == FeatureRule::kLog2) return std::bit_width(features / 2);
  return static_cast<std::size_t>(std::sqrt(all));
}

}  // namespace

std::size_t features_to_draw(const MaxFeatures& asked, std::size_t features) {
  return std::max<std::size_t>(1, features_asked(asked, features));
}

GrowthSums& GrowthSums::operator+=(const GrowthSums& other) {
  leaves += other.leaves;
  draws += other.draws;
  tied_draws += other.tied_draws;
  deepest_levels += other.deepest_levels;
  unfinished += other.unfinished;
  random_trees += other.random_trees;
  impurity_falls.resize(other.impurity_falls.size());
  for (std::size_t i = 0; i < impurity_falls.size(); ++i) {
    impurity_falls[i] += other.impurity_falls[i];
  }
  return *this;
}

}  // namespace rocwood
