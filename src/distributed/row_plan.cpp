#include "distributed/partitions.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/rules.hpp"
#include "base/catalogue/training.hpp"
#include "base/random.hpp"
#include "rocwood/model.hpp"
#include "stats/analysis.hpp"
#include "stats/partitions.hpp"

namespace rocwood::distributed {
namespace {

/// Every worker holds the whole forest, and a tree grows with its sample.
constexpr std::uint64_t kLargestDefaultSample = 100'000;

/// The sample for the bins has at least sixteen rows for each.
constexpr std::int64_t kMostPartitionedBins = 65'536;

/// One random row from each of equal strata of a class. So a partition can tell which of its
/// rows are held out, and how many before it are, from their ranks alone.
class ClassHoldout {
 public:
  ClassHoldout(const RowPlan& plan, int label)
      : rows_(plan.census.all.rows[label]),
        held_(plan.census.held.rows[label]),
        seed_(plan.options.seed),
        label_(label) {}

  [[nodiscard]] bool holds(std::uint64_t rank) const { return choice(stratum_of(rank)) == rank; }

  [[nodiscard]] std::uint64_t count_before(std::uint64_t rank) const {
    if (held_ == 0 || rank == rows_) return held_;
    const std::uint64_t stratum = stratum_of(rank);
    return stratum + (choice(stratum) < rank ? 1 : 0);
  }

 private:
  [[nodiscard]] std::uint64_t stratum_of(std::uint64_t rank) const {
    return ((rank + 1) * held_ - 1) / rows_;
  }
  [[nodiscard]] std::uint64_t choice(std::uint64_t stratum) const {
    const std::uint64_t begin = stratum * rows_ / held_;
    const std::uint64_t end = (stratum + 1) * rows_ / held_;
    return begin + Random(seed_, Purpose::kHoldout, 2 * stratum + label_).below(end - begin);
  }

