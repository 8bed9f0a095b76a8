#include "distributed/partitions.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/catalogue/training.hpp"
#include "base/notices.hpp"
#include "data/bins.hpp"
#include "distributed/whole_table.hpp"
#include "model/training_set.hpp"

namespace rocwood::distributed {
namespace {

/// One worker holds the sample, so that of a wide table is thinned, down to kFewestSampledRows.
constexpr std::size_t kMostSampledCells = 1 << 25;
constexpr std::size_t kFewestSampledRows = 1 << 15;

/// About so many rows of each class join the sample, which could otherwise lack the rare one.
constexpr std::uint64_t kRowsOfEachClass = 1000;

constexpr std::size_t kRowsCodedAtOnce = 4096;

bool is_drawable(const LabelledRows& rows, std::size_t row) {
  return rows.labels[row] != kLeftOut && (rows.held_out.empty() || rows.held_out[row] == 0);
}

std::vector<std::uint32_t> marked_rows(std::span<const std::uint8_t> marks) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < marks.size(); ++row) {
    if (marks[row] != 0) rows.push_back(row);
  }
  return rows;
}

void add_levels(std::vector<std::string>& levels, std::span<const std::string> more,
                const std::string& name) {
  std::vector<std::string> both;
  std::ranges::set_union(levels, more, std::back_inserter(both));
  if (both.size() > kMostPartitionedLevels) {
    throw msg::too_many_shared_levels(name, kMostPartitionedLevels);
  }
  levels = std::move(both);
}

/// Codes one column of a partition, some rows at a time.
class PartitionColumn {
 public:
  PartitionColumn(const Coding& coding, std::size_t index, const Column& column)
      : feature_(coding.features[index]),
        column_(column),
        in_doubt_(coding.in_doubt[index] != 0),
        left_out_(coding.leaves_out(index)) {
    if (feature_.categorical) {
      levels_ = LevelCoder(column, feature_.levels);
      std::ranges::set_difference(levels_in_use(column), feature_.levels,
                                  std::back_inserter(finding.levels));
    } else {
      numbers_ = NumberCoder(feature_.bins.edges());
    }
  }

  void code(std::size_t first, std::span<std::uint32_t> codes, const LabelledRows& rows) {
    if (left_out_) {
      std::ranges::fill(codes, feature_.values);
      return;
    }
    const std::size_t absent = feature_.categorical ? levels_.code(column_, first, codes)
                                                    : numbers_.code(column_, first, codes);
    for (std::size_t i = 0; in_doubt_ && i < codes.size(); ++i) {
      if (codes[i] == kMissingCode) continue;
      const double value = column_.number(first + i);
      if (feature_.is_stray(codes[i], value) && is_drawable(rows, first + i))
        finding.strays.push_back(value);
    }
    if (absent == 0) return;
    finding.missing |= !feature_.has_missing && std::ranges::count(codes, kMissingCode) > 0;
    for (std::uint32_t& code : codes) code = std::min(code, feature_.values);
  }

  Finding finding;

 private:
  const FeatureCoding& feature_;
  const Column& column_;
  bool in_doubt_;
  bool left_out_;
  NumberCoder numbers_;
  LevelCoder levels_;
};

void describe_columns(const Dataset& sample, std::vector<std::string> names, Coding& coding,
                      Job& job) {
  coding.schema = make_schema(sample, std::move(names), unpack_codes(coding.features, {}, 0, job));
}

}  // namespace

SampledRows choose_sample(const RowPlan& plan, std::size_t partition, const LabelledRows& rows,
                          std::size_t columns) {
  const PartitionStart& start = plan.starts.at(partition);
  const std::vector<std::uint32_t> of_table =
      rows_for_bins(plan.census.rows, plan.options.forest.max_bins, {});
  const std::size_t step =
      std::max<std::size_t>(1, std::min(pieces(of_table.size() * columns, kMostSampledCells),
                                        of_table.size() / kFewestSampledRows));
  std::vector<std::uint8_t> for_bins(rows.labels.size());
  for (std::size_t i = 0; i < of_table.size(); i += step) {
    const std::uint64_t row = of_table[i] - start.row;  // earlier rows wrap around
    if (row < for_bins.size() && is_drawable(rows, row)) for_bins[row] = 1;
  }

  const std::array gaps = {pieces(plan.census.all.rows[0], kRowsOfEachClass),
                           pieces(plan.census.all.rows[1], kRowsOfEachClass)};
  std::array ranks = start.labelled;
  SampledRows sample;
  for (std::size_t row = 0; row < for_bins.size(); ++row) {
    const std::uint8_t label = rows.labels[row];
    const bool for_class = label != kLeftOut && ranks[label]++ % gaps[label] == 0;
    if (for_bins[row] == 0 && !for_class) continue;
    sample.rows.push_back(static_cast<std::uint32_t>(start.row + row));
    sample.for_bins.push_back(for_bins[row]);
  }
  return sample;
}

