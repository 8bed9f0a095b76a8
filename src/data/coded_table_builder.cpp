// Chooses the bins of a table and codes its cells.
#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "base/random.hpp"
#include "base/sort.hpp"
#include "data/coded_table.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood {
namespace {

// Bins come from a sample of one row in sixteen, within these limits.
constexpr std::size_t kSmallestBinSample = 1 << 15;
constexpr std::size_t kLargestBinSample = 1 << 20;

// A task codes a patch that stays in cache however the input is laid out.
constexpr std::size_t kCodingRows = 1024;
constexpr std::size_t kCodingFeatures = 64;

// A task that codes whole columns copies up to so many at once, of so many cells in all.
constexpr std::size_t kPackedColumns = 16;
constexpr std::size_t kPackedCells = 1 << 19;

std::size_t bin_sample_size(std::size_t rows, std::size_t max_bins) {
  const std::size_t usual = std::clamp(rows / 16, kSmallestBinSample, kLargestBinSample);
  return max_bins == 0 ? rows : std::min(rows, std::max(usual, 16 * max_bins));
}

/// Lays the cells of each of these columns side by side, so that reading them again is cheap.
/// Neighbours often share cache lines, so all are read a few rows at a time.
template <class T>
void pack_columns(std::span<Column> columns) {
  constexpr std::ptrdiff_t kRowsAtOnce = 64;
  std::vector<Column*> spread;
  for (Column& column : columns) {
    const bool is_of_type = column.type() == (sizeof(T) == sizeof(float) ? Column::Type::kFloat
                                                                         : Column::Type::kDouble);
    if (is_of_type && !column.is_sparse() && column.stride() != 1) spread.push_back(&column);
  }
  if (spread.empty()) return;
  const auto rows = static_cast<std::ptrdiff_t>(columns[0].rows());
  const auto cells = std::make_shared<Buffer<T>>(spread.size() * rows);
  for (std::ptrdiff_t first = 0; first < rows; first += kRowsAtOnce) {
    T* to = cells->data();
    for (const Column* column : spread) {
      const T* from = static_cast<const T*>(column->data());
      const std::ptrdiff_t stride = column->stride();
      for (auto row = first; row < std::min(first + kRowsAtOnce, rows); ++row)
        to[row] = from[row * stride];
      to += rows;
    }
  }
  for (std::size_t i = 0; i < spread.size(); ++i) {
    *spread[i] = Column::view({}, cells->data() + i * rows, rows, 1, cells);
  }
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

/// A byte has no room for the code of a missing value beside 256 bins.
std::size_t most_bins_of(const FeatureCoding& feature, std::size_t most) {
  return most - (most == kByteCodes && feature.has_missing ? 1 : 0);
}

bool stays_sparse(const Table& table) {
  std::size_t stored = 0;
  for (const Column& column : table.columns()) stored += stored_cells(column);
  return std::ranges::any_of(table.columns(), &Column::is_sparse) &&
         are_few_cells(stored, table.rows(), table.columns().size());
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
  feature.bins = make_bins(values, most_bins_of(feature, most));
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
    if (sample_size_ == coded_.rows_ || std::ranges::any_of(columns_, &Column::is_sparse)) {
      build_by_feature(job);
    } else {
      build_by_patch(job);
    }
  }

  SparseCodes build_sparse(Job& job) {
    is_sampled_.resize(coded_.rows_);
    for (const std::uint32_t row : sample_) is_sampled_[row] = 1;
    seen_rows_ = unseen_.empty() ? coded_.rows_ : std::ranges::count(unseen_, 0);
    sparse_.resize(columns_.size());
    build_by_feature(job);

    SparseCodes codes = {coded_.rows_};
    std::size_t entries = 0;
    for (const SparseFeature& feature : sparse_) entries += feature.entries.size();
    codes.by_column.entries.reserve(entries);
    for (SparseFeature& feature : sparse_) codes.append(std::exchange(feature, {}));
    return codes;
  }

 private:
  struct Work {
    std::size_t index;
    Column column;
    NumberCoder numbers = {};
    LevelCoder levels = {};
    bool saw_missing = false;
    bool checks_values = false;  // whether bins that are exact on the sample are still in doubt
    std::vector<double> strays = {};        // values that the sample lacked
    std::size_t stray_fills = 0;            // and so many more, which are a sparse column's fill
    std::vector<std::uint32_t> codes = {};  // of a dense column of a sparse table

    [[nodiscard]] bool has_strays() const { return !strays.empty() || stray_fills > 0; }
  };

  [[nodiscard]] bool is_sparse() const { return !sparse_.empty(); }
  [[nodiscard]] bool is_seen(std::size_t row) const { return unseen_.empty() || unseen_[row] == 0; }

  /// Binning reads the whole column, so it is coded at once. Its coder, which can be larger than
  /// its codes, then lives only for a moment.
  void build_by_feature(Job& job) {
    job.begin("binning", columns_.size());
    const std::size_t width = std::clamp<std::size_t>(
        std::min(kPackedCells / (coded_.rows_ + 1), columns_.size() / (4 * job.threads())), 1,
        kPackedColumns);
    job.parallel_for(pieces(columns_.size(), width), [&](std::size_t task, std::size_t /*worker*/) {
      const std::size_t first = task * width;
      const std::span own =
          std::span(columns_).subspan(first, std::min(width, columns_.size() - first));
      std::vector<Column> columns(own.begin(), own.end());
      pack_columns<float>(columns);
      pack_columns<double>(columns);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool expands = columns[i].is_sparse() && !is_sparse();
        Work work = {first + i, expands ? expanded(columns[i]) : std::move(columns[i])};
        do {
          prepare(work);
          code_column(work, job);
        } while (!settle(work));
        if (!work.codes.empty()) sparse_[first + i] = SparseFeature::of(work.codes);
      }
      job.advance(columns.size());
    });
  }

