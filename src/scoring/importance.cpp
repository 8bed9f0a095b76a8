#include "scoring/out_of_bag.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "base/random.hpp"
#include "scoring/sparse_pair.hpp"

namespace rocwood {
namespace {

/// A row's mean change of vote gets this much more precision than a vote.
constexpr std::int64_t kExtraPrecision = 1 << 10;

/// Only the features on a row's path can change its vote, and only from the first node at which
/// the donor's value turns the other way. So the cost follows the depth, not the table's width.
class Permuter {
 public:
  Permuter(const CodedTable& table, const DerivedTable* derived)
      : table_(table), derived_(derived), cells_(table.features().size()) {
    if (derived != nullptr) {
      for (const Derivation& one : derived->derivations())
        derived_cells_.push_back({sources_of(one.feature())});
    }
    columns_ = cells_.size() - derived_cells_.size();
    changes_.resize(columns_);
    for (std::size_t feature = 0; feature < cells_.size(); ++feature) {
      cells_[feature].missing = table.features()[feature].values;
    }
    if (table.sparse() != nullptr) sparse_.emplace(table, columns_);
  }

  /// `voters` is how many members vote on the row.
  void add(const Member& member, std::uint32_t row, std::uint32_t donor, std::uint8_t label,
           std::uint32_t voters) {
    row_ = row;
    donor_ = donor;
    ++pair_;
    std::uint64_t leaves = 0;
    changed_.clear();
    if (sparse_) {
      sparse_->take(member.trees, row, donor);
      leaves = sparse_->other_leaves();
      for (const std::uint32_t tree : sparse_->open_trees()) leaves += walk(member.trees[tree]);
    } else {
      for (const Tree& tree : member.trees) leaves += walk(tree);
    }
    const auto vote_of = [&](std::uint64_t sum) {
      return static_cast<std::int64_t>(sum_of_votes(member.link, member.output(sum), 1));
    };
    const std::int64_t vote = vote_of(leaves);
    for (const std::uint32_t feature : changed_) {
      const std::int64_t other = vote_of(leaves + std::exchange(cells_[feature].leaf_change, 0));
      changes_[feature][label] += (other - vote) * kExtraPrecision / voters;
    }
  }

  [[nodiscard]] const std::vector<std::array<std::int64_t, 2>>& changes() const { return changes_; }

 private:
  /// A feature's codes in the row and the donor.
  struct Cell {
    std::uint32_t own = 0;
    std::uint32_t donated = 0;
    std::uint32_t missing = 0;
    std::uint64_t pair = 0;         // that they were read for
    std::uint64_t last_turned = 0;  // on which walk
    std::int64_t leaf_change = 0;   // 0 between rows
  };
  struct DerivedCell {
    std::vector<std::uint32_t> sources;
    std::array<std::uint32_t, kMostKeyColumns> donated = {};  // its code with each one's donated
  };
  struct Turn {
    std::uint32_t feature;
    const Node* node;
  };

  /// Reads it when a split first asks.
  const Cell& cell_of_pair(std::uint32_t feature) {
    Cell& cell = cells_[feature];
    if (cell.pair == pair_) return cell;
    cell.pair = pair_;
    cell.own = sparse_ ? sparse_->code(feature, false) : table_.code(row_, feature);
    cell.donated = sparse_ ? sparse_->code(feature, true) : table_.code(donor_, feature);
    if (feature >= columns_) {
      auto& [sources, donated] = derived_cells_[feature - columns_];
      for (std::size_t i = 0; i < sources.size(); ++i) {
        donated[i] = derived_->code(feature - columns_, row_, donor_, sources[i]);
      }
    }
    return cell;
  }

  /// The row's code in a feature when it has the donor's value of the permuted one.
  std::uint32_t code_with(std::uint32_t feature, std::uint32_t permuted) {
    const Cell& cell = cell_of_pair(feature);
    if (feature < columns_) return feature == permuted ? cell.donated : cell.own;
    const auto& [sources, donated] = derived_cells_[feature - columns_];
    const auto source = std::ranges::find(sources, permuted);
    return source == sources.end() ? cell.own : donated[source - sources.begin()];
  }

  const Node* child(const Tree& tree, const Node& split, std::uint32_t code) const {
    return &tree.child(split, code, code == cells_[split.feature].missing);
  }

  /// Returns what the row's leaf holds, and adds how each feature's donated value changes that.
  std::uint32_t walk(const Tree& tree) {
    ++walk_;
    turns_.clear();
    const Node* node = tree.nodes.data();
    while (!node->is_leaf()) {
      const Cell& cell = cell_of_pair(node->feature);
      const Node* own = child(tree, *node, cell.own);
      const auto try_code = [&](std::uint32_t feature, std::uint32_t code) {
        const Node* donors = child(tree, *node, code);
        if (own != donors && std::exchange(cells_[feature].last_turned, walk_) != walk_) {
          turns_.push_back({feature, donors});
        }
      };
      if (node->feature < columns_) {
        try_code(node->feature, cell.donated);
      } else {
        const auto& [sources, donated] = derived_cells_[node->feature - columns_];
        for (std::size_t i = 0; i < sources.size(); ++i) try_code(sources[i], donated[i]);
      }
      node = own;
    }
    for (auto [feature, other] : turns_) {
      while (!other->is_leaf()) {
        other = child(tree, *other, code_with(other->feature, feature));
      }
      std::int64_t& change = cells_[feature].leaf_change;
      if (change == 0) changed_.push_back(feature);
      change += std::int64_t{other->value} - node->value;
    }
    return node->value;
  }

