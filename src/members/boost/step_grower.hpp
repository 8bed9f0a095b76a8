// Grows one of a booster's trees, always splitting the leaf that gains most.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "base/random.hpp"
#include "members/boost/gradient_histogram.hpp"
#include "members/boost/gradient_sample.hpp"
#include "members/boost/sparse_sums.hpp"
#include "members/forest/kernels.hpp"
#include "members/sparse_nodes.hpp"
#include "members/tree.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

struct StepOptions {
  std::size_t max_features = 1;  ///< Per tree.
  std::size_t max_leaves = 2;
  std::uint64_t max_depth = std::numeric_limits<std::uint64_t>::max();
  double learning_rate = 1;
  /// Open leaves keep their histograms, to subtract a child's from, up to so many bytes.
  std::size_t histogram_bytes = 128 << 20;
  Splitter splitter = Splitter::kBest;

  /// The only ones to split on, if there are any. A tree then draws this share of them, if that is
  /// more than `max_features`.
  std::span<const std::uint32_t> features = {};
  double feature_share = 0;
  const BoostKernels* kernels = &default_boost_kernels();
};

/// Those that are not constant.
std::vector<std::uint32_t> varying_features(const CodedTable& table);

struct StepTree {
  struct Gain {
    std::uint32_t feature;
    double gain;
  };
  Tree tree = {};
  std::vector<Gain> gains = {};  ///< Of each split.
  std::uint32_t depth = 0;
};

/// One booster's grower. In a dense table, large nodes use all of the job's threads.
class StepGrower {
 public:
  /// Only categories may be wide.
  StepGrower(const CodedTable& table, const StepOptions& options);

  /// It reorders the sample's draws. The leaves get no covers.
  StepTree grow(const GradientSample& sample, Random& random, Job& job);

 private:
  struct Leaf {
    std::span<Draw> draws;
    Draw* spare;  // as much room, for its children's draws
    Gradients sums;
    std::uint32_t index = 0;
    std::uint32_t depth = 0;
    GradientCut cut = {};
    Buffer<Gradients> histogram = {};  // empty unless kept
  };
  /// Of the tree being grown.
  struct Round {
    const StepRule& rule;
    const Gradients* gradients;
    HistogramPlan plan;
    std::size_t first_choice;  // the column that wins ties
    std::uint64_t seed;        // of random cuts
    Job& job;
  };

  /// How the nodes read a sparse table.
  struct Sparse {
    SparseSums sums;
    SparseNodes nodes;
    std::vector<Gradients> scratch;  // the histogram of a node with few rows; else all 0
    /// The columns that the tree has drawn, each with its turn: the lowest wins a tie.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> drawn = {};
  };

  std::vector<std::uint32_t> draw_features(Random& random);
  void start_sparse(const GradientSample& sample, std::span<const std::uint32_t> features,
                    std::size_t first_choice);
  void search_sparse(const Round& round, Leaf& leaf, Leaf* sibling);
  void find_sparse_cut(const Round& round, Leaf& leaf, const Gradients* histogram);
  void keep_or_release(Leaf& leaf, std::size_t words);
  Buffer<Gradients> take_histogram(std::size_t words);
  [[nodiscard]] bool may_split(const Leaf& leaf, const StepRule& rule) const;
  [[nodiscard]] FeatureSums sums_of(const Round& round, const Leaf& leaf, std::size_t column) const;
  [[nodiscard]] FeatureSums sums_of(const Round& round, const Leaf& leaf, std::uint32_t feature,
                                    const Gradients* up_to) const;
  void search(const Round& round, Leaf& leaf, Leaf* sibling);
  void settle(const Round& round, Leaf& leaf, std::span<const float> merits);
  void set_steps(const StepRule& rule, StepTree& grown);
  void branch(const Round& round, std::size_t place, StepTree& grown);

  const CodedTable& table_;
  StepOptions options_;
  const Kernels& dividing_ = default_kernels();
  std::vector<std::uint32_t> usable_;
  std::vector<Leaf> leaves_;
  std::vector<Buffer<Gradients>> spare_histograms_;
  std::size_t kept_histograms_ = 0;
  std::vector<float> merits_;           // per column, for a leaf and then for its sibling
  std::vector<std::uint8_t> is_right_;  // by level; all 0 between splits
  Buffer<Gradients> gathered_;
  Buffer<std::uint8_t> joint_codes_;
  Buffer<Draw> spare_draws_;
  std::unique_ptr<Sparse> sparse_;  // made for the first tree
};

}  // namespace rocwood
