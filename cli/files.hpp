// The files that one command reads and writes. The path "-" is stdin or stdout.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/converters.hpp"
#include "cli/signals.hpp"
#include "rocwood/model.hpp"

namespace rocwood::cli {

inline constexpr std::string_view kStandardStream = "-";

/// Standard output, or a file that appears only when it is committed.
class Output {
 public:
  /// Throws FileError if the path cannot be written.
  explicit Output(std::string path);

  /// False once the reader of standard output has gone.
  bool write(std::string_view bytes);

  /// From now on, write() takes whole rows of CSV, and the file gets them as Parquet.
  void encode_with(ParquetEncoder encoder) { encoder_ = std::move(encoder); }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_standard() const { return path_ == kStandardStream; }
  [[nodiscard]] bool is_terminal() const { return terminal_; }

 private:
  friend class Files;

  std::string path_;
  bool terminal_ = false;
  ParquetEncoder encoder_;
  std::optional<GuardedFile> file_;  // opened at the first write, after the long work
};

/// Finds before any long work what would spoil its end: an output that cannot be written, or that
/// is an input or another output.
class Files {
 public:
  explicit Files(const std::vector<std::string>& inputs);

  /// Null for an empty path. `flag` names the output in errors.
  Output* output(std::string_view flag, std::string path);

  [[nodiscard]] bool uses_standard_output() const;

  /// The inputs' names without their folders, for a title.
  [[nodiscard]] const std::string& subject() const { return subject_; }

  /// Ends the writing of every output, and replaces nothing yet.
  void close();

  /// Puts every output in place, or none. Call it last, so that a run that fails replaces nothing.
  void commit();

 private:
  struct Claim {
    std::string identity;
    std::string role;
  };

  std::string subject_;
  std::vector<Claim> claims_;
  std::list<Output> outputs_;
};

Model load_model(const std::string& path);

}  // namespace rocwood::cli
