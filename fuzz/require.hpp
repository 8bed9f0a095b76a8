// What both fuzzers demand of the library, besides not crashing.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood::fuzz {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not so: %s\n", what);
  std::abort();
}

inline void require_printable(std::string_view message) {
  require(printable(message) == message, "a message is safe for a terminal");
}

/// Runs `attempt`, which may fail only with a `Refusal`.
template <class Refusal = Error, class Attempt>
void allow_refusal(const Attempt& attempt) {
  try {
    attempt();
  } catch (const Refusal& error) {
    require_printable(error.what());
  }
}

}  // namespace rocwood::fuzz
