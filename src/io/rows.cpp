#include "io/rows.hpp"

#include <chrono>
#include <limits>

#include "base/limits.hpp"
#include "base/resources.hpp"
#include "data/sparse_columns.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kChunksPerThread = 16;
constexpr std::size_t kMostChunksPerRound = 256;

/// A sparse row of two bytes fills every dense column, so its chunks are cut to bound their cells.
constexpr std::size_t kSparseChunkBytesTimesColumns = 16 * kChunkBytes;

/// Room for this many times the rows that the file's size suggests.
constexpr double kSpareRowFactor = 1.03;

/// The file is taken to have at least this share of them.
constexpr double kFewestRowsFactor = 0.5;

/// A total is rounded, as the cells above it may be.
constexpr double kTotalTolerance = 1e-3;

constexpr auto kLockWait = std::chrono::milliseconds(50);

double decoded(double value, const Missing& missing) {
  return missing.is_code(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

std::size_t chunk_bytes_for(const Plan& plan) {
  if (plan.layout.format == FileFormat::kCsv) return kChunkBytes;
  const std::size_t dense = plan.numeric_columns.size() + plan.text_columns.size();
  return std::clamp<std::size_t>(kSparseChunkBytesTimesColumns / (dense + 1), 1, kChunkBytes);
}

}  // namespace

RowReader::RowReader(TableFile& file, const std::vector<Form>& forms)
    : file_(file),
      plan_(file.layout, forms, file.missing),
      chunk_bytes_(chunk_bytes_for(plan_)),
      texts_(file.job.threads()),
      chunks_(std::min(kChunksPerThread * file.job.threads(), kMostChunksPerRound)),
      lines_(file.stream.skipped_lines()),
      numbers_(plan_.numeric_columns.size()),
      text_(plan_.text_columns.size()),
      taken_sums_(numbers_.size()) {}

RowReader::Chunk* RowReader::cut_chunk(std::string& text) {
  // The thread that holds the lock may be waiting on a pipe, and only the caller's sees Ctrl-C.
  std::unique_lock lock(cutting_, std::defer_lock);
  while (!lock.try_lock_for(kLockWait)) file_.job.check();
  if (stream_failed_) return nullptr;
  Chunk& chunk = chunks_[chunks_cut_];
  try {
    if (!last_row_.empty()) {
      text = std::exchange(last_row_, {});
      chunk.is_last = false;
    } else if (file_.stream.next_chunk(text, chunk_bytes_, file_.layout.dialect)) {
      chunk.is_last = file_.stream.done();
    } else {
      return nullptr;
    }
  } catch (const DataError&) {
    chunk.failure = std::current_exception();
    stream_failed_ = true;
  }
  ++chunks_cut_;
  return stream_failed_ ? nullptr : &chunk;
}

void RowReader::parse_next_chunk(std::string& text) {
  Chunk* const chunk = cut_chunk(text);
  if (chunk == nullptr) return;
  try {
    const bool guessed_encoding = file_.stream.decode(text);
    if (chunk->is_last && file_.layout.may_have_totals)
      footer_ = take_footer(text, file_.layout.dialect);
    parse_chunk(text, plan_, chunk->piece);
    chunk->piece.oddities.guessed_encoding = guessed_encoding;
  } catch (const DataError&) {
    chunk->failure = std::current_exception();
  }
}

/// Gives each chunk its rows and lines in the file, and throws the first one's failure.
void RowReader::place_chunks() {
  for (Chunk& chunk : std::span(chunks_).first(chunks_cut_)) {
    try {
      if (chunk.failure) std::rethrow_exception(chunk.failure);
    } catch (const LineError& error) {
      throw error.moved_down(lines_);
    }
    chunk.first_row = std::exchange(rows_, rows_ + chunk.piece.rows);
    chunk.lines_above = std::exchange(lines_, lines_ + chunk.piece.lines);
    chunk.final_codes.resize(text_.size());
    file_.oddities.add(chunk.piece.oddities);
  }
  if (rows_ > limits::kRows) throw msg::over_limit(limits::kRows, "rows");
}

void RowReader::join_fields(std::size_t text_column) {
  RawColumn& column = text_[text_column];
  column.codes.resize(rows_);
  for (Chunk& chunk : std::span(chunks_).first(chunks_cut_)) {
    const Dictionary& fields = chunk.piece.fields[text_column];
    std::vector<std::int32_t>& codes = chunk.final_codes[text_column];
    codes.resize(fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      codes[i] = column.fields.add(fields.text(i), chunk.lines_above + fields.first_line(i));
    }
  }
  if (column.fields.size() > limits::kLevels) {
    throw msg::too_many_values(file_.layout.names[plan_.text_columns[text_column]],
                               limits::kLevels);
  }
}

void RowReader::copy_cells(const Chunk& chunk) {
  const Piece& piece = chunk.piece;
  const Missing& missing = file_.missing;
  for (std::size_t j = 0, width = numbers_.size(); j < width && piece.rows > 0; ++j) {
    double* const cells = numbers_[j].data() + chunk.first_row;
    for (std::size_t row = 0; row < piece.rows; ++row) cells[row] = piece.numbers[row * width + j];
    const Form& form = plan_.slots[plan_.numeric_columns[j]].form;
    if (form.kind != Kind::kNumber || form.weight) continue;
    for (const double code : missing.codes()) {
      std::replace(cells, cells + piece.rows, code, std::numeric_limits<double>::quiet_NaN());
    }
  }
  for (std::size_t j = 0, width = text_.size(); j < width; ++j) {
    for (std::size_t row = 0; row < piece.rows; ++row) {
      text_[j].codes[chunk.first_row + row] = chunk.final_codes[j][piece.codes[row * width + j]];
    }
  }
}

/// A short file of sparse rows can mean a great many cells in the columns that are not kept sparse.
void RowReader::require_room_for(std::size_t rows) const {
  if (file_.layout.format == FileFormat::kCsv) return;
  const std::size_t row_bytes =
      numbers_.size() * sizeof(double) + text_.size() * sizeof(std::int32_t);
  if (const auto lack = memory_shortage(rows * row_bytes)) {
    throw msg::too_many_cells(rows, numbers_.size() + text_.size(), *lack);
  }
  if (plan_.sparse_columns.empty()) return;
  require_room(rows_, plan_.sparse_columns.size(), sparse_.values.size(), kCostOfTraining);
}

void RowReader::append_entries(const Piece& piece) {
  for (const std::size_t end : piece.row_ends) {
    sparse_.starts.push_back(static_cast<std::int64_t>(sparse_.values.size() + end));
  }
  sparse_.indexes.insert(sparse_.indexes.end(), piece.indexes.begin(), piece.indexes.end());
  for (const double value : piece.values) sparse_.values.push_back(decoded(value, file_.missing));
}

Table RowReader::take_entries() {
  const auto matrix = std::exchange(sparse_, {});
  return Table::view({.rows = rows_,
                      .columns = plan_.sparse_columns.size(),
                      .starts = std::span(matrix.starts),
                      .indexes = std::span(matrix.indexes),
                      .values = std::span(matrix.values),
                      .fill = decoded(0, file_.missing)});
}

double RowReader::sum_of(std::size_t numeric_column) {
  const double* const cells = numbers_[numeric_column].data();
  double sum = taken_sums_[numeric_column];
  for (std::size_t row = 0; row < rows_; ++row) sum += std::isnan(cells[row]) ? 0 : cells[row];
  return sum;
}

bool RowReader::has_level(std::size_t column, const std::string& cell) const {
  const Plan::Slot& slot = plan_.slots[column];
  if (!reads_all_ || slot.form.kind != Kind::kText) return false;
  const Dictionary& fields = text_[slot.index].fields;
  const std::string key = label_key(cell);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (label_key(cell_text(fields.text(i), file_.layout.dialect)) == key) return true;
  }
  return false;
}

