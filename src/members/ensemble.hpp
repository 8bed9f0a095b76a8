// A finished ensemble: its parts, and just the features and edges that they use.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/bins.hpp"
#include "data/coded_table.hpp"
#include "members/derived/derivation.hpp"
#include "members/part.hpp"

namespace rocwood {

/// A feature that some tree splits on, or that a derived one comes from.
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

/// A derived feature that some tree splits on.
struct DerivedInput {
  Derivation derivation;
  NumberCoder numbers;  ///< It has fewer edges than a byte has codes.
};

/// Node::feature is a place among the inputs, which the derived ones continue.
struct Ensemble {
  std::vector<Input> inputs;  ///< By rising feature.
  std::vector<Part> parts;
  std::vector<DerivedInput> derived = {};

  [[nodiscard]] std::size_t width() const { return inputs.size() + derived.size(); }
  /// The place of a feature's input, or else that of the next.
  [[nodiscard]] std::size_t place_of(std::uint32_t feature) const {
    return std::ranges::lower_bound(inputs, feature, {}, &Input::feature) - inputs.begin();
  }
  /// Of a number or a derived feature, by its Node::feature.
  [[nodiscard]] std::span<const double> edges(std::size_t place) const {
    return (place < inputs.size() ? inputs[place].numbers : derived[place - inputs.size()].numbers)
        .edges();
  }
};

/// Renumbers the trees of parts that were grown on these features, of which the last are `derived`.
Ensemble make_ensemble(std::span<const CodedFeature> features, std::vector<Part> parts, Job& job,
                       std::span<const Derivation> derived = {});

}  // namespace rocwood
