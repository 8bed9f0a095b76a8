// Random numbers that are the same on every platform, which the standard distributions are not.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace rocwood {

/// What a stream of random numbers is for. Streams with different purposes are independent.
enum class Purpose : std::uint64_t {
  kBag = 1,
  kSplits,
  kBins,
  kImportance,
  kHoldout,
  kGroupRow,
  kResample,
  kTrial,
  kFolds,
  kMemberFolds,
  kStoppingRows,
  kScreening,
  kDerived,
  kThinning,
};

/// SplitMix64 (Steele, Lea and Flood 2014): one word of state, so seeding costs nothing.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}

  /// The stream for one numbered task, such as a tree. It does not depend on any other task.
  Random(std::uint64_t seed, Purpose purpose, std::uint64_t task = 0)
      : state_(mix(mix(mix(seed) + static_cast<std::uint64_t>(purpose)) + task)) {}

  std::uint64_t next() { return mix(state_ += kGoldenGap); }

  /// Uniform on [0, bound). Its bias, below bound / 2^64, is too small to observe.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  /// Moves a uniform random choice of `count` items to the front, in random order.
  template <class T>
  void choose(std::span<T> items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) std::swap(items[i], items[i + below(items.size() - i)]);
  }

  template <class T>
  void shuffle(std::span<T> items) {
    choose(items, items.size());
  }

  /// Scrambles the bits of a word, and so serves as a hash too.
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

 private:
  static constexpr std::uint64_t kGoldenGap = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace rocwood