/// Whether the file proves it: the cells cannot be a row's, or are the sums of those above.
bool RowReader::are_totals(const std::vector<std::string>& cells) {
  if (cells.size() < plan_.slots.size() || plan_.slots[0].form.is_numeric()) return true;
  if (const auto label = file_.label_column; label && !has_level(*label, cells[*label])) {
    if (text_[plan_.slots[*label].index].fields.size() > 1) return true;
  }
  std::size_t numbers = 0;
  std::size_t sums = 0;
  for (std::size_t j = 0; j < numbers_.size(); ++j) {
    const std::size_t column = plan_.numeric_columns[j];
    const auto total = parse_number(cells[column], plan_.slots[column].form.decimal);
    numbers += total.has_value();
    sums += total && std::abs(total->value - sum_of(j)) < kTotalTolerance * std::abs(total->value);
  }
  return sums > 0 && 2 * sums >= numbers && !has_level(0, cells[0]);
}

void RowReader::settle_footer() {
  const std::vector<std::string> cells =
      split_records(footer_, file_.layout.dialect, 1, 1)[0].cells;
  std::string_view rest = footer_;
  const std::string_view line = take_line(rest);
  if (are_totals(cells)) {
    file_.notices.push_back(msg::totals_skipped(line));
  } else {
    if (!has_level(0, cells[0])) file_.notices.push_back(msg::totals_kept(line));
    last_row_ = footer_;
  }
  footer_.clear();
}

