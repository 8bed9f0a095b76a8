// A training table, coded once for all trees.
//
// A value's code is its bin or level; a missing value's is one past the last of those. A feature
// is *narrow* when its codes fit a byte, as they do by default, and *wide* otherwise.
//
// A table of sparse columns with few entries keeps sparse codes in place of the bytes and the wide
// codes. The codes are those of its dense copy, so the layout never changes a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "data/bins.hpp"
#include "data/sparse_codes.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

inline constexpr std::uint32_t kByteCodes = 256;

/// A wide number also has a byte code: its place among this many even ranges of its codes, or this
/// number when it is missing.
inline constexpr std::uint32_t kCoarseBins = kByteCodes - 1;

/// What a feature's codes mean.
struct FeatureCoding {
  bool categorical = false;
  bool has_missing = false;
  std::uint32_t values = 0;  ///< How many bins or levels there are: the code of a missing value.
  Bins bins;
  std::vector<std::string> levels;
  std::int8_t direction = 0;  ///< 1 if the score may only rise with it, or -1 if only fall.

  [[nodiscard]] std::uint32_t codes() const { return values + (has_missing ? 1 : 0); }
  [[nodiscard]] std::uint8_t coarse(std::uint32_t code) const {
    return static_cast<std::uint8_t>(std::uint64_t{code} * kCoarseBins / values);
  }
  [[nodiscard]] bool is_constant() const { return codes() < 2; }
  /// A category keeps a code free for levels that are yet to be seen.
  [[nodiscard]] bool is_wide() const { return (categorical ? values + 1 : codes()) > kByteCodes; }

  /// With exact bins: whether a number, which has this code, lacks a bin of its own.
  [[nodiscard]] bool is_stray(std::uint32_t code, double value) const {
    return code >= values || bins.centre(code) != value;
  }
};

struct CodedFeature : FeatureCoding {
  Buffer<std::uint32_t> wide_codes;  ///< Per row, for a wide feature of a dense table.
};

/// The rows that bins are chosen from, ascending, without those whose entry in `unseen` is not 0.
std::vector<std::uint32_t> rows_for_bins(std::size_t rows, std::size_t max_bins,
                                         std::span<const std::uint8_t> unseen);

/// Gives a numeric feature at most `most` bins, for the values in those rows and the strays.
void choose_bins(const Column& column, std::span<const std::uint32_t> rows,
                 std::span<const double> strays, std::size_t most, FeatureCoding& feature);

/// The byte codes in one of two orders.
struct ByteView {
  const std::uint8_t* codes;
  std::size_t row_stride;
  std::size_t feature_stride;

  [[nodiscard]] const std::uint8_t* feature(std::size_t index) const {
    return codes + index * feature_stride;
  }
};

class CodedTable {
 public:
  /// Codes every row. `max_bins` 0 gives each distinct value a bin. Rows whose entry in `unseen`
  /// is not 0 have no say in the bins; it may be empty.
  CodedTable(const Table& table, std::size_t max_bins, std::span<const std::uint8_t> unseen,
             Job& job);

  /// For rows that were coded elsewhere. read(feature, first, codes) fills in some rows' codes.
  using ReadCodes = std::function<void(std::size_t, std::size_t, std::span<std::uint32_t>)>;
  CodedTable(std::span<const FeatureCoding> features, std::size_t rows, const ReadCodes& read,
             Job& job);
  CodedTable(std::span<const FeatureCoding> features, SparseCodes codes);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<CodedFeature>& features() const { return features_; }
  [[nodiscard]] bool any_wide() const;
  void constrain(std::size_t feature, std::int8_t direction) {
    features_[feature].direction = direction;
  }

  /// Null unless the table is sparse, in which case it has no byte views.
  [[nodiscard]] const SparseCodes* sparse() const { return sparse_ ? &*sparse_ : nullptr; }
  /// The entries of each row of a sparse table.
  [[nodiscard]] const EntryLists& sparse_rows() const { return sparse_rows_; }
  /// The codes of some rows of a sparse table, in its first so many features.
  [[nodiscard]] SparseCodes sparse_select(std::span<const std::uint32_t> rows,
                                          std::size_t features) const;

  /// In either layout, the codes of one feature's rows from `first` on.
  void read(std::size_t feature, std::size_t first, std::span<std::uint32_t> codes) const;

  /// Many rows of a few features touch the fewest cache lines by column, and few rows by row.
  /// A very wide table is kept only by column, so always go by a view's strides.
  [[nodiscard]] ByteView by_column() const { return {by_column_.data(), 1, column_stride_}; }
  [[nodiscard]] ByteView by_row() const {
    return by_row_.size() > 0 ? ByteView{by_row_.data(), features_.size(), 1} : by_column();
  }

  [[nodiscard]] std::uint32_t code(std::size_t row, std::size_t feature) const {
    if (sparse_) return sparse_->code(row, feature);
    const CodedFeature& coded = features_[feature];
    const ByteView bytes = by_row();
    return coded.is_wide() ? coded.wide_codes[row] : bytes.feature(feature)[row * bytes.row_stride];
  }

 private:
  class Builder;

  void make_room_for_bytes(Job& job);
  void take_sparse(SparseCodes codes);
  /// It overwrites `codes`.
  void store(std::size_t index, std::size_t first, std::span<std::uint32_t> codes);
  void copy_by_row(Job& job);

  std::size_t rows_;
  std::size_t column_stride_ = 0;
  std::vector<CodedFeature> features_;
  Buffer<std::uint8_t> by_column_;
  Buffer<std::uint8_t> by_row_;
  std::optional<SparseCodes> sparse_;
  EntryLists sparse_rows_;
};

}  // namespace rocwood
