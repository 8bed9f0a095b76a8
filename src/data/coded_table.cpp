#include "data/coded_table.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "base/random.hpp"
#include "base/sort.hpp"
#include "data/transpose.hpp"

namespace rocwood {
namespace {

// Bins come from a sample of one row in sixteen, within these limits.
constexpr std::size_t kSmallestBinSample = 1 << 15;
constexpr std::size_t kLargestBinSample = 1 << 20;

// A task codes a patch that stays in cache however the input is laid out.
constexpr std::size_t kCodingRows = 1024;
constexpr std::size_t kCodingFeatures = 64;

/// In a wider table, only tiny nodes would be quicker to read by row, which does not repay a copy.
constexpr std::size_t kFewestRowsPerFeature = 32;

std::size_t bin_sample_size(std::size_t rows, std::size_t max_bins) {
  const std::size_t usual = std::clamp(rows / 16, kSmallestBinSample, kLargestBinSample);
  return max_bins == 0 ? rows : std::min(rows, std::max(usual, 16 * max_bins));
}

/// The column with its cells side by side, so that reading it again is cheap.
template <class T>
Column packed(const Column& column) {
  const auto cells = std::make_shared<Buffer<T>>(column.rows());
  const T* cell = static_cast<const T*>(column.data());
  for (std::ptrdiff_t row = 0, rows = std::ssize(*cells); row < rows; ++row) {
    (*cells)[row] = cell[row * column.stride()];
  }
  return Column::view({}, cells->data(), cells->size(), 1, cells);
}

/// The values that these rows have, and the extra ones. They are sorted as T, which is quicker for
/// floats.
template <class T>
std::vector<double> sorted_values(const Column& column, std::span<const std::uint32_t> rows,
                                  std::span<const double> extra) {
  std::vector<T> values(extra.size() + rows.size());
  T* end = std::copy(extra.begin(), extra.end(), values.data());
  const T* cells = static_cast<const T*>(column.data());
  for (const std::uint32_t row : rows) {
    *end = cells[row * column.stride()];
    end += std::isnan(*end) ? 0 : 1;
  }
  sort_values(std::span(values.data(), end));
  return {values.data(), end};
}

}  // namespace

// One random row from each of equal stretches, so that no period in the table can hide values.
std::vector<std::uint32_t> rows_for_bins(std::size_t rows, std::size_t max_bins,
                                         std::span<const std::uint8_t> unseen) {
  const std::size_t size = bin_sample_size(rows, max_bins);
  Random random(0, Purpose::kBins);
  std::vector<std::uint32_t> sample;
  sample.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t begin = i * rows / size;
    const std::size_t row = begin + random.below((i + 1) * rows / size - begin);
    if (unseen.empty() || unseen[row] == 0) sample.push_back(static_cast<std::uint32_t>(row));
  }
  return sample;
}

void choose_bins(const Column& column, std::span<const std::uint32_t> rows,
                 std::span<const double> strays, std::size_t most, FeatureCoding& feature) {
  const auto sort =
      column.type() == Column::Type::kFloat ? sorted_values<float> : sorted_values<double>;
  const std::vector<double> values = sort(column, rows, strays);
  if (values.size() < rows.size() + strays.size()) feature.has_missing = true;
  const bool needs_last_byte = most == kByteCodes && feature.has_missing;
  feature.bins = make_bins(values, most - (needs_last_byte ? 1 : 0));
  feature.values = feature.bins.count();
}

/// Bins a sample, codes all rows, and bins and codes again any feature that the sample misjudged:
/// one with rare values beside a few common ones, or with rare missing values.
class CodedTable::Builder {
 public:
  Builder(CodedTable& coded, const Table& table, std::size_t max_bins,
          std::span<const std::uint8_t> unseen)
      : coded_(coded),
        columns_(table.columns()),
        most_bins_(max_bins == 0 ? table.rows() : max_bins),
        unseen_(unseen),
        sample_size_(bin_sample_size(table.rows(), max_bins)),
        sample_(rows_for_bins(table.rows(), max_bins, unseen)) {}

  void build(Job& job) {
    if (sample_size_ == coded_.rows_) {
      build_by_feature(job);
    } else {
      build_by_patch(job);
    }
  }

 private:
  struct Work {
    std::size_t index;
    Column column;
    NumberCoder numbers = {};
    LevelCoder levels = {};
    bool saw_missing = false;
    bool checks_values = false;  // whether bins that are exact on the sample are still in doubt
    std::vector<double> strays = {};  // values that the sample lacked
  };

  /// Binning reads the whole column, so it is coded at once. Its coder, which can be larger than
  /// its codes, then lives only for a moment.
  void build_by_feature(Job& job) {
    job.begin("binning", columns_.size());
    job.parallel_for(columns_.size(), [&](std::size_t index, std::size_t /*worker*/) {
      const Column& column = columns_[index];
      const auto pack = column.type() == Column::Type::kFloat ? packed<float> : packed<double>;
      Work work = {index, column.stride() == 1 ? column : pack(column)};
      do {
        prepare(work);
        for (std::size_t row = 0; row < coded_.rows_; row += kCodingRows) {
          code_rows(work, row);
          job.check();
        }
      } while (!settle(work));
      job.advance();
    });
  }

