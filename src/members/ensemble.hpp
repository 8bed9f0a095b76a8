// A finished ensemble: its parts, and just the features and edges that they use.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/bins.hpp"
#include "data/coded_table.hpp"
#include "members/part.hpp"

namespace rocwood {

/// A feature that some tree splits on. Node::feature is a place among these.
struct Input {
  std::uint32_t feature = 0;  ///< Its place in the training table.
  bool had_missing = false;
  std::uint32_t levels = 0;  ///< 0 for a number.
  NumberCoder numbers = {};

  [[nodiscard]] bool is_categorical() const { return levels > 0; }
  /// How many codes a value can have.
  [[nodiscard]] std::uint32_t values() const {
    return is_categorical() ? levels : static_cast<std::uint32_t>(numbers.edges().size()) + 1;
  }
  [[nodiscard]] bool is_wide() const { return values() + (is_categorical() ? 1 : 0) > kByteCodes; }
};

struct Ensemble {
  std::vector<Input> inputs;
  std::vector<Part> parts;
};

/// Renumbers the trees of parts that were grown on these features.
Ensemble make_ensemble(std::span<const CodedFeature> features, std::vector<Part> parts, Job& job);

}  // namespace rocwood
