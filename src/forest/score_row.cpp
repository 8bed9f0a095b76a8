#include "forest/score_row.hpp"

#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "stats/tally.hpp"

namespace rocwood {
namespace {

/// The loads of one step wait for each other, so this many trees step in turn.
constexpr std::size_t kTreesAtOnce = 64;

}  // namespace

struct TreeCursor {
  const Node* root;
  const Node* node;
};

template <class T>
std::optional<double> score_row(const Forest& forest, const T* values, std::ptrdiff_t stride) {
  const auto value_of = [&](const ForestInput& input) { return values[input.feature * stride]; };
  if (forest.inputs.empty() || !forest.boosters.empty()) return {};
  // Most rows lack nothing, which the row alone shows sooner than the inputs do.
  std::uint32_t missing = 0;
  for (std::ptrdiff_t j = 0, last = forest.inputs.back().feature; j <= last; ++j) {
    missing += std::isnan(values[j * stride]) ? 1 : 0;
  }
  for (std::size_t i = 0; missing > 0 && i < forest.inputs.size(); ++i) {
    if (std::isnan(value_of(forest.inputs[i])) && !forest.inputs[i].had_missing) return {};
  }

  std::uint64_t sum = 0;
  std::array<TreeCursor, kTreesAtOnce> cursors;
  std::size_t moving = 0;
  // Takes the vote at a leaf, and else keeps the cursor. Neither takes a branch.
  const auto settle = [&](TreeCursor cursor) {
    const auto arrived = static_cast<std::uint32_t>(cursor.node->is_leaf());
    sum += std::uint64_t{arrived} * cursor.node->operand();
    cursors[moving] = cursor;
    moving += 1 - arrived;
  };
  for (auto next = forest.trees.begin(); moving > 0 || next != forest.trees.end();) {
    for (; moving < kTreesAtOnce && next != forest.trees.end(); ++next) {
      if (next->hardest_test != Test::kAbove) return {};
      settle({next->nodes.data(), next->nodes.data()});
    }
    for (const auto [root, node] : std::span(cursors).first(std::exchange(moving, 0))) {
      const ForestInput& input = forest.inputs[node->feature()];
      const double value = value_of(input);
      const bool right = std::isnan(value) ? node->sends_missing_right()
                                           : value > input.numbers.edges()[node->operand()];
      settle({root, root + node->left + static_cast<int>(right)});
    }
  }
  return mean_vote(sum, forest.trees.size());
}

template std::optional<double> score_row(const Forest&, const float*, std::ptrdiff_t);
template std::optional<double> score_row(const Forest&, const double*, std::ptrdiff_t);

}  // namespace rocwood
