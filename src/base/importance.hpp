// The order of a model's features, for its summary and its response curves alike.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "rocwood/summary.hpp"

namespace rocwood {

/// Importance::permutation, which a model of format 1 has only as its two classes' drops.
std::optional<double> permutation_of(const Importance& feature);

/// The places of at most so many, the most important first: by permutation, and then by impurity.
std::vector<std::size_t> most_important(std::span<const Importance> features, std::size_t most);

/// Those of them that stand out from noise.
std::vector<std::size_t> relied_on(std::span<const Importance> features, std::size_t most);

}  // namespace rocwood