void add_findings(Findings& sum, const Findings& more, const Schema& schema) {
  sum.features.resize(more.features.size());
  for (std::size_t i = 0; i < sum.features.size(); ++i) {
    Finding& finding = sum.features[i];
    finding.missing |= more.features[i].missing;
    std::ranges::copy(more.features[i].strays, std::back_inserter(finding.strays));
    add_levels(finding.levels, more.features[i].levels, schema.features[i].name);
  }
}

Coding draft_coding(const RowPlan& plan, const Dataset& sample,
                    std::span<const std::uint8_t> for_bins, Job& job) {
  ScreenedColumns screened = screen_columns(sample, job);
  resolve_tree_options(plan.options.forest, std::max<std::size_t>(screened.kept, 1));
  const std::vector<std::uint32_t> rows = marked_rows(for_bins);
  const std::vector<Column>& columns = screened.table.columns();
  Coding coding;
  coding.features.resize(columns.size());
  coding.in_doubt.resize(columns.size());
  job.parallel_for(columns.size(), [&](std::size_t index, std::size_t /*worker*/) {
    FeatureCoding& feature = coding.features[index];
    feature.categorical = columns[index].is_categorical();
    if (feature.categorical) {
      feature.levels = levels_in_use(columns[index]);
      feature.values = static_cast<std::uint32_t>(feature.levels.size());
    } else {
      choose_bins(columns[index], rows, {}, plan.options.forest.max_bins, feature);
      coding.in_doubt[index] = feature.bins.is_exact() ? 1 : 0;
    }
  });
  for (const auto& [index, direction] : screened.directions)
    coding.features[index].direction = direction;
  coding.kept = screened.kept;
  coding.notices = plan.notices;
  append(coding.notices, notices_of(sample));
  append(coding.notices, screened.notices);
  describe_columns(sample, std::move(screened.names), coding, job);
  return coding;
}

Coding revise_coding(const RowPlan& plan, const Dataset& sample,
                     std::span<const std::uint8_t> for_bins, Coding coding,
                     const Findings& findings, Job& job) {
  const std::vector<std::uint32_t> rows = marked_rows(for_bins);
  std::vector<std::string> names;
  for (std::size_t index = 0; index < coding.features.size(); ++index) {
    job.check();
    const Finding& found = findings.features[index];
    FeatureCoding& feature = coding.features[index];
    names.push_back(coding.schema.features[index].name);
    const bool was_wide = feature.is_wide();
    feature.has_missing |= found.missing;
    coding.in_doubt[index] = 0;
    if (feature.is_wide() == was_wide && found.strays.empty() && found.levels.empty()) continue;
    coding.changed_codes = true;
    if (feature.categorical) {
      add_levels(feature.levels, found.levels, names.back());
      feature.values = static_cast<std::uint32_t>(feature.levels.size());
    } else {
      choose_bins(sample.features.columns()[index], rows, found.strays,
                  plan.options.forest.max_bins, feature);
    }
  }
  describe_columns(sample, std::move(names), coding, job);
  require_used_feature(coding.schema, coding.kept);
  const Dataset uniform = sample.select(rows);
  LabelledRows labelled;
  labelled.labels = uniform.labels;
  const CodedTable table = unpack_codes(
      coding.features, code_partition(coding, 0, uniform.features, labelled, job).codes,
      rows.size(), job);
  coding.baseline =
      make_baseline(uniform, table, labelled, coding.schema, plan.options.decision.prevalence, job);
  coding.baseline.digest.clear();
  return coding;
}

void require_settled(const Findings& findings) {
  for (const Finding& found : findings.features) {
    if (found.missing || !found.levels.empty()) refuse_changed_rows();
  }
}

CodedPartition code_partition(const Coding& coding, std::size_t index, const Table& table,
                              LabelledRows rows, Job& job) {
  const std::size_t width = coding.features.size();
  if (table.columns().size() != width || table.rows() != rows.labels.size()) refuse_changed_rows();
  CodedPartition partition;
  partition.index = index;
  partition.codes.resize(width);
  std::vector<PartitionColumn> columns;
  for (std::size_t i = 0; i < width; ++i) {
    columns.emplace_back(coding, i, table.columns()[i]);
    const bool wide = coding.features[i].is_wide();
    partition.codes[i].words.reserve(wide ? table.rows() : 0);
    partition.codes[i].bytes.reserve(wide ? 0 : table.rows());
  }
  std::vector<std::uint32_t> codes;
  for (std::size_t first = 0; first < table.rows(); first += kRowsCodedAtOnce) {
    job.check();
    codes.resize(std::min(kRowsCodedAtOnce, table.rows() - first));
    for (std::size_t i = 0; i < width; ++i) {
      columns[i].code(first, codes, rows);
      partition.codes[i].append(codes, coding.features[i].is_wide());
    }
  }
  for (PartitionColumn& column : columns) {
    partition.findings.features.push_back(std::move(column.finding));
  }
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    if (is_drawable(rows, row)) partition.drawable[rows.labels[row]].push_back(row);
  }
  for (std::vector<std::uint32_t>& list : partition.drawable) list.shrink_to_fit();
  partition.rows = std::move(rows);
  partition.checksum = checksum_of(partition.rows, partition.codes);
  return partition;
}

}  // namespace rocwood::distributed
