// The schema, bins and levels that all partitions share, and coding a partition by them.
//
// As in CodedTable, they come from a sample, and coding all rows finds what the sample missed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "distributed/row_plan.hpp"
#include "distributed/whole_table.hpp"

namespace rocwood::distributed {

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

}  // namespace rocwood::distributed
