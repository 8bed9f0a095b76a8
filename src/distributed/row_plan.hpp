// The plan for training on partitions (distributed.hpp), made from their counts of rows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/labelled_rows.hpp"
#include "rocwood/options.hpp"

namespace rocwood::distributed {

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

}  // namespace rocwood::distributed