  void build_by_patch(Job& job) {
    std::vector<Work> pending;
    pending.reserve(columns_.size());
    for (const Column& column : columns_) pending.push_back({pending.size(), column});
    while (!pending.empty()) {
      job.begin("binning", pending.size());
      job.parallel_for(pending.size(), [&](std::size_t task, std::size_t /*worker*/) {
        prepare(pending[task]);
        job.advance();
      });
      code_patches(pending, job);
      std::erase_if(pending, [&](const Work& work) { return settle(work); });
    }
  }

  void prepare(Work& work) {
    CodedFeature& feature = coded_.features_[work.index];
    feature.categorical = work.column.is_categorical();
    if (feature.categorical) {
      feature.levels = levels_in_use(work.column);
      feature.values = static_cast<std::uint32_t>(feature.levels.size());
      work.levels = LevelCoder(work.column, feature.levels);
    } else {
      bin_numbers(feature, work);
    }
    if (feature.is_wide()) feature.wide_codes = Buffer<std::uint32_t>(coded_.rows_);
  }

  void bin_numbers(CodedFeature& feature, Work& work) const {
    choose_bins(work.column, sample_, work.strays, most_bins_, feature);
    work.numbers = NumberCoder(feature.bins.edges());
    work.checks_values =
        work.strays.empty() && feature.bins.is_exact() && sample_size_ < coded_.rows_;
  }

  void code_patches(std::span<Work> features, Job& job) {
    const std::size_t across = pieces(features.size(), kCodingFeatures);
    const std::size_t patches = across * pieces(coded_.rows_, kCodingRows);
    job.begin("coding", patches);
    job.parallel_for(patches, [&](std::size_t patch, std::size_t /*worker*/) {
      const std::size_t first = patch % across * kCodingFeatures;
      for (std::size_t i = first; i < std::min(first + kCodingFeatures, features.size()); ++i) {
        code_rows(features[i], patch / across * kCodingRows);
      }
      job.advance();
    });
  }

  /// Codes and stores up to kCodingRows rows.
  void code_rows(Work& work, std::size_t first) {
    std::uint32_t storage[kCodingRows];
    const std::span codes(storage, std::min(kCodingRows, coded_.rows_ - first));
    const Column& column = work.column;
    const std::size_t missing = column.is_categorical() ? work.levels.code(column, first, codes)
                                                        : work.numbers.code(column, first, codes);
    if (work.checks_values) collect_strays(work, first, codes);
    if (missing > 0) {
      const std::uint32_t missing_code = coded_.features_[work.index].values;
      for (std::uint32_t& code : codes) code = std::min(code, missing_code);
      const std::lock_guard lock(mutex_);
      work.saw_missing = true;
    }
    coded_.store(work.index, first, codes);
  }

  void collect_strays(Work& work, std::size_t first, std::span<const std::uint32_t> codes) {
    const CodedFeature& feature = coded_.features_[work.index];
    std::vector<double> strays;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] == kMissingCode) continue;
      const double value = work.column.number(first + i);
      if (!feature.is_stray(codes[i], value)) continue;
      if (unseen_.empty() || unseen_[first + i] == 0) strays.push_back(value);
    }
    if (strays.empty()) return;
    const std::lock_guard lock(mutex_);
    work.strays.insert(work.strays.end(), strays.begin(), strays.end());
  }

  /// Takes in what coding found, and says whether the codes can stand.
  bool settle(const Work& work) {
    CodedFeature& feature = coded_.features_[work.index];
    const bool was_wide = feature.is_wide();
    feature.has_missing = work.saw_missing;
    return feature.is_wide() == was_wide && (!work.checks_values || work.strays.empty());
  }

  CodedTable& coded_;
  const std::vector<Column>& columns_;
  std::size_t most_bins_;
  std::span<const std::uint8_t> unseen_;
  std::size_t sample_size_;  // with the unseen rows, which sample_ lacks
  std::vector<std::uint32_t> sample_;
  std::mutex mutex_;
};

CodedTable::CodedTable(std::size_t rows, std::size_t features, Job& job)
    : rows_(rows),
      column_stride_(padded_column(rows_)),
      features_(features),
      by_column_(column_stride_ * features) {
  claim_pages({by_column_.data(), by_column_.size()}, job);
}

CodedTable::CodedTable(const Table& table, std::size_t max_bins,
                       std::span<const std::uint8_t> unseen, Job& job)
    : CodedTable(table.rows(), table.columns().size(), job) {
  Builder(*this, table, max_bins, unseen).build(job);
  copy_by_row(job);
}

CodedTable::CodedTable(std::span<const FeatureCoding> features, std::size_t rows,
                       const ReadCodes& read, Job& job)
    : CodedTable(rows, features.size(), job) {
  job.parallel_for(features.size(), [&](std::size_t index, std::size_t /*worker*/) {
    features_[index] = {features[index], {}};
    if (features[index].is_wide()) features_[index].wide_codes = Buffer<std::uint32_t>(rows);
    std::uint32_t storage[kCodingRows];
    for (std::size_t first = 0; first < rows; first += kCodingRows) {
      const std::span codes(storage, std::min(kCodingRows, rows - first));
      read(index, first, codes);
      store(index, first, codes);
    }
  });
  copy_by_row(job);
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
