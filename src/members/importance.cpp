#include "members/importance.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "members/coded_walk.hpp"

namespace rocwood {
namespace {

/// A row's mean change of vote gets this much more precision than a vote.
constexpr std::int64_t kExtraPrecision = 1 << 10;

/// Only the features on a row's path can change its vote, and only from the first node at which
/// the donor's value turns the other way. So the cost follows the depth, not the table's width.
class Permuter {
 public:
  explicit Permuter(const CodedTable& table)
      : table_(table),
        changes_(table.features().size()),
        last_turned_(table.features().size()),
        step_changes_(table.features().size()) {}

  /// `voters` is how many members vote on the row.
  void add(const Tree& tree, std::uint32_t row, std::uint32_t donor, std::uint8_t label,
           std::uint32_t voters) {
    walk(tree, row, donor, [&](std::uint32_t feature, std::int64_t change) {
      changes_[feature][label] += change * kExtraPrecision / voters;
    });
  }

  void add(const Booster& booster, std::uint32_t row, std::uint32_t donor, std::uint8_t label,
           std::uint32_t voters) {
    std::uint64_t leaves = 0;
    stepped_.clear();
    for (const Tree& tree : booster.trees) {
      leaves += walk(tree, row, donor, [&](std::uint32_t feature, std::int64_t change) {
        if (step_changes_[feature] == 0) stepped_.push_back(feature);
        step_changes_[feature] += change;
      });
    }
    const std::int64_t vote = team_vote(booster.logit(leaves), 1);
    for (const std::uint32_t feature : stepped_) {
      const std::int64_t other =
          team_vote(booster.logit(leaves + std::exchange(step_changes_[feature], 0)), 1);
      changes_[feature][label] += (other - vote) * kExtraPrecision / voters;
    }
  }

  [[nodiscard]] const std::vector<std::array<std::int64_t, 2>>& changes() const { return changes_; }

  Sampler::Scratch scratch;

 private:
  struct Turn {
    std::uint32_t feature;
    std::uint32_t node;
  };

  /// Returns what the row's leaf holds. Calls visit(feature, change in that) for each feature
  /// whose donated value leads to another leaf.
  template <class Visit>
  std::uint32_t walk(const Tree& tree, std::uint32_t row, std::uint32_t donor, const Visit& visit) {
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
      visit(turn.feature, std::int64_t{other->operand()} - node->operand());
    }
    return node->operand();
  }

  [[nodiscard]] std::uint32_t child(const Tree& tree, const Node& node, std::uint32_t row) const {
    return child_of_coded_row(table_, tree, node, row);
  }

  const CodedTable& table_;
  std::vector<std::array<std::int64_t, 2>> changes_;
  std::vector<std::uint64_t> last_turned_;
  std::uint64_t visit_ = 0;
  std::vector<Turn> turns_;
  std::vector<std::int64_t> step_changes_;  // by feature; all 0 between rows
  std::vector<std::uint32_t> stepped_;
};

/// What trees and boosters have in common here.
template <class Member>
struct PermutedMembers {
  std::span<const Member> members;
  std::uint64_t first_number;
  std::uint64_t seed;
  std::vector<std::uint64_t> scored;
  std::span<const std::uint32_t> voters;
};

/// find_bag(place, scratch, bits) gives a member's in-bag rows.
template <class Member, class FindBag>
ScoreChanges permute_members(const CodedTable& table, std::span<const std::uint8_t> labels,
                             const PermutedMembers<Member>& all, const FindBag& find_bag,
                             Job& job) {
  const std::span<const std::uint32_t> voters = all.voters;
  std::vector<std::unique_ptr<Permuter>> permuters(job.threads());
  job.begin("measuring importance", all.members.size());
  job.parallel_for(all.members.size(), [&](std::size_t place, std::size_t worker) {
    auto& permuter = permuters[worker];
    if (!permuter) permuter = std::make_unique<Permuter>(table);
    std::vector<std::uint64_t> in_bag(all.scored.size());
    find_bag(place, permuter->scratch, in_bag);
    std::vector<std::uint32_t> rows;
    for (std::size_t word = 0; word < in_bag.size(); ++word) {
      for_each_row(all.scored[word] & ~in_bag[word], word, [&](auto row) { rows.push_back(row); });
    }
    std::vector<std::uint32_t> donors = rows;
    Random(all.seed, Purpose::kImportance, all.first_number + place).shuffle(std::span(donors));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i % 256 == 0) job.check();
      permuter->add(all.members[place], rows[i], donors[i], labels[rows[i]], voters[rows[i]]);
    }
    job.advance();
  });

  ScoreChanges changes;
  for (const auto& permuter : permuters) {
    if (permuter) changes += {permuter->changes()};
  }
  return changes;
}

}  // namespace

ScoreChanges& ScoreChanges::operator+=(const ScoreChanges& other) {
  by_feature.resize(other.by_feature.size());
  for (std::size_t feature = 0; feature < by_feature.size(); ++feature) {
    for (const int label : {0, 1}) by_feature[feature][label] += other.by_feature[feature][label];
  }
  return *this;
}

ScoreChanges permute_trees(const CodedTable& table, const Sampler& sampler, const GrowthPlan& plan,
                           std::span<const Tree> trees, std::span<const std::uint32_t> voters,
                           Job& job) {
  const PermutedMembers<Tree> all = {trees, plan.first_tree, plan.seed,
                                     rows_to_score(sampler.rows(), plan.scored), voters};
  const auto redraw = [&](std::size_t place, Sampler::Scratch& scratch, RowBits in_bag) {
    sampler.draw(plan.first_tree + place, scratch, in_bag);
  };
  return permute_members(table, sampler.rows().labels, all, redraw, job);
}

StrengthDrops strength_drops(const ScoreChanges& changes, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> voters) {
  std::array<double, 2> class_rows = {};
  for (std::size_t row = 0; row < voters.size(); ++row) {
    if (voters[row] > 0) ++class_rows[labels[row]];
  }
  StrengthDrops drops(changes.by_feature.size());
  for (std::size_t feature = 0; feature < drops.size(); ++feature) {
    for (const int label : {0, 1}) {
      const std::int64_t change = changes.by_feature[feature][label];
      // A margin moves twice as far as a score: with it for positives, against it for negatives.
      drops[feature][label] = 2 * static_cast<double>(label == 1 ? -change : change) /
                              (class_rows[label] * kExtraPrecision * kFullVote);
    }
  }
  return drops;
}

StrengthDrops strength_drops(const CodedTable& table, const Sampler& sampler,
                             const GrowthPlan& plan, const GrownTrees& grown, Job& job) {
  const std::span<const std::uint32_t> voters = grown.tally.counts();
  return strength_drops(permute_trees(table, sampler, plan, grown.trees, voters, job),
                        sampler.rows().labels, voters);
}

StrengthDrops strength_drops(const CodedTable& table, const RowFacts& rows, const BoostPlan& plan,
                             const GrownBoosters& grown, Job& job) {
  const PermutedMembers<Booster> boosters = {grown.boosters, plan.first_member, plan.seed,
                                             rows_to_score(rows, plan.scored),
                                             grown.tally.counts()};
  const auto recall = [&](std::size_t place, Sampler::Scratch& /*scratch*/, RowBits in_bag) {
    std::copy_n(&grown.in_bag[place * in_bag.size()], in_bag.size(), in_bag.begin());
  };
  return strength_drops(permute_members(table, rows.labels, boosters, recall, job), rows.labels,
                        boosters.voters);
}

}  // namespace rocwood
