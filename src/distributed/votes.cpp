#include "distributed/partitions.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/notices.hpp"
#include "model/state.hpp"
#include "scoring/out_of_bag.hpp"
#include "stats/promise.hpp"

namespace rocwood::distributed {
namespace {

/// Their in-bag bits take 16 bytes a row.
constexpr std::size_t kTreesTalliedAtOnce = 128;

/// Adds the votes of one tree on the rows of a class that it drew.
void add_in_bag_votes(const CodedTable& table, const Tree& tree, DrawnRows drawn,
                      std::span<const std::uint8_t> labels, int label,
                      std::span<std::uint64_t> sums, Job& job) {
  drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
  std::erase_if(drawn, [&](std::uint32_t row) { return labels[row] != label; });
  for (const std::uint32_t row : drawn) sums[row] += leaf_of_row(table, tree, row).value;
  job.check();
}

/// A row's score in use is its votes out of bag and in bag together.
std::vector<RowRisk> risks_of(const Tally& tally, std::span<const std::uint64_t> in_bag_votes,
                              std::span<const std::uint8_t> labels, int label) {
  std::vector<RowRisk> risks;
  risks.reserve(std::ranges::count(labels, label));
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const VoteSums votes = tally.row(row);
    if (labels[row] != label || votes.count == 0) continue;
    const double in_use = mean_vote(votes.sum + in_bag_votes[row], tally.members().size());
    risks.push_back({risk_of(in_use, label), risk_of(mean_vote(votes.sum, votes.count), label)});
  }
  std::sort(risks.begin(), risks.end());
  return risks;
}

void add_counts(std::vector<std::uint64_t>& sums, std::span<const std::uint64_t> more) {
  sums.resize(more.size());
  for (std::size_t i = 0; i < more.size(); ++i) sums[i] += more[i];
}

}  // namespace

VoteTotals& VoteTotals::operator+=(const VoteTotals& other) {
  sums += other.sums;
  add_counts(surprises.unseen_levels, other.surprises.unseen_levels);
  add_counts(surprises.missing_values, other.surprises.missing_values);
  return *this;
}

bool scores_rows(const RowPlan& plan) { return plan.options.oob || plan.census.has_holdout(); }

TalliedPartition tally_partition(const CodedPartition& partition, const RowPlan& plan,
                                 const Coding& coding, const TreeRange& forest,
                                 const std::vector<const BatchDraws*>& draws, Job& job) {
  const TrainingRows rows = partition.rows.view();
  const std::size_t count = rows.labels.size();
  if (count == 0) return {};
  std::vector<DrawnRows> bags;
  for (const BatchDraws* batch : draws) {
    std::ranges::move(rows_drawn_from(partition, *batch), std::back_inserter(bags));
  }
  const CodedTable table = unpack_codes(coding.features, partition.codes, count, job);
  const std::vector<std::uint64_t> scored = rows_to_score(rows, plan.options.oob);

  job.begin("scoring", count * forest.trees.size());
  PartTally tally(Link::kIdentity, count, forest.trees.size());
  for (std::size_t first = 0; first < bags.size(); first += kTreesTalliedAtOnce) {
    const auto trees =
        std::span(forest.trees).subspan(first, std::min(kTreesTalliedAtOnce, bags.size() - first));
    std::vector<std::uint64_t> in_bag(trees.size() * scored.size());
    for (std::size_t i = 0; i < trees.size(); ++i) {
      const RowBits bits = std::span(in_bag).subspan(i * scored.size());
      for (const std::uint32_t row : bags[first + i]) add_row(bits, row);
    }
    tally_out_of_bag(table, {rows.labels, scored, in_bag}, members_of(trees), first, tally, job);
  }

  ScoredPartition own = summarise_partition(tally.votes, rows, plan.starts[partition.index].row);
  const std::optional<int> limited = limited_class(plan.options.decision);
  if (limited && !plan.census.has_holdout()) {
    std::vector<std::uint64_t> in_bag_votes(count);
    for (std::size_t tree = 0; tree < bags.size(); ++tree) {
      add_in_bag_votes(table, forest.trees[tree], std::move(bags[tree]), rows.labels, *limited,
                       in_bag_votes, job);
    }
    own.scores.risks = risks_of(tally.votes, in_bag_votes, rows.labels, *limited);
  }
  return {std::move(own.scores), {std::move(own.sums), {}}};
}

Model finish_partitioned(const RowPlan& plan, const Coding& coding, TreeRange forest,
                         const VoteTotals& totals, const AskPartitions& ask, Job& job) {
  const TrainOptions& options = plan.options;
  const TrainingSet set = make_training_set(coding, {}, {}, job);
  Grown grown =
      forest_of_trees(set, options, {plan.sample_sizes, plan.weighted}, std::move(forest), {});
  require_splits(grown, options);
  const AnalysisOptions how = analysis_options(options, grown);
  Analysis analysis = scores_rows(plan)
                          ? analyse(PartitionedVotes(totals.sums, ask), plan.census, how, job)
                          : Analysis{analyse_unscored(plan.census, how), {}};
  return finish_model(set, options, std::move(grown), std::move(analysis), job);
}

TalliedPartition tally_new_partition(const Model& model, const Table& table,
                                     const LabelledRows& rows, Job& job) {
  if (table.rows() != rows.labels.size()) refuse_changed_rows();
  const ModelState& state = ModelState::of(model);
  MatchedColumns columns(state, table);
  const Tally tally = std::move(state.scorer->tally(columns.inputs(), rows.labels, job)[0].votes);
  ScoredPartition own = summarise_partition(tally, rows.view(), 0);
  TalliedPartition tallied = {std::move(own.scores), {std::move(own.sums), {}}};
  columns.add_to(tallied.totals.surprises);
  return tallied;
}

Summary evaluate_partitioned(const Model& model, const RowPlan& plan, const VoteTotals& totals,
                             const AskPartitions& ask, Job& job) {
  const ModelState& state = ModelState::of(model);
  Summary summary = analyse_new_rows(PartitionedVotes(totals.sums, ask), plan.census,
                                     state.trained(), plan.weighted, job);
  append(summary.notices, totals.surprises.notices(state.schema));
  complete_summary(summary, state.schema.features.size(), state.schema.classes, {});
  return summary;
}

}  // namespace rocwood::distributed
