// Chooses the tops of packed trees (packed_tree.hpp), and the bitmaps that they read.
#pragma once

#include <span>

#include "scoring/packed_tree.hpp"

namespace rocwood {

/// Sets the top of each packed tree, whose nodes are those of the plain one at its place.
SharedTests plan_tops(std::span<const Tree* const> plain, std::span<PackedTree> packed, Job& job);

}  // namespace rocwood
