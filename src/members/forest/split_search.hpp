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
#include "members/forest/binary_sums.hpp"
#include "members/forest/cuts.hpp"
#include "members/forest/feature_order.hpp"
#include "members/forest/histogram.hpp"
#include "members/forest/kernels.hpp"
#include "members/forest/light_search.hpp"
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
  std::uint32_t level = 0;      ///< How often its path went left.
};

/// One thread's search. Nodes must come depth first, and left before right.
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
  /// A *plain* feature's best Gini gain is all that counts: it is a narrow number without missing
  /// values or a constraint, in a dense table. A binary one is plain and has a single cut.
  enum class Kind : std::uint8_t { kOther, kPlain, kBinary };

  /// Where an offer's cut is: in cuts_, in the light node, or in the offer itself.
  enum class Source : std::uint8_t { kCuts, kLight, kBinary };

  /// A feature's offer for the node.
  struct Offer {
    float gain = kNoGain;
    float merit = -HUGE_VALF;  // the gain, less what many levels would gain by chance
    bool convincing = false;
    Source source = Source::kCuts;
    std::size_t place = 0;  // of a random cut in cuts_, and otherwise of the feature in order_
    std::optional<std::uint32_t> edge = {};
    ClassWeights left = {};
  };

  [[nodiscard]] bool is_summed(std::uint32_t feature) const {
    return has_ones_ && kinds_[feature] == Kind::kBinary;
  }
  [[nodiscard]] ClassWeights zeros_of(std::uint32_t feature) const {
    return rule_.node - binary_->ones(feature);
  }
  /// Draws features and tries them, until the search may end or one is not plain, which it says.
  bool try_plain_run(float enough);
  [[nodiscard]] bool is_plainly_constant(std::uint32_t feature, std::span<const Draw> draws) const;
  void try_features(std::size_t first, std::span<const Draw> draws);
  [[nodiscard]] bool is_outdone(ClassWeights entries) const;
  void try_sparse_features(std::size_t first);
  void try_feature(std::size_t place, ClassArrays histogram);
  void try_binary(std::size_t place, ClassWeights left);
  void try_bins(std::size_t place, ClassArrays histogram);
  Offer random_offer(const CodedFeature& feature, const Cuts& cuts);
  std::optional<Split> winning_split();

  const CodedTable& table_;
  SplitOptions options_;
  std::vector<std::uint32_t> usable_;
  std::vector<Kind> kinds_;
  bool any_plain_ = false;
  NodeCodes node_codes_;
  std::optional<SparseNodes> sparse_;  // in its place, for a sparse table

  FeatureOrder order_;
  Random random_ = Random(0);
  CutRule rule_;
  float perfect_ = 0;
  ByteView codes_;

  std::optional<BinarySums> binary_;
  bool has_ones_ = false;  // whether binary_ has the node's
  LightSearch light_;
  Histograms histograms_;
  CutLister lister_;
  Cuts cuts_[2];
  std::size_t winner_ = 0;  // in cuts_; the other is for the next feature
  Offer best_;
  std::vector<std::uint8_t> is_right_;
};

}  // namespace rocwood
