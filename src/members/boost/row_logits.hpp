// The logits that a booster gives its rows so far.
//
// A new tree's steps reach them without any list of rows. Each row has a byte, its *exit*, that
// names the node it has come to, and each split is put to all rows, dozens in one instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "members/bag.hpp"
#include "members/boost/boost_kernels.hpp"
#include "members/tree.hpp"

namespace rocwood {

/// Rows are worked on in runs of this many, whose exits, logits and derivatives stay in cache.
inline constexpr std::size_t kRowsInRun = 8192;

class RowLogits {
 public:
  /// Every row begins at `start`, but only those that are followed take the trees' steps.
  RowLogits(const CodedTable& table, std::int64_t start, const BoostKernels& kernels);
  void follow(std::span<const Draw> draws);

  /// Also sets each leaf's cover to the number of followed rows that reach it.
  void take_steps(Tree& tree, Job& job);

  /// By row, up to a multiple of kWidestVector.
  [[nodiscard]] const std::int32_t* data() const { return logits_.data(); }

 private:
  struct Route;

  void take_steps(const Route& route, std::size_t first, std::span<std::uint32_t> moved);

  const CodedTable& table_;
  const BoostKernels& kernels_;
  std::vector<std::int32_t> logits_;
  std::vector<std::uint8_t> first_exits_;
  std::uint32_t followed_ = 0;
  std::size_t trees_ = 0;
};

}  // namespace rocwood