bool RowReader::read_more() {
  if (file_.stream.done() && last_row_.empty()) return false;
  Job& job = file_.job;
  chunks_cut_ = 0;
  job.parallel_for(chunks_.size(), [&](std::size_t /*task*/, std::size_t worker) {
    parse_next_chunk(texts_[worker]);
  });
  place_chunks();

  const double share = reads_all_ ? file_.stream.bytes().share_read() : 0;
  const double likely_rows = share > 0 ? kSpareRowFactor * static_cast<double>(rows_) / share : 0;
  for (const Chunk& chunk : std::span(chunks_).first(chunks_cut_)) append_entries(chunk.piece);
  require_room_for(std::max(rows_, static_cast<std::size_t>(kFewestRowsFactor * likely_rows)));
  for (NumberArray& numbers : numbers_) {
    numbers.grow(rows_, static_cast<std::size_t>(std::min<double>(likely_rows, limits::kRows)));
  }
  job.parallel_for(text_.size(), [&](std::size_t j, std::size_t /*worker*/) { join_fields(j); });
  job.parallel_for(chunks_cut_,
                   [&](std::size_t i, std::size_t /*worker*/) { copy_cells(chunks_[i]); });
  if (!footer_.empty()) settle_footer();
  return true;
}

std::vector<RawColumn> RowReader::take() {
  std::vector<RawColumn> columns(plan_.slots.size());
  for (std::size_t j = 0; j < numbers_.size(); ++j) {
    if (!file_.stream.done()) taken_sums_[j] = sum_of(j);
    columns[plan_.numeric_columns[j]].numbers = numbers_[j].release(rows_);
  }
  for (std::size_t j = 0; j < text_.size(); ++j) {
    columns[plan_.text_columns[j]] = std::exchange(text_[j], {});
  }
  if (!plan_.sparse_columns.empty()) {
    const Table sparse = take_entries();
    for (std::size_t j = 0; j < plan_.sparse_columns.size(); ++j) {
      columns[plan_.sparse_columns[j]].numbers = sparse.columns()[j];
    }
  }
  file_.rows = std::exchange(rows_, 0);
  return columns;
}

std::vector<RawColumn> RowReader::read_all() {
  reads_all_ = true;
  require_room_for(file_.layout.fewest_rows);
  while (read_more()) {
  }
  if (rows_ == 0) throw msg::file_without_rows();
  return take();
}

}  // namespace rocwood::reading
