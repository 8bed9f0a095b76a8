#include "scoring/shap_tree.hpp"

#include <algorithm>
#include <boost/math/special_functions/legendre.hpp>
#include <cmath>
#include <map>
#include <mutex>

#include "data/bins.hpp"

namespace rocwood {
namespace {

/// A very deep tree takes fewer points in each pass, so that its levels hold about so many values.
constexpr std::size_t kMostLevelValues = 1 << 21;

struct QuadraturePoint {
  double place;
  double weight;
};

/// Gauss-Legendre's on [0, 1]. The longer type keeps the last bits of libm out of them.
const std::vector<QuadraturePoint>& quadrature(std::size_t count) {
  static std::mutex mutex;
  static std::map<std::size_t, std::vector<QuadraturePoint>> known;
  const std::lock_guard lock(mutex);
  std::vector<QuadraturePoint>& points = known[count];
  if (!points.empty()) return points;
  const auto degree = static_cast<int>(count);
  for (const long double zero : boost::math::legendre_p_zeros<long double>(degree)) {
    const long double slope = boost::math::legendre_p_prime(degree, zero);
    const auto weight = static_cast<double>(1 / ((1 - zero * zero) * slope * slope));
    points.push_back({static_cast<double>((1 + zero) / 2), weight});
    if (zero != 0) points.push_back({static_cast<double>((1 - zero) / 2), weight});
  }
  return points;
}

/// With d features on a path, d / 2 points are exact. The polynomials are products of d lines that
/// stay within [0, 1], on which n points err by about exp(-4 n^2 / d), so past 30 features fewer
/// do.
std::size_t points_for(std::size_t features) {
  const auto enough = static_cast<std::size_t>(2.75 * std::sqrt(static_cast<double>(features))) + 1;
  return std::min((features + 1) / 2, enough);
}

constexpr auto kBitOfRow = [] {
  std::array<std::uint32_t, kShapRows> bits = {};
  for (std::size_t row = 0; row < kShapRows; ++row) bits[row] = 1U << row;
  return bits;
}();

/// A bit for each row of a tile that goes right.
std::uint32_t rows_going_right(const Tree& tree, const Node& split, const std::uint32_t* codes) {
  std::uint32_t right = 0;
  if (split.test == Test::kAbove) {
    // A missing cell's code is the highest, and as a signed number it is below all cuts.
    const std::uint32_t flip = std::uint32_t{split.missing_right} << 31;
    const auto cut = static_cast<std::int32_t>(split.cut ^ flip);
    for (std::size_t row = 0; row < kShapRows; ++row) {
      const bool above = static_cast<std::int32_t>(codes[row] ^ flip) > cut;
      right |= kBitOfRow[row] & -static_cast<std::uint32_t>(above);
    }
    return right;
  }
  for (std::size_t row = 0; row < kShapRows; ++row) {
    const bool listed =
        codes[row] < kUnseenCode && is_in_set(split.test, &tree.sets[split.set], codes[row]);
    right |= static_cast<std::uint32_t>(listed) << row;
  }
  return right;
}

}  // namespace

void ShapTree::descend(const Node* node, std::uint32_t result, std::span<const double> left_shares,
                       LeafScale scale) {
  while (true) {
    const Node* children = &tree_->nodes[node->left];
    const bool right_first = children[0].is_leaf() && !children[1].is_leaf();
    const Node& first = children[right_first ? 1 : 0];
    const Node& second = children[right_first ? 0 : 1];
    const double left_share = left_shares[node - tree_->nodes.data()];

    const std::uint32_t earlier = last_turn_[node->feature];
    double reach = 1;
    if (earlier != 0) {
      const ShapSplit& above = splits_[(earlier - 1) / 2];
      reach = above.reach * (earlier % 2 == 1 ? above.share : 1 - above.share);
    }
    const auto split = static_cast<std::uint32_t>(splits_.size());
    const auto level = static_cast<std::uint32_t>(open_.size());
    questions_.push_back({node, earlier, right_first});
    splits_.push_back({right_first ? 1 - left_share : left_share, reach, scale.of(first),
                       scale.of(second), node->feature});

    const std::size_t features = features_above_ + (earlier == 0 ? 1 : 0);
    if (first.is_leaf()) {
      steps_.push_back({ShapStep::kLeaves, split, level, result});
      most_features_ = std::max(most_features_, features);
      deepest_ = std::max(deepest_, open_.size());
      return;
    }
    steps_.push_back({ShapStep::kDown, split, level, result});
    open_.push_back({{second.is_leaf() ? ShapStep::kUpLeaf : ShapStep::kUp, split, level, result}});
    features_above_ = features;
    last_turn_[node->feature] = 2 * split + 1;
    node = &first;
    result = level;
  }
}

void ShapTree::load(const Tree& tree, std::span<const double> left_shares, LeafScale scale) {
  tree_ = &tree;
  questions_.clear();
  splits_.clear();
  steps_.clear();
  passes_.clear();
  if (tree.nodes[0].is_leaf()) return;

  most_features_ = deepest_ = 0;
  descend(tree.nodes.data(), 0, left_shares, scale);
  while (!open_.empty()) {
    const ShapStep last = open_.back().last;
    const Question question = questions_[last.split];
    std::uint32_t& turn = last_turn_[question.node->feature];
    if (last.kind == ShapStep::kUp && !open_.back().in_second) {
      open_.back().in_second = true;
      steps_.push_back({ShapStep::kAcross, last.split, last.level, last.result});
      turn = 2 * last.split + 2;
      descend(&tree.nodes[question.node->left + 1], last.level + 1, left_shares, scale);
    } else {
      open_.pop_back();
      steps_.push_back(last);
      turn = question.earlier_turn;
      features_above_ -= turn == 0 ? 1 : 0;
    }
  }

  const std::vector<QuadraturePoint>& points = quadrature(points_for(most_features_));
  const std::size_t levels = deepest_ + 1;
  const std::size_t most =
      std::clamp<std::size_t>(kMostLevelValues / (2 * kShapRows * levels), 1, ShapPoints::kMost);
  passes_.resize(pieces(points.size(), most));
  for (ShapPoints& pass : passes_) pass.places.fill(0.5);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ShapPoints& pass = passes_[i % passes_.size()];
    pass.places[pass.count] = points[i].place;
    pass.weights[pass.count++] = points[i].weight;
  }
  levels_.make_room(levels * ShapLevel::size(passes_[0].count));
  turns_.resize(1 + 2 * splits_.size());
}

void ShapTree::add(const std::uint32_t* codes, std::size_t stride, std::size_t rows, double* sums) {
  if (splits_.empty()) return;
  std::uint32_t* turn = turns_.data();
  *turn++ = ~0U;
  for (const Question& question : questions_) {
    const Node& split = *question.node;
    const std::uint32_t leaning = turns_[question.earlier_turn];
    const std::uint32_t right = rows_going_right(*tree_, split, codes + split.feature * stride);
    const std::uint32_t first = question.right_first ? right : ~right;
    *turn++ = leaning & first;
    *turn++ = leaning & ~first;
  }
  for (const ShapPoints& points : passes_) {
    std::fill_n(levels_.data() + ShapLevel::kChances, points.count * kShapRows, 1.0);
    kernel_.add({steps_, splits_.data(), turns_.data() + 1, &points, levels_.data(), rows}, sums);
  }
}

}  // namespace rocwood
