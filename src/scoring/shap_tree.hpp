// One tree's path-dependent SHAP values, for a tile of rows at a time.
//
// Let each feature be known with the chance t. A row then takes a split's first branch with some
// chance r(t): by its own value if the feature is known, and else by the branch's share w of the
// split's cover. A feature's Shapley value is the integral, over t from 0 to 1, of how fast the
// expected output grows with that one feature's chance (Owen 1972). That is a polynomial, so a
// short Gauss-Legendre sum gives it, as in Quadrature-TreeSHAP (Wettenstein, Mitchell and Yu 2026).
//
// Take z as the product of the shares of the branches above that tested the same feature. The row's
// *lean* m is 1 - w if its value takes the first branch, -w if it takes the second, and 0 if it
// would not have taken all those above. With a = t + z (1 - t),
//
//   r = w + m t / a,   and the split adds to its feature   C (V1 - V2) m z / a^2,
//
// where C is the chance of reaching it, and V1 and V2 are the expected outputs of its branches.
// Chances and expected outputs stay bounded, so no depth makes the sums lose precision.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "members/tree.hpp"

namespace rocwood {

/// The rows of a tile, which has a bit for each in a word.
inline constexpr std::size_t kShapRows = 32;

/// Some of the points of a quadrature, which one pass through a tree takes together.
struct ShapPoints {
  static constexpr std::size_t kMost = 16;

  std::size_t count = 0;
  std::array<double, kMost> places = {};  ///< Those past `count` are in (0, 1) too.
  std::array<double, kMost> weights = {};
};

/// Its first branch is a leaf only if both are.
struct ShapSplit {
  double share;   ///< w
  double reach;   ///< z
  double first;   ///< The output of that branch, if it is a leaf.
  double second;  ///< The same.
  std::uint32_t feature;
};

/// A walk through the splits, depth first. Each level has room for C, V and m.
struct ShapStep {
  enum Kind : std::uint32_t {
    kDown,    ///< Sets C of the first branch, on the next level.
    kAcross,  ///< Replaces that by C of the second.
    kUp,      ///< Adds the contribution, and sets V. V1 is on its own level, and V2 on the next.
    kUpLeaf,  ///< The same if the second branch is a leaf.
    kLeaves,  ///< All steps of a split between two leaves.
  };
  Kind kind;
  std::uint32_t split;
  std::uint32_t level;
  std::uint32_t result;  ///< The level that gets its V.
};

/// Where a level keeps each thing. C and V lie point after point, with a value for each row.
struct ShapLevel {
  static constexpr std::size_t kLeans = 0;
  static constexpr std::size_t kSlopes = kLeans + kShapRows;             ///< t / a
  static constexpr std::size_t kWeights = kSlopes + ShapPoints::kMost;   ///< The point's, z / a^2
  static constexpr std::size_t kChances = kWeights + ShapPoints::kMost;  ///< C

  static constexpr std::size_t outputs(std::size_t points) { return kChances + points * kShapRows; }
  static constexpr std::size_t size(std::size_t points) {
    return outputs(points) + points * kShapRows;
  }
};

struct ShapPass {
  std::span<const ShapStep> steps;
  const ShapSplit* splits;
  /// For each split and branch, a bit for each row whose lean is toward it.
  const std::uint32_t* turns;
  const ShapPoints* points;
  double* levels;  ///< With every C of the first at 1.
  std::size_t rows;
};

struct ShapKernel {
  std::string_view name;

  /// Adds to the sums, which lie feature after feature with kShapRows for each. It may do more
  /// rows.
  void (*add)(const ShapPass& pass, double* sums);
};

/// All that this processor can run, fastest first and the portable one last. They agree to the bit.
const std::vector<const ShapKernel*>& available_shap_kernels();

/// The fastest, or the one that the environment variable ROCWOOD_KERNELS names.
const ShapKernel& default_shap_kernel();

/// What a leaf's stored value stands for.
struct LeafScale {
  double zero = 0;
  double unit = 1;

  [[nodiscard]] double of(const Node& leaf) const { return (leaf.value - zero) * unit; }
};

/// One thread's working memory, which holds one tree after another.
class ShapTree {
 public:
  explicit ShapTree(std::size_t features, const ShapKernel& kernel = default_shap_kernel())
      : kernel_(kernel), last_turn_(features) {}

  /// `left_shares` are by node. The tree must outlive its use.
  void load(const Tree& tree, std::span<const double> left_shares, LeafScale scale);

  /// Adds the values of a tile's first `rows` rows to the sums, which lie as for a kernel. Feature
  /// j has kShapRows codes from codes[j * stride] on, as its coder gave them.
  void add(const std::uint32_t* codes, std::size_t stride, std::size_t rows, double* sums);

 private:
  /// A *turn* is a branch of a split, numbered from 1, and 0 is none.
  struct Question {
    const Node* node;
    std::uint32_t earlier_turn;  // the last above it on its feature
    bool right_first;
  };
  struct Open {
    ShapStep last;
    bool in_second = false;
  };

  /// Goes down from a split until it finds one between two leaves.
  void descend(const Node* node, std::uint32_t result, std::span<const double> left_shares,
               LeafScale scale);

  const ShapKernel& kernel_;
  const Tree* tree_ = nullptr;
  std::vector<Question> questions_;
  std::vector<ShapSplit> splits_;
  std::vector<ShapStep> steps_;
  std::vector<ShapPoints> passes_;
  std::vector<std::uint32_t> turns_;
  Buffer<double> levels_;

  // While it loads:
  std::vector<Open> open_;
  std::vector<std::uint32_t> last_turn_;  // by feature; all 0 between trees
  std::size_t features_above_ = 0;
  std::size_t most_features_ = 0;
  std::size_t deepest_ = 0;
};

}  // namespace rocwood
