// Reading the rows of a table into columns, a round of chunks at a time. The chunks of a round are
// parsed in parallel and joined in file order, so threads change neither a result nor an error.
#pragma once

#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/number_array.hpp"
#include "io/piece.hpp"
#include "io/table_file.hpp"

namespace rocwood::reading {

/// A column as it was read: numbers, or else fields that are still as the file has them.
struct RawColumn {
  std::optional<Column> numbers;
  Dictionary fields;
  std::vector<std::int32_t> codes;  ///< Per row, into `fields`.
};

class RowReader {
 public:
  /// `forms` has one entry per column of the file.
  RowReader(TableFile& file, const std::vector<Form>& forms);

  /// Adds some rows to those waiting, unless it returns false at the end of the file.
  bool read_more();

  /// Hands over the waiting rows, with one entry per column of the file.
  std::vector<RawColumn> take();

  std::vector<RawColumn> read_all();

  [[nodiscard]] std::size_t waiting_rows() const { return rows_; }

 private:
  struct Chunk {
    Piece piece;
    std::exception_ptr failure;
    bool is_last = false;
    std::size_t first_row = 0;
    std::uint64_t lines_above = 0;
    std::vector<std::vector<std::int32_t>> final_codes;  // per text column and code of the piece
  };

  Chunk* cut_chunk(std::string& text);
  void parse_next_chunk(std::string& text);
  void place_chunks();
  void join_fields(std::size_t text_column);
  void copy_cells(const Chunk& chunk);
  void require_room_for(std::size_t rows) const;
  void append_entries(const Piece& piece);
  Table take_entries();
  double sum_of(std::size_t numeric_column);
  [[nodiscard]] bool has_level(std::size_t column, const std::string& cell) const;
  bool are_totals(const std::vector<std::string>& cells);
  void settle_footer();

  TableFile& file_;
  Plan plan_;
  std::size_t chunk_bytes_;
  std::vector<std::string> texts_;  // per worker
  std::vector<Chunk> chunks_;

  std::timed_mutex cutting_;  // guards the stream and the next two
  std::size_t chunks_cut_ = 0;
  bool stream_failed_ = false;

  bool reads_all_ = false;
  std::size_t rows_ = 0;
  std::uint64_t lines_;
  std::vector<NumberArray> numbers_;
  std::vector<RawColumn> text_;
  struct {
    std::vector<std::int64_t> starts = {0};
    std::vector<std::int32_t> indexes;
    std::vector<double> values;
  } sparse_;  // a CSR matrix

  std::vector<double> taken_sums_;  // per numeric column, of the rows that were handed over
  std::string footer_;              // may be totals, so it waits for the rows above it
  std::string last_row_;            // the footer, once it has turned out to be a row
};

}  // namespace rocwood::reading
