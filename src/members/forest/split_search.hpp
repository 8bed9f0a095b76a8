// The search for one node's split: draw features, rate their cuts, keep the best.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "data/coded_table.hpp"
#include "members/forest/cuts.hpp"
#include "members/forest/histogram.hpp"
#include "members/forest/kernels.hpp"
#include "members/forest/node_codes.hpp"
#include "members/split.hpp"

namespace rocwood {

struct SplitOptions {
  std::size_t max_features = 1;
  Criterion criterion = Criterion::kGini;
  Splitter splitter = Splitter::kBest;
  const Kernels* kernels = &default_kernels();
};

/// A node that is yet to be split.
struct OpenNode {
  std::span<Draw> draws;
  ClassWeights weights;
  std::uint32_t constants = 0;  ///< How many features its ancestors found unable to split it.
  std::uint32_t copies = 0;     ///< How often they copied their rows (node_codes.hpp).
};

/// One thread's search. Nodes must come depth first, as they share one order of the features.
class SplitSearch {
 public:
  SplitSearch(const CodedTable& table, const SplitOptions& options);

  void start_tree(std::span<const Draw> draws, Random random, std::int32_t lightest_side);

  /// The best split among max_features random features; of equals, the one drawn first. More are
  /// drawn until one convinces. The split is valid until the next call.
  std::optional<Split> find(OpenNode& node);

  /// Divides the last node's draws by its split, as rocwood::partition() does.
  std::size_t partition(const Split& split, std::span<const Draw> draws, Draw* to);

 private:
  /// A feature's offer for the node.
  struct Offer {
    float gain = kNoGain;
    float merit = -HUGE_VALF;  // the gain, less what many levels would gain by chance
    bool convincing = false;
    std::size_t place = 0;  // of a random cut
    std::optional<std::uint32_t> edge = {};
    std::optional<Split> split = {};  // of a binary feature, which lists no cuts
  };

  void draw_features(std::size_t count);
  [[nodiscard]] bool is_plainly_constant(std::uint32_t feature, std::span<const Draw> draws) const;
  void try_features(std::size_t first, OpenNode& node);
  [[nodiscard]] bool is_outdone(ClassWeights entries) const;
  void try_sparse_features(std::size_t first, OpenNode& node);
  void try_feature(std::size_t place, ClassArrays histogram, OpenNode& node);
  void try_binary(std::size_t place, ClassWeights right, OpenNode& node);
  Offer random_offer(const CodedFeature& feature, const Cuts& cuts);
  Split winning_split(ClassWeights node);

  const CodedTable& table_;
  SplitOptions options_;
  std::vector<std::uint32_t> usable_;
  std::vector<std::uint8_t> is_binary_;  // by feature, for those that try_binary() serves
  NodeCodes node_codes_;
  std::optional<SparseNodes> sparse_;  // in its place, for a sparse table

  // order_ holds the constant features, then those drawn for this node, then the rest.
  std::vector<std::uint32_t> order_;
  std::size_t next_undrawn_ = 0;
  std::size_t undrawn_constants_ = 0;
  Random random_ = Random(0);
  CutRule rule_;
  float perfect_ = 0;
  ByteView codes_;

  Histograms histograms_;
  CutLister lister_;
  Cuts cuts_[2];
  std::size_t winner_ = 0;  // in cuts_; the other is for the next feature
  Offer best_;
  std::vector<std::uint8_t> is_right_;
};

}  // namespace rocwood
