#include "members/boost/row_logits.hpp"

#include <algorithm>
#include <array>

#include "members/part.hpp"

namespace rocwood {
namespace {

/// The exit of a row that is not followed. Those below it name nodes.
constexpr std::uint8_t kNowhere = 255;

/// Logits are brought back within this bound so often that the longest steps cannot overflow them.
constexpr std::int32_t kFarthestLogit = 1 << 30;
constexpr std::size_t kTreesBetweenBounds = (kFarthestLogit - 1) / kSureLogit;

std::int32_t step_in(const Node& leaf) { return static_cast<std::int32_t>(leaf.value - kNoStep); }

}  // namespace

/// The way through a tree: as many splits as there are exits for, and then row by row.
struct RowLogits::Route {
  struct Turn {
    std::uint32_t node;
    ByteSplit split;
    std::vector<std::uint8_t> is_right = {};  ///< By level, of a wide category. The split tests it.
  };

  Route(const CodedTable& table, const Tree& given) : tree(given) {
    for (std::size_t exit = 0; exit < nodes.size(); ++exit) {
      while (!tree.nodes[nodes[exit]].is_leaf() && nodes.size() < kNowhere) add_turn(table, exit);
      const Node& node = tree.nodes[nodes[exit]];
      if (node.is_leaf()) steps[exit] = step_in(node);
    }
  }

  void add_turn(const CodedTable& table, std::size_t exit) {
    const Node& node = tree.nodes[nodes[exit]];
    const CodedFeature& feature = table.features()[node.feature];
    Turn turn = {nodes[exit],
                 {static_cast<std::uint8_t>(exit),
                  static_cast<std::uint8_t>(nodes.size()),
                  false,
                  1,
                  1,
                  {}}};
    if (node.test == Test::kAbove) {
      turn.split.first = node.cut + 1;
      turn.split.last = node.missing_right != 0 ? feature.codes() - 1 : feature.values - 1;
    } else if (node.test == Test::kInBits) {
      turn.split.is_set = true;
      for (std::size_t i = 0; i < std::size_t{4} * node.set_words; ++i) {
        turn.split.bits[i] = static_cast<std::uint8_t>(tree.sets[node.set + i / 4] >> i % 4 * 8);
      }
    } else {
      turn.is_right.resize(feature.codes());
      const std::uint32_t* list = &tree.sets[node.set];
      for (const std::uint32_t level : std::span(list + 1, list[0])) turn.is_right[level] = 1;
    }
    turns.push_back(std::move(turn));
    nodes[exit] = node.left;
    nodes.push_back(node.left + 1);
  }

  const Tree& tree;
  std::vector<Turn> turns;
  std::vector<std::uint32_t> nodes = {0};           ///< By exit, after the last turn.
  std::array<std::int32_t, kByteCodes> steps = {};  ///< By exit, for those that are leaves.
};

RowLogits::RowLogits(const CodedTable& table, std::int64_t start, const BoostKernels& kernels)
    : table_(table),
      kernels_(kernels),
      logits_(pieces(table.rows(), kWidestVector) * kWidestVector,
              static_cast<std::int32_t>(start)),
      first_exits_(table.rows(), kNowhere) {}

void RowLogits::follow(std::span<const Draw> draws) {
  for (const Draw draw : draws) first_exits_[draw.row] = 0;
  followed_ += draws.size();
}

/// For one run of rows. Adds how many each split sent right to `moved`, which is by node.
void RowLogits::take_steps(const Route& route, std::size_t first, std::span<std::uint32_t> moved) {
  const std::size_t count = std::min(kRowsInRun, table_.rows() - first);
  alignas(64) std::array<std::uint8_t, kRowsInRun> exits;
  alignas(64) std::array<std::uint8_t, kRowsInRun> sides;
  std::copy_n(&first_exits_[first], count, exits.begin());
  for (const Route::Turn& turn : route.turns) {
    const std::uint32_t feature = route.tree.nodes[turn.node].feature;
    const std::uint8_t* codes = sides.data();
    if (const SparseCodes* sparse = table_.sparse()) {
      const auto byte_of = [&](std::uint32_t code) {
        return static_cast<std::uint8_t>(turn.is_right.empty() ? code : turn.is_right[code]);
      };
      std::fill_n(sides.begin(), count, byte_of(sparse->usual[feature]));
      for (const auto [row, code] : sparse->entries(feature, first, count)) {
        sides[row - first] = byte_of(code);
      }
    } else if (!turn.is_right.empty()) {
      const std::uint32_t* levels = &table_.features()[feature].wide_codes[first];
      for (std::size_t i = 0; i < count; ++i) sides[i] = turn.is_right[levels[i]];
    } else {
      codes = table_.by_column().feature(feature) + first;
    }
    moved[turn.node] += kernels_.divide_rows(turn.split, codes, count, exits.data());
  }
  std::int32_t* const logits = &logits_[first];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) logits[i] += route.steps[exits[i]];

  const Tree& tree = route.tree;
  if (2 * route.turns.size() + 1 == tree.nodes.size()) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (exits[i] == kNowhere) continue;
    const Node* node = &tree.nodes[route.nodes[exits[i]]];
    if (node->is_leaf()) continue;
    while (!node->is_leaf()) {
      const std::uint32_t code = table_.code(first + i, node->feature);
      const Node* next = &tree.child(*node, code, code == table_.features()[node->feature].values);
      moved[node - tree.nodes.data()] += next - &tree.nodes[node->left];
      node = next;
    }
    logits[i] += step_in(*node);
  }
}

void RowLogits::take_steps(Tree& tree, Job& job) {
  const Route route(table_, tree);
  const std::size_t size = tree.nodes.size();
  std::vector<std::uint32_t> moved(size * job.threads());
  job.parallel_for(pieces(table_.rows(), kRowsInRun), [&](std::size_t run, std::size_t worker) {
    take_steps(route, run * kRowsInRun, std::span(moved).subspan(worker * size, size));
  });

  std::vector<std::uint32_t> covers(size, followed_);
  for (std::size_t index = 0; index < size; ++index) {
    Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      node.cover = covers[index];
      continue;
    }
    std::uint32_t right = 0;
    for (std::size_t place = index; place < moved.size(); place += size) right += moved[place];
    covers[node.left] = covers[index] - right;
    covers[node.left + 1] = right;
  }
  if (++trees_ % kTreesBetweenBounds != 0) return;
  for (std::int32_t& logit : logits_) logit = std::clamp(logit, -kFarthestLogit, kFarthestLogit);
}

}  // namespace rocwood
