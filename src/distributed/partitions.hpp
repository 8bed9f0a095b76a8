// The steps of training with the rows divided among workers. distributed.hpp gives their order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "distributed/whole_table.hpp"
#include "model/labelled_rows.hpp"
#include "rocwood/model.hpp"
#include "rocwood/options.hpp"
#include "stats/partitions.hpp"

namespace rocwood::distributed {

// The plan for training on partitions (distributed.hpp), made from their counts of rows.

struct PartitionCount {
  std::uint64_t rows = 0;
  std::array<std::uint64_t, 2> labelled = {};  ///< By label, without the rows of no weight.
  double lightest = 0;                         ///< Of those rows; 0 without weights.
  double heaviest = 0;
};

/// Throws DataError for unusable weights.
PartitionCount count_partition(std::span<const std::uint8_t> labels,
                               std::span<const double> weights);

/// The rows that come before a partition.
struct PartitionStart {
  std::uint64_t row = 0;
  std::array<std::uint64_t, 2> labelled = {};
};

struct RowPlan {
  TrainOptions options;  ///< With the sampling that is used.
  bool weighted = false;
  std::vector<PartitionStart> starts;  ///< One for each partition, and one for the end.
  RowCensus census;
  std::array<std::uint64_t, 2> sample_sizes = {};
  double heaviest_weight = 0;  ///< 0 when all rows weigh the same.
  std::vector<Notice> notices;

  [[nodiscard]] std::size_t partitions() const { return starts.size() - 1; }

  /// The rows of a class that trees may draw, in the partitions before this one.
  [[nodiscard]] std::uint64_t drawable_before(std::size_t partition, int label) const;
};

/// Throws OptionError for options that need all rows in one place, and as validate() does.
void validate_partitioned(const TrainOptions& options);

/// For rows that are only to be scored. It has only `weighted`, `starts` and `census`.
RowPlan place_partitions(const std::vector<PartitionCount>& counts, bool weighted);

/// Throws as train() does if the rows are too few for the options.
RowPlan plan_rows(const std::vector<PartitionCount>& counts, bool weighted,
                  const ClassLabels& classes, const TrainOptions& options);

/// A partition's labels, with the rows marked that are held out or have no weight. Throws DataError
/// if they are not the rows that were counted.
LabelledRows label_partition(const RowPlan& plan, std::size_t partition,
                             std::span<const std::uint8_t> labels, std::span<const double> weights);

/// Throws the DataError for a table whose partitions were not the same when they were read again.
[[noreturn]] void refuse_changed_rows();

// The schema, bins and levels that all partitions share, and coding a partition by them.
//
// As in CodedTable, they come from a sample, and coding all rows finds what the sample missed.

/// Every worker holds all levels.
inline constexpr std::size_t kMostPartitionedLevels = 1'000'000;

struct SampledRows {
  std::vector<std::uint32_t> rows;     ///< Ascending places in the whole table.
  std::vector<std::uint8_t> for_bins;  ///< The others only show how a column follows the label.
};

/// A partition's share of the sample, for a table of `columns` columns.
SampledRows choose_sample(const RowPlan& plan, std::size_t partition, const LabelledRows& rows,
                          std::size_t columns);

struct Coding : TableCoding {
  /// Per feature: whether each sampled value has its own bin, so that others deserve one too.
  std::vector<std::uint8_t> in_doubt;
  bool changed_codes = false;  ///< Whether the partitions must be coded again.

