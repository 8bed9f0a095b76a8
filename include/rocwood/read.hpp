// Reading tables from files: delimited text, ARFF and LIBSVM, plain or gzipped.
// The path "-" is standard input. docs/reference/input.md says how each guess is made.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/control.hpp"
#include "rocwood/source.hpp"

namespace ROCWOOD_API rocwood {

enum class FileFormat { kCsv, kArff, kLibsvm };
enum class Encoding { kUtf8, kUtf16Le, kUtf16Be, kWindows1252 };

/// The form of a file. Whatever is left unset is found from the file itself.
struct ReadOptions {
  std::optional<FileFormat> format = {};  ///< --format csv|arff|libsvm
  std::optional<Encoding> encoding = {};  ///< For any other, see `encoding_name`.
  std::optional<char> delimiter = {};     ///< --delimiter; ' ' is any run of spaces and tabs.
  std::optional<char> quote = {};         ///< --quote; '\0' (none) makes quotes plain text.
  std::optional<char> decimal = {};       ///< --decimal: '.' or ','. The other marks thousands.
  std::optional<std::uint64_t> skip_lines = {};  ///< --skip-lines: lines above the table.
  std::optional<bool> header = {};               ///< --header, --no-header
  std::optional<bool> row_names = {};  ///< --row-names, --no-row-names: column 1 is no feature.
  std::optional<DateOrder> date_order = {};  ///< --date-order dmy|mdy

  /// --missing: the spellings of a missing value, in place of the usual ones. An empty cell is
  /// always missing.
  std::optional<std::vector<std::string>> missing = {};

  std::string encoding_name = {};      ///< --encoding: any name that iconv knows.
  std::optional<int> first_year = {};  ///< --first-year: where two-digit years begin.

  // For the binary formats, which only the command that pip installs reads.
  std::string sheet = {};                 ///< --sheet: a name, or a position from 1.
  std::optional<bool> value_labels = {};  ///< --value-labels, --no-value-labels
};

/// Labelled rows to train on. Every column without another role is a feature.
Dataset read_dataset(const std::filesystem::path& path, const ColumnRoles& roles,
                     const ReadOptions& options = {}, const Control& control = {});

/// Labelled rows to evaluate a model on: the features that `schema` uses, read as in training.
/// The label, the classes and the groups column (if the file has it) default to the schema's.
/// To read one more column, such as another model's scores, add it to a copy of the schema.
/// If both of the schema's classes are empty, they are found as in training.
Dataset read_dataset(const std::filesystem::path& path, const Schema& schema,
                     const ColumnRoles& roles = {}, const ReadOptions& options = {},
                     const Control& control = {});

/// The votes of an ensemble: as read_dataset(), but every feature must hold numbers.
Dataset read_votes(const std::filesystem::path& path, const ColumnRoles& roles,
                   const ReadOptions& options = {}, const Control& control = {});

/// Consecutive rows of a file.
struct Batch {
  Table features;                              ///< The features that the schema uses.
  std::vector<std::vector<std::string>> kept;  ///< Per kept column, each row's own text.
};

/// Reads rows to be scored, in memory that does not grow with the file.
class BatchReader {
 public:
  /// Throws DataError if the file lacks a feature that `schema` uses, or a column of `keep`.
  BatchReader(const std::filesystem::path& path, const Schema& schema,
              const std::vector<std::string>& keep = {}, const ReadOptions& options = {},
              const Control& control = {});
  BatchReader(BatchReader&&) noexcept;
  BatchReader& operator=(BatchReader&&) noexcept;
  ~BatchReader();

  /// At least one row, or nothing at the end of the file.
  [[nodiscard]] std::optional<Batch> next();

  /// The names of the kept columns.
  [[nodiscard]] std::vector<std::string> kept_names() const;

  /// How the file was read, if not the plain way, and what was doubtful. Complete at its end.
  [[nodiscard]] std::vector<Notice> notices() const;
  [[nodiscard]] std::vector<std::string> notes() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rocwood
