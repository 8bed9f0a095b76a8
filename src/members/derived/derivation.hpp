// Computes a derived feature (rocwood/parts.hpp) for a row, in training and in use alike.
//
// A *cell* is a row's value in one column, as a double: a number, a level's place, kUnseenCell for
// a level that training never saw, or NaN if it is missing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "data/bins.hpp"
#include "rocwood/parts.hpp"

namespace rocwood {

inline constexpr double kUnseenCell = -1;
inline constexpr double kMissingCell = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::size_t kMostKeyColumns = 3;
/// Keys stay below this, so that other programs can hold them in signed numbers.
inline constexpr std::uint64_t kKeyLimit = std::uint64_t{1} << 62;

/// `levels` matters only for a category.
inline double cell_of(const Column& column, const LevelCoder& levels, std::size_t row) {
  if (!column.is_categorical()) return column.number(row);
  const std::uint32_t code = levels.code(column, row);
  return code == kMissingCode ? kMissingCell : code == kUnseenCode ? kUnseenCell : code;
}

inline std::uint32_t digit_of(const KeyColumn& column, double cell) {
  if (std::isnan(cell)) return column.values;
  if (column.edges.empty()) return cell < 0 ? column.values + 1 : static_cast<std::uint32_t>(cell);
  std::uint32_t below = 0;
  for (const double edge : column.edges) below += edge < cell ? 1 : 0;
  return below;
}

// In these, cell(feature) gives the row's cell in that feature of the schema.

template <class Cell>
std::uint64_t key_of(const DerivedFeature& feature, const Cell& cell) {
  std::uint64_t key = 0;
  for (const KeyColumn& column : feature.key) {
    key = key * (column.values + 2) + digit_of(column, cell(column.feature));
  }
  return key;
}

template <class Cell>
double operand_of(const DerivedFeature& feature, const Cell& cell) {
  if (feature.operands.empty()) return kMissingCell;
  const double first = cell(feature.operands[0]);
  if (feature.operands.size() == 1) return first;
  const double second = cell(feature.operands[1]);
  return feature.divides ? first / second : first - second;
}

inline double combine(DerivedFeature::Kind kind, double operand, double statistic) {
  using enum DerivedFeature::Kind;
  if (kind == kShare || kind == kCount) return statistic;
  if (kind == kOperand) return operand;
  return kind == kLessMedian ? operand - statistic : operand / statistic;
}

/// How many keys the columns can make, or kKeyLimit if that is no more.
std::uint64_t count_keys(std::span<const KeyColumn> key);

/// The features of the schema that it comes from: its operands, and then its key's. None repeats.
std::vector<std::uint32_t> sources_of(const DerivedFeature& feature);

/// Numbers keys from 0, in the order in which they are first added.
class KeyIndex {
 public:
  static constexpr std::uint32_t kAbsent = 0xffffffff;

  /// It has room for so many keys.
  explicit KeyIndex(std::size_t most = 0);

  std::uint32_t add(std::uint64_t key) {
    std::uint32_t& slot = slots_[place_of(key)];
    if (slot == kAbsent) {
      slot = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(key);
    }
    return slot;
  }
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[place_of(key)]; }
  [[nodiscard]] const std::vector<std::uint64_t>& keys() const { return keys_; }

 private:
  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    std::size_t place = key * 0x9e3779b97f4a7c15 >> shift_;
    while (slots_[place] != kAbsent && keys_[slots_[place]] != key) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return place;
  }

  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> keys_;
  int shift_;
};

/// A derived feature, ready to give new rows' values.
class Derivation {
 public:
  explicit Derivation(DerivedFeature feature);

  [[nodiscard]] const DerivedFeature& feature() const { return feature_; }

  template <class Cell>
  [[nodiscard]] double value(const Cell& cell) const {
    const std::uint32_t place = index_.find(key_of(feature_, cell));
    return combine(feature_.kind, operand_of(feature_, cell),
                   place == KeyIndex::kAbsent ? feature_.otherwise : feature_.statistics[place]);
  }

 private:
  DerivedFeature feature_;
  KeyIndex index_;
};

}  // namespace rocwood
