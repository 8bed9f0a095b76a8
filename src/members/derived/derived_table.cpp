#include "members/derived/derived_table.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace rocwood {
namespace {

/// All boosters' derived features together have at most so many cells.
constexpr std::size_t kMostDerivedCells = 1 << 29;
/// Finer bins of a share or a count would only follow its noise.
constexpr std::size_t kBinsOfStatistic = 32;

struct CodedDerivation {
  Derivation derivation;
  FeatureCoding coding;
  std::vector<std::uint8_t> codes;  // by row
};

struct OwnFeatures {
  std::vector<std::uint32_t> columns;
  std::vector<CodedDerivation> derived;
};

CodedDerivation fit_and_code(DerivedFeature feature, const TrainingCells& cells,
                             const OrderedRows& bag, std::span<const std::uint64_t> in_bag,
                             std::size_t rows, std::size_t max_bins) {
  const std::vector<double> own = fit_statistics(feature, cells, bag);
  if (feature.operands.empty()) max_bins = std::min(max_bins, kBinsOfStatistic);
  CodedDerivation coded = {
      Derivation(std::move(feature)), {.has_missing = true, .bins = {}, .levels = {}}, {}};

  std::vector<double> values(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (!has_row(in_bag, row)) values[row] = coded.derivation.value(cells.of_row(row));
  }
  for (std::size_t i = 0; i < own.size(); ++i) values[bag.draws[i].row] = own[i];
  choose_bins(Column::view({}, own.data(), own.size()), rows_for_bins(own.size(), max_bins, {}), {},
              max_bins, coded.coding);
  std::vector<std::uint32_t> codes(rows);
  NumberCoder(coded.coding.bins.edges()).code(Column::view({}, values.data(), rows), 0, codes);
  coded.codes.reserve(rows);
  for (const std::uint32_t code : codes) coded.codes.push_back(std::min(code, coded.coding.values));
  return coded;
}

OwnFeatures derive_for_member(const CodedTable& table, const TrainingCells& cells,
                              const TrainingRows& rows, const BoostPlan& plan, std::size_t member,
                              Job& job) {
  std::vector<std::uint64_t> in_bag(pieces(table.rows(), kRowsPerWord));
  Random random(plan.seed, Purpose::kDerived, member);
  // The order is that for a trial even if there is none, so that it serves boosters of both sorts.
  const BagPlan bags = {plan.seed, plan.leaves_out_folds};
  const OrderedRows bag =
      order_rows(rows_of_member(rows, bags, member, in_bag), rows.groups, random);
  const std::size_t most = std::min<std::size_t>(
      plan.options.max_derived, kMostDerivedCells / table.rows() / plan.options.members);
  if (most == 0) return {varying_features(table), {}};

  DerivedChoice choice = choose_derived(table, cells, bag, rows.weights, most, random, job);
  OwnFeatures own = {std::move(choice.columns), {}};
  for (DerivedFeature& feature : choice.features) {
    job.check();
    CodedDerivation coded =
        fit_and_code(std::move(feature), cells, bag, in_bag, table.rows(), plan.options.max_bins);
    if (coded.coding.values > 1) own.derived.push_back(std::move(coded));
  }
  return own;
}

/// A sparse table of the features that `codes` has, and of the others as `read` gives them.
CodedTable extended(SparseCodes codes, std::span<const FeatureCoding> features,
                    const CodedTable::ReadCodes& read) {
  std::vector<std::uint32_t> column(codes.rows);
  for (std::size_t feature = codes.usual.size(); feature < features.size(); ++feature) {
    read(feature, 0, column);
    codes.append(SparseFeature::of(column));
  }
  return {features, std::move(codes)};
}

}  // namespace

DerivedTable::DerivedTable(const Table& table, const CodedTable& coded, const TrainingRows& rows,
                           const BoostPlan& plan, Job& job)
    : cells_(table, coded), bags_(plan.bags()) {
  std::vector<OwnFeatures> by_member(plan.options.members);
  job.begin("deriving features", by_member.size());
  job.parallel_for(by_member.size(), [&](std::size_t member, std::size_t /*worker*/) {
    Job own = job.nested();
    by_member[member] = derive_for_member(coded, cells_, rows, plan, member, own);
    job.advance();
  });

  std::vector<FeatureCoding> codings(coded.features().begin(), coded.features().end());
  std::vector<std::vector<std::uint8_t>> codes;
  for (OwnFeatures& own : by_member) {
    for (CodedDerivation& one : own.derived) {
      own.columns.push_back(codings.size());
      codings.push_back(std::move(one.coding));
      codes.push_back(std::move(one.codes));
      derivations_.push_back(std::move(one.derivation));
    }
    features_by_member_.push_back(std::move(own.columns));
  }
  cells_.keep_sources(derivations_);
  if (derivations_.empty()) return;
  const std::size_t columns = coded.features().size();
  const auto read = [&](std::size_t feature, std::size_t first, std::span<std::uint32_t> to) {
    if (feature < columns) return coded.read(feature, first, to);
    std::copy_n(&codes[feature - columns][first], to.size(), to.begin());
  };
  table_ = coded.sparse() != nullptr ? extended(*coded.sparse(), codings, read)
                                     : CodedTable(codings, coded.rows(), read, job);
}

std::span<const std::vector<std::uint32_t>> DerivedTable::features_for(
    const BoostPlan& plan) const {
  if (plan.options.max_derived == 0 && features_by_member_.empty()) return {};
  if (plan.seed != bags_.seed || plan.leaves_out_folds != bags_.leaves_out_folds ||
      plan.options.members > std::ssize(features_by_member_)) {
    throw std::logic_error("the features were derived for other boosters");
  }
  return features_by_member_;
}

std::uint32_t DerivedTable::code(std::size_t index, std::size_t row, std::size_t donor,
                                 std::uint32_t donated) const {
  const double value = derivations_[index].value(
      [&](std::uint32_t feature) { return cells_.at(feature == donated ? donor : row, feature); });
  const CodedFeature& coded = std::span(table_->features()).last(derivations_.size())[index];
  if (std::isnan(value)) return coded.values;
  // A value lies in the last bin whose centre it reaches, or in the next.
  const std::uint32_t bin = coded.bins.last_up_to(value, 0, coded.values);
  return coded.bins.edge(bin) < value ? bin + 1 : bin;
}

CodedTable DerivedTable::as_new_rows(std::span<const std::uint32_t> rows, Job& job) const {
  const std::vector<FeatureCoding> codings(table_->features().begin(), table_->features().end());
  const std::size_t columns = codings.size() - derivations_.size();
  const auto read = [&](std::size_t feature, std::size_t first, std::span<std::uint32_t> to) {
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::uint32_t row = rows[first + i];
      to[i] = feature < columns ? table_->code(row, feature) : code(feature - columns, row, row, 0);
    }
  };
  if (table_->sparse() == nullptr) return {codings, rows.size(), read, job};
  return extended(table_->sparse_select(rows, columns), codings, read);
}

}  // namespace rocwood
