// Keeps a choice from flattering the rows that made it. Settings are chosen once on all rows, for
// the model, and once without each fold. A row is then judged by the choice that it had no say in.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stats/rows.hpp"

namespace rocwood::tuning {

inline constexpr std::uint8_t kFoldCount = 10;

/// Marks the rows that choose for this fold: those of all others. For kFoldCount, that is all.
std::vector<std::uint8_t> choosing_rows(std::span<const std::uint8_t> folds, std::size_t fold);

/// Gives each row of the fold the score that has the same rank among `model` as the row has among
/// `chosen`. Settings differ in scale, and this puts a fold's own choice on that of the model.
void transfer_ranks(std::span<const double> chosen, std::span<const double> model,
                    std::span<const std::uint8_t> folds, std::size_t fold,
                    std::span<double> corrected);

}  // namespace rocwood::tuning