  void code_column(Work& work, Job& job) {
    if (work.column.is_sparse()) {
      code_entries(work);
      if (work.index % kCodingFeatures == 0) job.check();
      return;
    }
    if (is_sparse()) work.codes.resize(coded_.rows_);
    for (std::size_t row = 0; row < coded_.rows_; row += kCodingRows) {
      code_rows(work, row);
      job.check();
    }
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
    if (feature.is_wide() && !is_sparse()) feature.wide_codes = Buffer<std::uint32_t>(coded_.rows_);
  }

  void bin_numbers(CodedFeature& feature, Work& work) const {
    if (work.column.is_sparse()) {
      bin_entries(feature, work);
    } else {
      choose_bins(work.column, sample_, work.strays, most_bins_, feature);
    }
    work.numbers = NumberCoder(feature.bins.edges());
    work.checks_values =
        !work.has_strays() && feature.bins.is_exact() && sample_size_ < coded_.rows_;
  }

  /// As choose_bins() would for the dense copy.
  void bin_entries(CodedFeature& feature, const Work& work) const {
    std::vector<double> values = work.strays;
    values.reserve(values.size() + work.column.stored_rows().size() + 1);
    std::size_t fills = sample_.size() + work.stray_fills;
    for_each_entry(work.column, [&](std::uint32_t row, double value) {
      if (is_sampled_[row] == 0) return;
      --fills;
      feature.has_missing |= std::isnan(value);
      if (!std::isnan(value)) values.push_back(value);
    });
    if (values.size() > 1) sort_values(values);
    const double fill = work.column.fill();
    feature.has_missing |= std::isnan(fill) && fills > 0;
    feature.bins = make_bins(std::move(values), fill, std::isnan(fill) ? 0 : fills,
                             most_bins_of(feature, most_bins_));
    feature.values = feature.bins.count();
  }

  void code_entries(Work& work) {
    const CodedFeature& feature = coded_.features_[work.index];
    const Column& column = work.column;
    const auto is_stray = [&](std::uint32_t code, double value) {
      return work.checks_values && code != kMissingCode && feature.is_stray(code, value);
    };
    const std::uint32_t fill_code = work.numbers.code(column.fill());
    SparseFeature& coded = sparse_[work.index] = {std::min(fill_code, feature.values)};
    coded.entries.reserve(column.stored_rows().size());
    std::size_t seen_fills = seen_rows_;
    for_each_entry(column, [&](std::uint32_t row, double value) {
      const std::uint32_t code = work.numbers.code(value);
      work.saw_missing |= code == kMissingCode;
      seen_fills -= is_seen(row) ? 1 : 0;
      if (is_stray(code, value) && is_seen(row)) work.strays.push_back(value);
      const std::uint32_t own = std::min(code, feature.values);
      if (own != coded.usual) coded.entries.push_back({row, own});
    });
    work.saw_missing |= fill_code == kMissingCode && column.stored_rows().size() < column.rows();
    if (is_stray(fill_code, column.fill())) work.stray_fills = seen_fills;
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
    if (is_sparse()) {
      std::ranges::copy(codes, &work.codes[first]);
    } else {
      coded_.store(work.index, first, codes);
    }
  }

  void collect_strays(Work& work, std::size_t first, std::span<const std::uint32_t> codes) {
    const CodedFeature& feature = coded_.features_[work.index];
    std::vector<double> strays;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] == kMissingCode) continue;
      const double value = work.column.number(first + i);
      if (!feature.is_stray(codes[i], value)) continue;
      if (is_seen(first + i)) strays.push_back(value);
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
    return feature.is_wide() == was_wide && (!work.checks_values || !work.has_strays());
  }

  CodedTable& coded_;
  const std::vector<Column>& columns_;
  std::size_t most_bins_;
  std::span<const std::uint8_t> unseen_;
  std::size_t sample_size_;  // with the unseen rows, which sample_ lacks
  std::vector<std::uint32_t> sample_;
  std::mutex mutex_;

  // For a sparse table:
  std::vector<std::uint8_t> is_sampled_;
  std::size_t seen_rows_ = 0;
  std::vector<SparseFeature> sparse_;
};

CodedTable::CodedTable(const Table& table, std::size_t max_bins,
                       std::span<const std::uint8_t> unseen, Job& job)
    : rows_(table.rows()), features_(table.columns().size()) {
  Builder builder(*this, table, max_bins, unseen);
  if (stays_sparse(table)) {
    take_sparse(builder.build_sparse(job));
    return;
  }
  make_room_for_bytes(job);
  builder.build(job);
  copy_by_row(job);
}

}  // namespace rocwood
