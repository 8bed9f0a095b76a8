#include "report/words.hpp"

#include <algorithm>
#include <utility>

#include "report/figures.hpp"

namespace rocwood::report {

std::vector<Cells> margin_table(const Diagnostics& diagnostics) {
  if (!diagnostics.all.strength) return {};
  const auto row = [](std::string title, const Margins& margins) {
    return Cells{std::move(title), decimal(margins.strength), decimal(margins.variance),
                 decimal(margins.correlation), decimal(margins.correlation_debiased)};
  };
  return {{"Votes on", "strength", "variance", "correlation", "debiased"},
          row("positives", diagnostics.positive),
          row("negatives", diagnostics.negative),
          row("all rows", diagnostics.all)};
}

std::vector<Importance> by_importance(std::vector<Importance> features) {
  const auto key = [](const Importance& feature) {
    return std::pair(
        feature.positive_strength_drop.value_or(0) + feature.negative_strength_drop.value_or(0),
        feature.impurity);
  };
  std::stable_sort(features.begin(), features.end(),
                   [&](const Importance& a, const Importance& b) { return key(a) > key(b); });
  return features;
}

bool was_permuted(const Importance& feature) {
  return feature.positive_strength_drop || feature.negative_strength_drop;
}

}  // namespace rocwood::report