  std::uint64_t rows_;
  std::uint64_t held_;
  std::uint64_t seed_;
  int label_;
};

RowCounts independent_rows(std::array<std::uint64_t, 2> rows) {
  return {rows, rows, rows[0] + rows[1]};
}

LabelledRows weighed_rows(std::span<const std::uint8_t> labels, std::span<const double> weights) {
  LabelledRows rows;
  rows.labels.assign(labels.begin(), labels.end());
  rows.weights.assign(weights.begin(), weights.end());
  rows.leave_out_weightless();
  return rows;
}

double heaviest_unless_equal(std::span<const PartitionCount> counts) {
  double lightest = HUGE_VAL;
  double heaviest = 0;
  for (const PartitionCount& count : counts) {
    if (count.heaviest > 0) lightest = std::min(lightest, count.lightest);
    heaviest = std::max(heaviest, count.heaviest);
  }
  return lightest == heaviest ? 0 : heaviest;
}

void size_samples(RowPlan& plan, const ClassLabels& classes) {
  const std::size_t end = plan.partitions();
  const DrawableClasses drawable = {{plan.drawable_before(end, 0), plan.drawable_before(end, 1)},
                                    classes,
                                    plan.census.has_holdout()};
  ForestOptions& forest = plan.options.forest;
  bool capped = false;
  for (const int label : {0, 1}) {
    std::uint64_t& size = plan.sample_sizes[label];
    size = class_sample_size(drawable, label, forest, plan.options.oob);
    std::optional<Amount>& asked = label == 1 ? forest.sample_positives : forest.sample_negatives;
    if (asked || size <= kLargestDefaultSample) continue;
    size = kLargestDefaultSample;
    asked = static_cast<std::int64_t>(size);
    capped = true;
  }
  if (capped) plan.notices.push_back(msg::partitioned_sample_capped(kLargestDefaultSample));
}

TrainOptions drawn_per_class(TrainOptions options) {
  options.forest.sampling = Sampling::kPerClass;
  if (options.unlabeled) options.forest.additive_share = 0;
  return options;
}

}  // namespace

PartitionCount count_partition(std::span<const std::uint8_t> labels,
                               std::span<const double> weights) {
  const LabelledRows rows = weighed_rows(labels, weights);
  PartitionCount count = {labels.size(), count_rows(rows.view()).rows};
  for (const double weight : weights) {
    if (weight > 0 && (count.lightest == 0 || weight < count.lightest)) count.lightest = weight;
    count.heaviest = std::max(count.heaviest, weight);
  }
  return count;
}

std::uint64_t RowPlan::drawable_before(std::size_t partition, int label) const {
  const std::uint64_t rank = starts[partition].labelled[label];
  return rank - ClassHoldout(*this, label).count_before(rank);
}

void validate_partitioned(const TrainOptions& options) {
  const ForestOptions& forest = options.forest;
  if (forest.sampling == Sampling::kBootstrap) throw msg::partitioned_bootstrap();
  if (forest.additive_share > 0) throw msg::partitioned_option(OptionName{"additive-share"});
  if (options.importance) throw msg::partitioned_option(OptionName{"importance"});
  if (options.copies == Copies::kTogether) throw msg::partitioned_option(OptionName{"copies"});
  if (options.decision.periods) throw msg::partitioned_option(OptionName{"periods"});
  if (options.decision.block_size) throw msg::partitioned_option(OptionName{"block-size"});
  if (options.decision.every_segment) throw msg::partitioned_option(OptionName{"every-segment"});
  const DecisionOptions& decision = options.decision;
  if (decision.max_alerts) throw msg::partitioned_rule(OptionName{"max-alerts"}, std::nullopt);
  if (decision.min_precision)
    throw msg::partitioned_rule(OptionName{"min-precision"}, std::nullopt);
  if (decision.max_far && decision.max_miss) {
    throw msg::partitioned_rule(OptionName{"max-far"}, OptionName{"max-miss"});
  }
  if (forest.max_bins == 0 || forest.max_bins > kMostPartitionedBins) {
    throw msg::partitioned_bins(forest.max_bins == 0, kMostPartitionedBins);
  }
  validate(drawn_per_class(options));
}

RowPlan place_partitions(const std::vector<PartitionCount>& counts, bool weighted) {
  RowPlan plan;
  plan.weighted = weighted;
  PartitionStart next;
  plan.starts.push_back(next);
  for (const PartitionCount& count : counts) {
    next.row += count.rows;
    for (const int label : {0, 1}) next.labelled[label] += count.labelled[label];
    plan.starts.push_back(next);
  }
  if (next.row > kMostPartitionedRows) {
    throw msg::too_many_partitioned_rows(next.row, kMostPartitionedRows);
  }
  plan.census = {next.row, independent_rows(next.labelled)};
  require_weight(plan.census.all);
  return plan;
}

RowPlan plan_rows(const std::vector<PartitionCount>& counts, bool weighted,
                  const ClassLabels& classes, const TrainOptions& options) {
  validate_partitioned(options);
  RowPlan plan = place_partitions(counts, weighted);
  plan.options = drawn_per_class(options);
  plan.heaviest_weight = heaviest_unless_equal(counts);
  RowCensus& census = plan.census;
  require_both_classes(census.all, classes, weighted);
  if (const auto share = options.decision.holdout) {
    census.held = independent_rows(
        {holdout_size(*share, census.all.rows[0]), holdout_size(*share, census.all.rows[1])});
    require_both_held(census);
  }
  require_enough_rows(census, options.decision);
  plan.notices.push_back(msg::partitioned_rows());
  size_samples(plan, classes);
  return plan;
}

LabelledRows label_partition(const RowPlan& plan, std::size_t partition,
                             std::span<const std::uint8_t> labels,
                             std::span<const double> weights) {
  LabelledRows rows = weighed_rows(labels, weights);
  const std::array holdouts = {ClassHoldout(plan, 0), ClassHoldout(plan, 1)};
  if (plan.census.has_holdout()) rows.held_out.resize(labels.size());
  PartitionStart next = plan.starts.at(partition);
  const PartitionStart& end = plan.starts.at(partition + 1);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::uint8_t label = rows.labels[row];
    if (label == kLeftOut) continue;
    const std::uint64_t rank = next.labelled[label]++;
    if (!rows.held_out.empty()) rows.held_out[row] = holdouts[label].holds(rank) ? 1 : 0;
  }
  if (next.row + labels.size() != end.row || next.labelled != end.labelled) refuse_changed_rows();
  return rows;
}

void refuse_changed_rows() { throw msg::partition_changed(); }

}  // namespace rocwood::distributed
