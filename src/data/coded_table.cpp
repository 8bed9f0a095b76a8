#include "data/coded_table.hpp"

#include <algorithm>
#include <numeric>

#include "data/transpose.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRowsReadAtOnce = 1024;

/// In a wider table, only tiny nodes would be quicker to read by row, which does not repay a copy.
constexpr std::size_t kFewestRowsPerFeature = 8;

}  // namespace

CodedTable::CodedTable(std::span<const FeatureCoding> features, SparseCodes codes)
    : rows_(codes.rows) {
  features_.reserve(features.size());
  for (const FeatureCoding& feature : features) features_.push_back({feature, {}});
  take_sparse(std::move(codes));
}

CodedTable::CodedTable(std::span<const FeatureCoding> features, std::size_t rows,
                       const ReadCodes& read, Job& job)
    : rows_(rows), features_(features.size()) {
  make_room_for_bytes(job);
  job.parallel_for(features.size(), [&](std::size_t index, std::size_t /*worker*/) {
    features_[index] = {features[index], {}};
    if (features[index].is_wide()) features_[index].wide_codes = Buffer<std::uint32_t>(rows);
    std::uint32_t storage[kRowsReadAtOnce];
    for (std::size_t first = 0; first < rows; first += kRowsReadAtOnce) {
      const std::span codes(storage, std::min(kRowsReadAtOnce, rows - first));
      read(index, first, codes);
      store(index, first, codes);
    }
  });
  copy_by_row(job);
}

void CodedTable::make_room_for_bytes(Job& job) {
  column_stride_ = padded_column(rows_);
  by_column_ = Buffer<std::uint8_t>(column_stride_ * features_.size());
  claim_pages({by_column_.data(), by_column_.size()}, job);
}

void CodedTable::take_sparse(SparseCodes codes) {
  std::vector<std::uint32_t> all(features_.size());
  std::iota(all.begin(), all.end(), 0);
  sparse_rows_ = codes.by_column.transposed(all, rows_);
  sparse_ = std::move(codes);
}

SparseCodes CodedTable::sparse_select(std::span<const std::uint32_t> rows,
                                      std::size_t features) const {
  SparseCodes some = {rows.size(), sparse()->usual,
                      sparse_rows_.transposed(rows, features_.size())};
  some.usual.resize(features);
  some.by_column.starts.resize(features + 1);
  some.by_column.entries.resize(some.by_column.starts.back());
  return some;
}

void CodedTable::read(std::size_t feature, std::size_t first,
                      std::span<std::uint32_t> codes) const {
  if (sparse_) {
    std::ranges::fill(codes, sparse_->usual[feature]);
    for (const auto [row, code] : sparse_->entries(feature, first, codes.size())) {
      codes[row - first] = code;
    }
  } else if (features_[feature].is_wide()) {
    std::copy_n(&features_[feature].wide_codes[first], codes.size(), codes.begin());
  } else {
    std::copy_n(by_column().feature(feature) + first, codes.size(), codes.begin());
  }
}

void CodedTable::store(std::size_t index, std::size_t first, std::span<std::uint32_t> codes) {
  CodedFeature& feature = features_[index];
  if (feature.is_wide()) {
    std::copy(codes.begin(), codes.end(), feature.wide_codes.data() + first);
    for (std::uint32_t& code : codes) code = feature.coarse(code);
  }
  std::copy(codes.begin(), codes.end(), &by_column_[index * column_stride_ + first]);
}

void CodedTable::copy_by_row(Job& job) {
  if (rows_ >= kFewestRowsPerFeature * features_.size()) {
    by_row_ = transposed(by_column_.data(), column_stride_, rows_, features_.size(), job);
  }
}

bool CodedTable::any_wide() const {
  return std::any_of(features_.begin(), features_.end(),
                     [](const CodedFeature& feature) { return feature.is_wide(); });
}

}  // namespace rocwood
