#include "data/coded_table.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/random.hpp"
#include "base/sort.hpp"
#include "data/coder.hpp"

namespace rocwood {
namespace {

// Bins come from a sample of one row in sixteen, within these limits.
constexpr std::size_t kSmallestBinSample = 1 << 15;
constexpr std::size_t kLargestBinSample = 1 << 20;

// A task codes a patch that stays in cache however the input is laid out.
constexpr std::size_t kCodingRows = 1024;
constexpr std::size_t kCodingFeatures = 64;

/// One random row from each of equal stretches, so that no period in the table can hide values.
std::vector<std::uint32_t> rows_for_bins(std::size_t rows, std::size_t max_bins,
                                         std::span<const std::uint8_t> unseen) {
  const std::size_t usual = std::clamp(rows / 16, kSmallestBinSample, kLargestBinSample);
  const std::size_t size = max_bins == 0 ? rows : std::min(rows, std::max(usual, 16 * max_bins));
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

/// Odd numbers of cache lines keep the columns from competing for the same cache sets.
std::size_t padded_column(std::size_t rows) { return (pieces(rows, 64) | 1) * 64; }

}  // namespace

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
        sample_(rows_for_bins(table.rows(), max_bins, unseen)),
        work_(columns_.size()) {}

  void build(Job& job) {
    std::vector<std::size_t> pending(columns_.size());
    std::iota(pending.begin(), pending.end(), 0);
    while (!pending.empty()) {
      job.begin("binning", pending.size());
      job.parallel_for(pending.size(), [&](std::size_t task, std::size_t /*worker*/) {
        prepare(pending[task]);
        job.advance();
      });
      code_features(pending, job);
      std::erase_if(pending, [&](std::size_t feature) { return settle(feature); });
    }
  }

 private:
  struct Work {
    NumberCoder numbers;
    LevelCoder levels;
    bool saw_missing = false;
    bool checks_values = false;  // whether bins that are exact on the sample are still in doubt
    std::vector<double> strays;  // values that the sample lacked
  };

  void prepare(std::size_t index) {
    const Column& column = columns_[index];
    CodedFeature& feature = coded_.features_[index];
    feature.categorical = column.is_categorical();
    if (feature.categorical) {
      feature.levels = levels_in_use(column);
      feature.values = static_cast<std::uint32_t>(feature.levels.size());
      work_[index].levels = LevelCoder(column, feature.levels);
    } else {
      choose_bins(column, feature, work_[index]);
    }
    if (feature.is_wide()) feature.wide_codes = Buffer<std::uint32_t>(coded_.rows_);
  }

  void choose_bins(const Column& column, CodedFeature& feature, Work& work) const {
    const bool first_try = work.strays.empty();
    std::vector<double> values = work.strays;
    values.reserve(values.size() + sample_.size());
    for (const std::uint32_t row : sample_) {
      const double value = column.number(row);
      if (std::isnan(value)) {
        feature.has_missing = true;
      } else {
        values.push_back(value);
      }
    }
    sort_values(values);
    const bool needs_last_byte = most_bins_ == kByteCodes && feature.has_missing;
    feature.bins = make_bins(values, most_bins_ - (needs_last_byte ? 1 : 0));
    feature.values = feature.bins.count();
    work.numbers = NumberCoder(feature.bins.edges);
    work.checks_values = first_try && feature.bins.exact && sample_.size() < coded_.rows_;
  }

  void code_features(std::span<const std::size_t> features, Job& job) {
    const std::size_t across = pieces(features.size(), kCodingFeatures);
    const std::size_t patches = across * pieces(coded_.rows_, kCodingRows);
    job.begin("coding", patches);
    job.parallel_for(patches, [&](std::size_t patch, std::size_t /*worker*/) {
      const std::size_t first_row = patch / across * kCodingRows;
      const std::size_t first = patch % across * kCodingFeatures;
      std::uint32_t storage[kCodingRows];
      const std::span codes(storage, std::min(kCodingRows, coded_.rows_ - first_row));
      for (std::size_t i = first; i < std::min(first + kCodingFeatures, features.size()); ++i) {
        code_rows(features[i], first_row, codes);
        store(features[i], first_row, codes);
      }
      job.advance();
    });
  }

  void code_rows(std::size_t index, std::size_t first, std::span<std::uint32_t> codes) {
    const Column& column = columns_[index];
    Work& work = work_[index];
    const std::size_t missing = column.is_categorical() ? work.levels.code(column, first, codes)
                                                        : work.numbers.code(column, first, codes);
    if (work.checks_values) collect_strays(index, first, codes);
    if (missing == 0) return;
    const std::uint32_t missing_code = coded_.features_[index].values;
    for (std::uint32_t& code : codes) code = std::min(code, missing_code);
    const std::lock_guard lock(mutex_);
    work.saw_missing = true;
  }

  void collect_strays(std::size_t index, std::size_t first, std::span<const std::uint32_t> codes) {
    const std::vector<double>& centres = coded_.features_[index].bins.centres;
    std::vector<double> strays;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] == kMissingCode) continue;
      const double value = columns_[index].number(first + i);
      const bool known = codes[i] < centres.size() && centres[codes[i]] == value;
      if (!known && (unseen_.empty() || unseen_[first + i] == 0)) strays.push_back(value);
    }
    if (strays.empty()) return;
    const std::lock_guard lock(mutex_);
    work_[index].strays.insert(work_[index].strays.end(), strays.begin(), strays.end());
  }

  void store(std::size_t index, std::size_t first, std::span<std::uint32_t> codes) {
    CodedFeature& feature = coded_.features_[index];
    if (feature.is_wide()) {
      std::copy(codes.begin(), codes.end(), feature.wide_codes.data() + first);
      for (std::uint32_t& code : codes) code = feature.coarse(code);
    }
    std::copy(codes.begin(), codes.end(),
              &coded_.by_column_[index * coded_.column_stride_ + first]);
    const std::size_t stride = columns_.size();
    std::uint8_t* cells = &coded_.by_row_[first * stride + index];
    for (std::size_t i = 0; i < codes.size(); ++i) cells[i * stride] = codes[i];
  }

  /// Takes in what coding found, and says whether the codes can stand.
  bool settle(std::size_t index) {
    CodedFeature& feature = coded_.features_[index];
    const Work& work = work_[index];
    const bool was_wide = feature.is_wide();
    feature.has_missing = work.saw_missing;
    return feature.is_wide() == was_wide && (!work.checks_values || work.strays.empty());
  }

  CodedTable& coded_;
  const std::vector<Column>& columns_;
  std::size_t most_bins_;
  std::span<const std::uint8_t> unseen_;
  std::vector<std::uint32_t> sample_;
  std::vector<Work> work_;
  std::mutex mutex_;
};

CodedTable::CodedTable(const Table& table, std::size_t max_bins,
                       std::span<const std::uint8_t> unseen, Job& job)
    : rows_(table.rows()),
      column_stride_(padded_column(rows_)),
      features_(table.columns().size()),
      by_column_(column_stride_ * features_.size()),
      by_row_(rows_ * features_.size()) {
  claim_pages({by_column_.data(), by_column_.size()}, job);
  claim_pages({by_row_.data(), by_row_.size()}, job);
  Builder(*this, table, max_bins, unseen).build(job);
}

bool CodedTable::any_wide() const {
  return std::any_of(features_.begin(), features_.end(),
                     [](const CodedFeature& feature) { return feature.is_wide(); });
}

}  // namespace rocwood