  /// Whether the column is an identifier, all of whose cells count as missing.
  [[nodiscard]] bool leaves_out(std::size_t index) const {
    return schema.features[index].categorical && !features[index].categorical;
  }
};

/// What a feature's cells had that its coding lacks.
struct Finding {
  bool missing = false;
  std::vector<double> strays = {};
  std::vector<std::string> levels = {};  ///< In byte order.
};

struct Findings {
  std::vector<Finding> features;
};

/// Throws DataError for a feature with too many levels.
void add_findings(Findings& sum, const Findings& more, const Schema& schema);

/// `sample` has the sampled rows of all partitions, in order, with their places as source_rows.
Coding draft_coding(const RowPlan& plan, const Dataset& sample,
                    std::span<const std::uint8_t> for_bins, Job& job);

/// Takes in the findings of all partitions. Throws DataError if no feature can be used.
Coding revise_coding(const RowPlan& plan, const Dataset& sample,
                     std::span<const std::uint8_t> for_bins, Coding coding,
                     const Findings& findings, Job& job);

/// For the findings of a second coding: throws DataError if there still are any.
void require_settled(const Findings& findings);

struct CodedPartition {
  std::size_t index = 0;
  LabelledRows rows;
  CodedRows codes;
  std::array<std::vector<std::uint32_t>, 2> drawable;  ///< By label, ascending.
  Findings findings;
  std::uint32_t checksum = 0;
};

/// The table's columns are of the schema's kinds. One that was left out is not read.
CodedPartition code_partition(const Coding& coding, std::size_t index, const Table& table,
                              LabelledRows rows, Job& job);

// Growing a batch of trees on rows that are drawn from all partitions. Only those rows move.

/// Ascending places, in which one that was drawn twice stands twice.
using DrawnRows = std::vector<std::uint32_t>;

/// Such lists, as the gaps between their places: a byte or two for each.
struct PackedLists {
  std::string bytes;

  void add(std::span<const std::uint32_t> ascending);
  [[nodiscard]] std::vector<DrawnRows> unpack() const;
};

struct BatchDraws {
  std::uint64_t first_tree = 0;
  std::uint64_t trees = 0;
  /// For each partition, tree and label: places among the partition's drawable rows of that class.
  std::vector<PackedLists> partitions;
};

/// The most trees whose rows one task should hold at once.
std::uint64_t trees_per_batch(const RowPlan& plan, const Coding& coding);

/// The rows that Sampler would draw, in time and memory that follow the sample and not the table.
BatchDraws draw_batch(const RowPlan& plan, std::uint64_t first_tree, std::uint64_t trees, Job& job);

/// For each tree of the batch, its rows in this partition.
std::vector<DrawnRows> rows_drawn_from(const CodedPartition& partition, const BatchDraws& draws);

/// The rows of one partition that some tree of a batch drew, each once.
struct GatheredRows {
  CodedRows codes;
  std::vector<std::uint8_t> labels;
  std::vector<double> weights;
  PackedLists bags;  ///< For each tree, places among these rows.
};

GatheredRows gather_drawn(const CodedPartition& partition, const BatchDraws& draws);

/// `pieces` are from all partitions, in order.
TreeRange grow_batch(const RowPlan& plan, const Coding& coding, std::uint64_t first_tree,
                     const std::vector<const GatheredRows*>& pieces, Job& job);

// Votes that are tallied where the partitions lie, and the model or the summary that follows.

struct VoteTotals {
  PartitionSums sums;
  Surprises surprises;  ///< Of new rows.

  VoteTotals& operator+=(const VoteTotals& other);
};

struct TalliedPartition {
  PartitionScores scores;
  VoteTotals totals;
};

/// Whether any training row gets a score.
bool scores_rows(const RowPlan& plan);

/// Each tree's votes on the rows that it did not draw. `draws` are of all batches, in order.
TalliedPartition tally_partition(const CodedPartition& partition, const RowPlan& plan,
                                 const Coding& coding, const TreeRange& forest,
                                 const std::vector<const BatchDraws*>& draws, Job& job);

/// Unless scores_rows(), it uses neither `totals` nor `ask`.
Model finish_partitioned(const RowPlan& plan, const Coding& coding, TreeRange forest,
                         const VoteTotals& totals, const AskPartitions& ask, Job& job);

/// These two are evaluate() for a model that has only trees.
TalliedPartition tally_new_partition(const Model& model, const Table& table,
                                     const LabelledRows& rows, Job& job);
Summary evaluate_partitioned(const Model& model, const RowPlan& plan, const VoteTotals& totals,
                             const AskPartitions& ask, Job& job);

}  // namespace rocwood::distributed
