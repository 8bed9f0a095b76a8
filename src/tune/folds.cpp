#include "tune/folds.hpp"

#include <algorithm>
#include <cmath>

#include "base/sort.hpp"

namespace rocwood::tuning {

std::vector<std::uint8_t> choosing_rows(std::span<const std::uint8_t> folds, std::size_t fold) {
  std::vector<std::uint8_t> marks(folds.size());
  for (std::size_t row = 0; row < folds.size(); ++row) {
    marks[row] = folds[row] != fold && folds[row] != kNoFold ? 1 : 0;
  }
  return marks;
}

void transfer_ranks(std::span<const double> chosen, std::span<const double> model,
                    std::span<const std::uint8_t> folds, std::size_t fold,
                    std::span<double> corrected) {
  const auto has_both = [&](std::size_t row) { return !std::isnan(chosen[row] + model[row]); };
  std::vector<double> from;
  std::vector<double> to;
  for (std::size_t row = 0; row < folds.size(); ++row) {
    if (!has_both(row)) continue;
    from.push_back(chosen[row]);
    to.push_back(model[row]);
  }
  sort_values(from);
  sort_values(to);
  for (std::size_t row = 0; row < folds.size(); ++row) {
    if (folds[row] != fold || !has_both(row)) continue;
    // A tie spans many ranks, and the model's own score settles which.
    const auto [first, last] = std::equal_range(from.begin(), from.end(), chosen[row]);
    corrected[row] = std::clamp(model[row], to[first - from.begin()], to[last - from.begin() - 1]);
  }
}

}  // namespace rocwood::tuning
