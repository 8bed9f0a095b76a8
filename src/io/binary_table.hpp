// A Parquet file, a workbook or the like, as the bytes of CSV.
#pragma once

#include "base/converters.hpp"
#include "base/job.hpp"
#include "rocwood/read.hpp"

namespace rocwood::reading {

struct BinaryFormat;

/// That of a file that begins with `opening`, or null for text. Throws OptionError for an option
/// that does not apply to the format.
const BinaryFormat* binary_format(std::string_view opening, const ReadOptions& options);

class TableAsCsv {
 public:
  /// `all_bytes` gives the file, for a `path` that is empty because it cannot be read twice.
  /// Throws DataError, which says what to install if nothing here reads the format.
  TableAsCsv(const BinaryFormat& format, const std::filesystem::path& path,
             const std::function<std::string()>& all_bytes, const ReadOptions& options, Job& job);

  /// As InputFile::read().
  std::size_t read(char* into, std::size_t size);

  [[nodiscard]] double share_read() const { return piece_.share; }

  /// Sets the options that the conversion has settled, and tells of its choices.
  void settle(ReadOptions& options, std::vector<Notice>& notices) const;

  /// A `listing` of the columns, for an error, with any other sheets that might have been meant.
  [[nodiscard]] Notice with_sheets(const Notice& listing) const;

 private:
  const BinaryFormat& format_;
  Job& job_;
  ConvertedTable table_;
  CsvPiece piece_;
  std::size_t used_ = 0;
  bool ended_ = false;
};

}  // namespace rocwood::reading
