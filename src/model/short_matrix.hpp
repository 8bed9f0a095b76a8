// Scores a few rows of a wide matrix, of whose cells the trees read few, without coding them.
#pragma once

#include <optional>
#include <vector>

#include "model/state.hpp"

namespace rocwood {

/// As Model::score(). None, and no surprises, for a table or a model that this does not suit.
std::optional<std::vector<double>> score_short_matrix(const ModelState& model, const Table& table,
                                                      Job& job, Surprises* surprises);

}  // namespace rocwood
