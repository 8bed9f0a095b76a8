#include "cli/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

constexpr std::size_t kReadSize = 1 << 16;

/// The same for all the names of one file, links included. Empty for a device such as /dev/null,
/// which any number of outputs may share.
std::string file_identity(const std::string& path, int standard_stream) {
  const bool standard = path == kStandardStream;
  struct stat file = {};
  const bool exists =
      (standard ? ::fstat(standard_stream, &file) : ::stat(path.c_str(), &file)) == 0;
  if (exists && S_ISREG(file.st_mode)) return fmt::format("{}:{}", file.st_dev, file.st_ino);
  if (standard) return fmt::format("stream {}", standard_stream);
  if (exists) return {};
  return follow_links(path);
}

std::string all_standard_input() {
  std::string bytes;
  std::array<char, kReadSize> buffer = {};
  while (const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) {
    if (count > 0) {
      bytes.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw FileError("cannot read standard input: " + std::generic_category().message(errno));
    }
  }
  return bytes;
}

}  // namespace

Output::Output(std::string path) : path_(std::move(path)) {
  if (is_standard()) {
    terminal_ = ::isatty(STDOUT_FILENO) != 0;
  } else if (std::error_code unknown; !std::filesystem::is_fifo(path_, unknown)) {
    // A trial would give the reader of a named pipe an early end of file.
    terminal_ = GuardedFile(path_).get().is_terminal();
  }
}

bool Output::write(std::string_view bytes) {
  if (is_standard()) return print(bytes);
  if (!file_) file_.emplace(path_);
  if (terminal_) erase_status();
  if (!bytes.empty()) file_->get().write(encoder_ ? encoder_(bytes) : bytes);
  return true;
}

Files::Files(const std::vector<std::string>& inputs) {
  if (std::count(inputs.begin(), inputs.end(), kStandardStream) > 1) {
    throw OptionError("only one input can be - (standard input); give the other as a file");
  }
  for (const std::string& path : inputs) {
    claims_.push_back({file_identity(path, STDIN_FILENO), "the input " + quote(path)});
    if (path == kStandardStream) continue;
    subject_ += (subject_.empty() ? "" : ", ") + std::filesystem::path(path).filename().string();
  }
}

Output* Files::output(std::string_view flag, std::string path) {
  if (path.empty()) return nullptr;
  if (named_descriptor(path) == STDOUT_FILENO) path = kStandardStream;
  const bool standard = path == kStandardStream;
  if (path.ends_with(".gz")) {
    throw OptionError(fmt::format("{0} is {1}, but rocwood does not compress. Use {0} - | gzip",
                                  flag, quote(path)));
  }
  const std::string identity = file_identity(path, STDOUT_FILENO);
  for (const Claim& claim : claims_) {
    if (identity.empty() || identity != claim.identity) continue;
    throw OptionError(fmt::format("{} would write to {}, which is also {}. Choose another path",
                                  flag, standard ? "standard output" : quote(path), claim.role));
  }
  claims_.push_back({identity, fmt::format("the output of {}", flag)});
  return &outputs_.emplace_back(std::move(path));
}

bool Files::uses_standard_output() const {
  return std::any_of(outputs_.begin(), outputs_.end(),
                     [](const Output& output) { return output.is_standard(); });
}

void Files::close() {
  for (Output& output : outputs_) {
    if (!output.file_) continue;
    if (output.encoder_) output.file_->get().write(std::exchange(output.encoder_, {})({}));
    output.file_->get().close();
  }
}

void Files::commit() {
  close();
  std::vector<AtomicFile*> written;
  for (Output& output : outputs_) {
    if (output.file_) written.push_back(&output.file_->get());
  }
  const SignalsHeldBack held;
  AtomicFile::commit(written);
}

Model load_model(const std::string& path) {
  if (path != kStandardStream) return Model::load(path);
  return Model::from_bytes(all_standard_input(), "standard input");
}

}  // namespace rocwood::cli
