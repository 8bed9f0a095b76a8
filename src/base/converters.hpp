// Binary tables are left to the libraries that Python has for them. The program that pip installs
// lends it these two functions, which turn such a table into CSV and back as it streams past. So
// every command reads it by the rules for text, and gets what it would get from the table as CSV.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rocwood {

struct BinaryTable {
  std::string_view format;     ///< As src/io/binary_table.cpp names it.
  std::filesystem::path path;  ///< Empty for a pipe or a gzipped file, which is in `bytes`.
  std::string bytes;
  std::string sheet;     ///< Empty for the first.
  std::string encoding;  ///< Empty for the one that the file declares.
  bool value_labels;
  bool decimal_comma;  ///< Numbers must be spelled as those are that a sheet holds as text.
};

struct CsvPiece {
  std::string text;  ///< Empty at the end.
  double share = 0;  ///< Of the table, with the pieces before it.
};

struct ConvertedTable {
  std::function<CsvPiece()> next;   ///< Any thread may call it, one at a time.
  std::vector<std::string> sheets;  ///< The one that is read, and any others that were passed over.
  std::vector<std::string> labelled;  ///< The columns whose codes gave way to their labels.
};

/// Takes whole rows of CSV, from the header on, and gives the next bytes of a Parquet file. No rows
/// end the file.
using ParquetEncoder = std::function<std::string(std::string_view rows)>;

/// What CSV does not tell of the types in a table of scores.
struct ScoreColumns {
  std::array<std::string, 2> classes = {};
  std::vector<std::string> kept =
      {};                     ///< The first columns, as the table that was read names them.
  bool only_numbers = false;  ///< In all columns after those, whatever their names.
};

/// Each gives nothing if its library is not installed. A failure is a std::runtime_error.
struct Converters {
  std::function<std::optional<ConvertedTable>(const BinaryTable&)> to_csv = {};
  std::function<ParquetEncoder(const ScoreColumns&)> to_parquet = {};
};

/// Those of the program that is running. Elsewhere they are empty.
inline Converters converters;

}  // namespace rocwood
