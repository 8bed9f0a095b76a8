// What the options of forests and of boosters have in common.
#pragma once

#include <cstddef>

#include "rocwood/options.hpp"

namespace rocwood {

/// At least one. Throws DataError if the table has fewer than a count asks for.
std::size_t features_to_draw(const MaxFeatures& asked, std::size_t features);

}  // namespace rocwood