  const CodedTable& table_;
  const DerivedTable* derived_;
  std::optional<SparsePair> sparse_;
  std::vector<Cell> cells_;  // by feature
  std::vector<DerivedCell> derived_cells_;
  std::size_t columns_;  // the features before those
  std::vector<std::array<std::int64_t, 2>> changes_;
  std::uint32_t row_ = 0;
  std::uint32_t donor_ = 0;
  std::uint64_t pair_ = 0;
  std::uint64_t walk_ = 0;
  std::vector<Turn> turns_;
  std::vector<std::uint32_t> changed_;
};

/// At most so many of the rows that are out of the bag. It strides through them from a random
/// start, so its time follows the sample and not the rows.
std::vector<std::uint32_t> some_out_of_bag(std::span<const std::uint32_t> rows,
                                           std::span<const std::uint64_t> in_bag, std::size_t most,
                                           Random& random) {
  constexpr double kGoldenShare = 0.618;
  std::vector<std::uint32_t> some;
  if (rows.empty()) return some;
  auto stride = static_cast<std::size_t>(kGoldenShare * static_cast<double>(rows.size()));
  while (std::gcd(stride, rows.size()) != 1) ++stride;
  std::size_t place = random.below(rows.size());
  for (std::size_t seen = 0; seen < rows.size() && some.size() < most; ++seen) {
    if (!has_row(in_bag, rows[place])) some.push_back(rows[place]);
    place += stride;
    if (place >= rows.size()) place -= rows.size();
  }
  return some;
}

StrengthDrops drops_among(const ScoreChanges& changes, const std::array<double, 2>& class_rows) {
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

ScoreChanges sum_of_changes(std::span<const std::unique_ptr<Permuter>> permuters) {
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

ScoreChanges permute_members(const CodedTable& table, std::span<const Member> members,
                             const PermutationPlan& plan, Job& job) {
  const std::vector<std::uint64_t> scored = rows_to_score({plan.labels}, true);
  std::vector<std::unique_ptr<Permuter>> permuters(job.threads());
  job.begin("measuring importance", members.size());
  job.parallel_for(members.size(), [&](std::size_t place, std::size_t worker) {
    auto& permuter = permuters[worker];
    if (!permuter) permuter = std::make_unique<Permuter>(table, plan.derived);
    std::vector<std::uint64_t> in_bag(scored.size());
    plan.find_bag(place, worker, in_bag);
    std::vector<std::uint32_t> rows;
    for (std::size_t word = 0; word < in_bag.size(); ++word) {
      for_each_row(scored[word] & ~in_bag[word], word, [&](auto row) { rows.push_back(row); });
    }
    std::vector<std::uint32_t> donors = rows;
    Random(plan.seed, Purpose::kImportance, plan.first_member + place).shuffle(std::span(donors));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i % 256 == 0) job.check();
      permuter->add(members[place], rows[i], donors[i], plan.labels[rows[i]], plan.voters[rows[i]]);
    }
    job.advance();
  });
  return sum_of_changes(permuters);
}

StrengthDrops strength_drops(const ScoreChanges& changes, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> voters) {
  std::array<double, 2> class_rows = {};
  for (std::size_t row = 0; row < voters.size(); ++row) {
    if (voters[row] > 0) ++class_rows[labels[row]];
  }
  return drops_among(changes, class_rows);
}

StrengthDrops sample_strength_drops(const CodedTable& table, std::span<const Member> members,
                                    const PermutationPlan& plan, std::size_t rows_of_class,
                                    Job& job) {
  job.begin("measuring importance", members.size());
  std::vector<std::uint32_t> all;
  std::array<std::vector<std::uint32_t>, 2> by_label;
  for (std::uint32_t row = 0; row < plan.voters.size(); ++row) {
    if (plan.voters[row] == 0) continue;
    all.push_back(row);
    by_label[plan.labels[row]].push_back(row);
  }
  if (all.empty()) return {};

  std::vector<std::unique_ptr<Permuter>> permuters(job.threads());
  std::array<std::atomic<std::uint64_t>, 2> counts = {};
  job.parallel_for(members.size(), [&](std::size_t place, std::size_t worker) {
    auto& permuter = permuters[worker];
    if (!permuter) permuter = std::make_unique<Permuter>(table, plan.derived);
    std::vector<std::uint64_t> in_bag(pieces(table.rows(), kRowsPerWord));
    plan.find_bag(place, worker, in_bag);
    Random random(plan.seed, Purpose::kImportance, plan.first_member + place);
    for (const std::uint8_t label : {0, 1}) {
      const auto rows = some_out_of_bag(by_label[label], in_bag, rows_of_class, random);
      auto donors = some_out_of_bag(all, in_bag, rows.size(), random);
      random.shuffle(std::span(donors));
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i % 256 == 0) job.check();
        permuter->add(members[place], rows[i], donors[i], label, 1);
      }
      counts[label] += rows.size();
    }
    job.advance();
  });
  return drops_among(sum_of_changes(permuters),
                     {static_cast<double>(counts[0]), static_cast<double>(counts[1])});
}

}  // namespace rocwood
