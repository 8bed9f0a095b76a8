// One row of numbers, scored from its values as they are.
//
// score_rows() first codes every input. For one row of a wide table that takes longer than the
// walk itself, which reads few of them.
#pragma once

#include <cstddef>
#include <optional>

#include "members/forest.hpp"

namespace rocwood {

/// For a forest with no categories and more inputs than trees. Any other gets an empty list.
EdgeList list_edges(const Forest& forest);

/// What score_rows() gives for the row whose value of feature j is values[j * stride]. None if the
/// forest has no list of edges, or the row lacks a value that training never lacked.
template <class T>
std::optional<double> score_row(const Forest& forest, const T* values, std::ptrdiff_t stride);

}  // namespace rocwood
