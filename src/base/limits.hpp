// The largest inputs that rocwood accepts. docs/limits.md explains them.
#pragma once

#include <cstdint>

namespace rocwood::limits {

inline constexpr std::uint64_t kRows = 1'000'000'000;
inline constexpr std::uint64_t kColumns = 1'000'000;
inline constexpr std::uint64_t kLevels = 10'000'000;
inline constexpr std::uint64_t kTrees = 1'000'000;

}  // namespace rocwood::limits
