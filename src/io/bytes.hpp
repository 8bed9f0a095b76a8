// The bytes of a file or of standard input, unpacked when they are gzip, and as CSV when they
// are a binary table.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "base/job.hpp"
#include "io/binary_table.hpp"

namespace rocwood::reading {

/// An open file. Waiting on a pipe does not keep the job from being stopped.
class InputFile {
 public:
  InputFile(const std::filesystem::path& path, Job& job);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Reads `size` bytes, or fewer at the end of the file, and says how many.
  std::size_t read(char* into, std::size_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }  ///< 0 for a pipe.
  [[nodiscard]] std::uint64_t position() const { return position_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::string name_;
  Job& job_;
  int descriptor_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  bool ended_ = false;
};

class ByteStream {
 public:
  /// For a binary table, it sets the `options` to the form of its CSV.
  ByteStream(const std::filesystem::path& path, ReadOptions& options, Job& job,
             std::vector<Notice>& notices);
  ~ByteStream();

  /// As InputFile::read().
  std::size_t read(char* into, std::size_t size);

  /// The share of the file that has been read, or 0 if its size is unknown.
  [[nodiscard]] double share_read() const;

  /// Null for a text file.
  [[nodiscard]] const TableAsCsv* table() const { return table_.get(); }

 private:
  class Gzip;

  std::string read_all();

  InputFile file_;
  std::string opening_;  // read to look for a signature, and not yet handed on
  std::unique_ptr<Gzip> gzip_;
  std::unique_ptr<TableAsCsv> table_;
};

/// Throws a DataError that says what to do, if a file that begins with `opening` is a database, an
/// archive or the like.
void refuse_foreign_format(std::string_view opening);

}  // namespace rocwood::reading
