#pragma once

#include <string_view>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// The library's version, as "major.minor.patch".
std::string_view version();

}  // namespace rocwood
