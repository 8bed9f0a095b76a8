#include "study/tune/folds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "base/sort.hpp"

namespace rocwood::tuning {

std::vector<std::uint8_t> deal_folds(const RowFacts& rows, std::uint64_t seed) {
  const auto unit = [&](std::size_t row) { return rows.groups.empty() ? row : rows.groups[row]; };
  const auto chooses = [&](std::size_t row) {
    return rows.labels[row] != kLeftOut && (rows.held_out.empty() || rows.held_out[row] == 0);
  };
  std::vector<std::uint8_t> classes(rows.labels.size());  // per unit, a bit for each label
  for (std::size_t row = 0; row < classes.size(); ++row) {
    if (chooses(row)) classes[unit(row)] |= 1U << rows.labels[row];
  }
  std::vector<std::uint32_t> order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::uint32_t one) { return classes[one] == 0; });
  Random(seed, Purpose::kFolds).shuffle(std::span(order));

  // Units of both classes come between the others, so that each class is dealt in one run.
  std::vector<std::uint8_t> unit_folds(classes.size());
  std::size_t dealt = 0;
  for (const int kind : {0b01, 0b11, 0b10}) {
    for (const std::uint32_t one : order) {
      if (classes[one] == kind) unit_folds[one] = dealt++ % kFoldCount;
    }
  }
  std::vector<std::uint8_t> folds(classes.size());
  for (std::size_t row = 0; row < folds.size(); ++row) {
    folds[row] = chooses(row) ? unit_folds[unit(row)] : kNoFold;
  }
  return folds;
}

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
