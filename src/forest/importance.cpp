#include "forest/importance.hpp"

#include <memory>
#include <utility>

#include "forest/block.hpp"

namespace rocwood {
namespace {

/// A row's mean change of vote gets this much more precision than a vote.
constexpr std::int64_t kExtraPrecision = 1 << 10;

/// Only the features on a row's path can change its vote, and only from the first node at which
/// the donor's value turns the other way. So the cost follows the depth, not the table's width.
class Permuter {
 public:
  explicit Permuter(const CodedTable& table)
      : table_(table), changes_(table.features().size()), last_turned_(table.features().size()) {}

  /// `voters` is how many trees vote on the row.
  void add(const Tree& tree, std::uint32_t row, std::uint32_t donor, std::uint8_t label,
           std::uint32_t voters) {
    ++visit_;
    turns_.clear();
    const Node* node = tree.nodes.data();
    while (!node->is_leaf()) {
      const std::uint32_t own = child(tree, *node, row);
      const std::uint32_t donors = child(tree, *node, donor);
      if (own != donors && std::exchange(last_turned_[node->feature()], visit_) != visit_) {
        turns_.push_back({node->feature(), donors});
      }
      node = &tree.nodes[own];
    }
    for (const Turn& turn : turns_) {
      const Node* other = &tree.nodes[turn.node];
      while (!other->is_leaf()) {
        other = &tree.nodes[child(tree, *other, other->feature() == turn.feature ? donor : row)];
      }
      const std::int64_t change = std::int64_t{other->operand()} - node->operand();
      changes_[turn.feature][label] += change * kExtraPrecision / voters;
    }
  }

  /// By feature and label, the sum over rows of the change in their scores.
  [[nodiscard]] const std::vector<std::array<std::int64_t, 2>>& changes() const { return changes_; }

  Sampler::Scratch scratch;

 private:
  struct Turn {
    std::uint32_t feature;
    std::uint32_t node;
  };

  [[nodiscard]] std::uint32_t child(const Tree& tree, const Node& node, std::uint32_t row) const {
    const CodedFeature& feature = table_.features()[node.feature()];
    std::uint32_t code = table_.code(row, node.feature());
    if (code == feature.values) {
      code = missing_slots<std::uint32_t>(feature.values, feature.categorical)[node.slot % 2];
    }
    return node.left + (goes_right(node, tree.sets.data(), code) ? 1 : 0);
  }

  const CodedTable& table_;
  std::vector<std::array<std::int64_t, 2>> changes_;
  std::vector<std::uint64_t> last_turned_;
  std::uint64_t visit_ = 0;
  std::vector<Turn> turns_;
};

}  // namespace

std::vector<std::array<double, 2>> strength_drops(const CodedTable& table, const Sampler& sampler,
                                                  const GrowthPlan& plan, const GrownTrees& grown,
                                                  Job& job) {
  const std::span<const std::uint8_t> labels = sampler.rows().labels;
  const std::span<const std::uint32_t> voters = grown.tally.counts();
  const std::vector<std::uint64_t> scored = rows_to_score(sampler.rows(), plan.scored);
  std::vector<std::unique_ptr<Permuter>> permuters(job.threads());
  job.begin("measuring importance", grown.trees.size());
  job.parallel_for(grown.trees.size(), [&](std::size_t tree, std::size_t worker) {
    auto& permuter = permuters[worker];
    if (!permuter) permuter = std::make_unique<Permuter>(table);
    std::vector<std::uint64_t> in_bag(scored.size());
    sampler.draw(plan.first_tree + tree, permuter->scratch, in_bag);
    std::vector<std::uint32_t> rows;
    for (std::size_t word = 0; word < scored.size(); ++word) {
      for_each_row(scored[word] & ~in_bag[word], word, [&](auto row) { rows.push_back(row); });
    }
    std::vector<std::uint32_t> donors = rows;
    Random(plan.seed, Purpose::kImportance, plan.first_tree + tree).shuffle(std::span(donors));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i % 4096 == 0) job.check();
      permuter->add(grown.trees[tree], rows[i], donors[i], labels[rows[i]], voters[rows[i]]);
    }
    job.advance();
  });

  std::array<double, 2> class_rows = {};
  for (std::size_t row = 0; row < voters.size(); ++row) {
    if (voters[row] > 0) ++class_rows[labels[row]];
  }
  std::vector<std::array<double, 2>> drops(table.features().size());
  for (std::size_t feature = 0; feature < drops.size(); ++feature) {
    for (const int label : {0, 1}) {
      std::int64_t change = 0;
      for (const auto& permuter : permuters) {
        if (permuter) change += permuter->changes()[feature][label];
      }
      // A margin moves twice as far as a score: with it for positives, against it for negatives.
      drops[feature][label] = 2 * static_cast<double>(label == 1 ? -change : change) /
                              (class_rows[label] * kExtraPrecision * kFullVote);
    }
  }
  return drops;
}

}  // namespace rocwood
