// Counts how often each row is drawn.
//
// The counts are hit at random, so they are bytes, of which the cache holds the most. A draw also
// waits a while before it is counted, so that its byte has time to come from memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rocwood {

class RowCounter {
 public:
  /// The counts of so many rows stay near, and no draw need wait.
  static constexpr std::size_t kRowsInCache = 1 << 18;

  /// A count that would pass UINT8_MAX starts again at 1, and its row is added to `carries`.
  RowCounter(std::uint8_t* counts, std::vector<std::uint32_t>& carries)
      : counts_(counts), carries_(carries) {}

  /// Counts a draw at once.
  void count(std::uint32_t row) {
    if (++counts_[row] != 0) [[likely]]
      return;
    counts_[row] = 1;
    carries_.push_back(std::uint32_t{row});
  }

  /// Counts a draw after a while.
  void add(std::uint32_t row) {
    __builtin_prefetch(counts_ + row, 1);
    std::uint32_t& place = waiting_[added_ % kWaiting];
    if (added_++ >= kWaiting) count(place);
    place = row;
  }

  /// Counts the draws that still wait.
  void finish() {
    for (std::size_t i = 0; i < std::min(added_, kWaiting); ++i) count(waiting_[i]);
  }

 private:
  static constexpr std::size_t kWaiting = 64;

  std::uint8_t* counts_;
  std::vector<std::uint32_t>& carries_;
  std::array<std::uint32_t, kWaiting> waiting_ = {};
  std::size_t added_ = 0;
};

}  // namespace rocwood
