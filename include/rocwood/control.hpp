// How a long call runs. Nothing here changes its result.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

struct Progress {
  std::string_view stage;  ///< What is being done, such as "growing trees".
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 when unknown.
};

/// Both callbacks run on the calling thread only, about twenty times a second.
/// No thread outlives a call.
struct Control {
  int threads = 0;  ///< 0 uses every processor that the process may use.
  std::function<void(const Progress&)> on_progress = {};
  std::function<bool()> should_stop = {};  ///< Returning true makes the call throw Interrupted.
};

}  // namespace rocwood
