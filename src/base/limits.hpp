// The largest inputs that rocwood accepts. docs/reference/limits.md explains them.
#pragma once

#include <cstdint>

namespace rocwood::limits {

inline constexpr std::uint64_t kRows = 1'000'000'000;
/// Enough for the 2^20 columns into which text is usually hashed.
inline constexpr std::uint64_t kColumns = 1'100'000;
inline constexpr std::uint64_t kNonzeros = 2'000'000'000;  ///< Stored in one sparse table.
inline constexpr std::uint64_t kLevels = 10'000'000;
inline constexpr std::uint64_t kTrees = 1'000'000;
inline constexpr std::uint64_t kBoosters = 1'000;
inline constexpr std::uint64_t kSegments = 1'000;
/// Keeps the sum of all amounts finite.
inline constexpr double kAmount = 1e100;
inline constexpr std::uint64_t kFewestPeriods = 3;
inline constexpr std::uint64_t kPeriods = 100;
inline constexpr std::uint64_t kReasons = 1'000;

inline constexpr std::uint64_t kBoosterBins = 256;
inline constexpr std::uint64_t kListedValues = 100;  ///< Of one option of a study.
inline constexpr int kThreads = 4096;
inline constexpr std::uint64_t kLineBytes = 64 << 20;

/// Past kGzipFreeBytes, a gzip file may unpack to at most kGzipRatio times its size.
inline constexpr std::uint64_t kGzipFreeBytes = 256 << 20;
inline constexpr std::uint64_t kGzipRatio = 500;

}  // namespace rocwood::limits
