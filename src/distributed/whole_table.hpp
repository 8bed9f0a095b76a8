// The steps of training with the whole coded table on each worker (distributed.hpp).
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "distributed/coded_rows.hpp"
#include "model/grow_forest.hpp"

namespace rocwood::distributed {

/// What a TrainingSet knows of its columns.
struct TableCoding {
  Schema schema;
  std::vector<FeatureCoding> features;
  std::size_t kept = 0;  ///< Features that were not left out.
  std::vector<Notice> notices;
};

TrainingSet make_training_set(const TableCoding& coding, LabelledRows rows, const CodedRows& codes,
                              Job& job);

/// A training set in the form in which it travels.
struct WholeTable {
  TrainOptions options;
  TableCoding coding;
  LabelledRows rows;
  CodedRows codes;

  /// Made on first use in each process, and shared by its threads.
  [[nodiscard]] const TrainingSet& unpacked(Job& job) const;

  struct Cache {
    std::mutex mutex;
    std::optional<TrainingSet> set;
  };
  std::shared_ptr<Cache> cache = std::make_shared<Cache>();
};

WholeTable prepare_whole_table(Dataset data, const TrainOptions& options, Job& job);

std::pair<TreeRange, Tally> grow_range(const WholeTable& table, std::uint64_t first,
                                       std::uint64_t count, Job& job);

/// `tally` is of the whole forest.
ScoreChanges permute_range(const WholeTable& table, const TreeRange& range, const Tally& tally,
                           Job& job);

Training finish_whole_table(const WholeTable& table, TreeRange forest, const Tally& tally,
                            const ScoreChanges& changes, Job& job);

}  // namespace rocwood::distributed
