// The steps of training with the whole coded table on each worker (distributed.hpp).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "model/grow_forest.hpp"
#include "model/labelled_rows.hpp"

namespace rocwood::distributed {

// Coded rows in the least room, to keep on a worker or to send to another.

/// One feature's codes: bytes, or words if it is wide.
struct CodeColumn {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint32_t> words;

  void append(std::span<const std::uint32_t> codes, bool wide);
  void append(const CodeColumn& more);
  [[nodiscard]] CodeColumn select(std::span<const std::uint32_t> rows) const;
};

using CodedRows = std::vector<CodeColumn>;

CodedRows pack_codes(const CodedTable& table);
CodedTable unpack_codes(std::span<const FeatureCoding> features, const CodedRows& codes,
                        std::size_t rows, Job& job);

/// Tells whether rows that were read again, after their worker died, are the same and in one order.
std::uint32_t checksum_of(const LabelledRows& rows, const CodedRows& codes);

/// What a TrainingSet knows of its columns.
struct TableCoding {
  Schema schema;
  std::vector<FeatureCoding> features;
  std::size_t kept = 0;  ///< Features that were not left out.
  std::vector<Notice> notices;
  Baseline baseline = {};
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
