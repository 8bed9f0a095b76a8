// Makes a tree keep the features' monotone constraints.
//
// A grower only refuses a cut whose two sides lie the wrong way round. Later splits can still carry
// a leaf of the lower side above one of the higher, which this mends once the tree is grown.
#pragma once

#include <span>

#include "data/coded_table.hpp"
#include "members/tree.hpp"

namespace rocwood {

/// Afterwards no leaf on the lower side of a constrained split is above one on its higher side. The
/// values are the nearest such ones by least squares, with these weights by node, which are above
/// 0.
void make_monotone(Tree& tree, std::span<const CodedFeature> features,
                   std::span<const double> weights);

}  // namespace rocwood
