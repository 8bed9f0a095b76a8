#include "base/importance.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace rocwood {

std::optional<double> permutation_of(const Importance& feature) {
  if (feature.permutation) return feature.permutation;
  if (!feature.positive_strength_drop || !feature.negative_strength_drop) return std::nullopt;
  return (*feature.positive_strength_drop + *feature.negative_strength_drop) / 2;
}

std::vector<std::size_t> most_important(std::span<const Importance> features, std::size_t most) {
  std::vector<std::size_t> places(features.size());
  std::iota(places.begin(), places.end(), 0);
  const auto key = [&](std::size_t place) {
    const Importance& feature = features[place];
    return std::tuple(-permutation_of(feature).value_or(0), -feature.impurity, place);
  };
  const auto kept = static_cast<std::ptrdiff_t>(std::min(most, places.size()));
  std::ranges::partial_sort(places, places.begin() + kept, {}, key);
  places.resize(kept);
  return places;
}

std::vector<std::size_t> relied_on(std::span<const Importance> features, std::size_t most) {
  constexpr double kLeastShareOfLeader = 0.02;
  // Only chance makes an importance negative, and it can make one as far positive.
  double noise = 0;
  for (const Importance& feature : features) {
    const double found = permutation_of(feature).value_or(0);
    noise = std::max({noise, -found, kLeastShareOfLeader * found});
  }
  std::vector<std::size_t> places = most_important(features, most);
  std::erase_if(places, [&](std::size_t place) {
    return permutation_of(features[place]).value_or(features[place].impurity) <= noise;
  });
  return places;
}

}  // namespace rocwood
