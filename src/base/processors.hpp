#pragma once

#include <cstddef>

namespace rocwood {

/// The processors that this process may use, within its affinity mask and container quota.
std::size_t usable_processors();

}  // namespace rocwood
