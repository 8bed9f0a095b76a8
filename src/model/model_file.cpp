#include "model/model_file.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/catalogue/system.hpp"
#include "base/files.hpp"

namespace rocwood {
namespace {

/// As in PNG, the line ends and the high bit show a transfer in text mode.
constexpr std::string_view kSignature = "\x89ROCWOOD\r\n\x1a\n";
constexpr std::size_t kNameBytes = 8;
constexpr std::size_t kVersionBytes = 4;
constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kChecksumBytes = 4;
constexpr std::size_t kFrameBytes =
    kSignature.size() + kVersionBytes + kLengthBytes + kChecksumBytes;

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// The body is written between these two, so that it is never copied.
std::string open_frame(std::uint32_t version) {
  std::string bytes(kSignature);
  put_fixed(bytes, version, kVersionBytes);
  put_fixed(bytes, 0, kLengthBytes);
  return bytes;
}

void close_frame(std::string& bytes) {
  std::string length;
  put_fixed(length, bytes.size() + kChecksumBytes - kFrameBytes, kLengthBytes);
  bytes.replace(kSignature.size() + kVersionBytes, kLengthBytes, length);
  put_fixed(bytes, checksum(bytes), kChecksumBytes);
}

}  // namespace

std::string frame_model(std::string_view body, std::uint32_t version) {
  std::string bytes = open_frame(version);
  bytes += body;
  close_frame(bytes);
  return bytes;
}

std::string_view unframe_model(std::string_view bytes, std::string_view source) {
  if (bytes.size() < kFrameBytes && kSignature.starts_with(bytes.substr(0, kSignature.size()))) {
    throw msg::damaged_model(source, bytes.empty() ? "it is empty" : "it is cut short");
  }
  if (!bytes.starts_with(kSignature.substr(0, kNameBytes))) {
    throw msg::not_a_model(source);
  }
  if (!bytes.starts_with(kSignature)) {
    throw msg::damaged_model(source, "its line ends were converted, as by a transfer in text mode");
  }
  ByteReader reader(bytes.substr(kSignature.size()));
  const std::uint64_t version = reader.fixed(kVersionBytes);
  const std::uint64_t length = reader.fixed(kLengthBytes);
  if (version > kFormatVersion) {
    throw msg::newer_model(source, version, kFormatVersion);
  }
  if (length > bytes.size() - kFrameBytes) throw msg::damaged_model(source, "it is cut short");
  if (length < bytes.size() - kFrameBytes)
    throw msg::damaged_model(source, "it has bytes past its end");
  const std::string_view body = reader.take(length);
  if (reader.fixed(kChecksumBytes) != checksum(bytes.substr(0, bytes.size() - kChecksumBytes))) {
    throw msg::damaged_model(source, "its checksum is wrong");
  }
  if (version == 0) throw msg::damaged_model(source, "its format version is 0");
  return body;
}

std::string Model::to_bytes() const {
  const std::string header = header_bytes(*state_);
  std::string bytes = open_frame(kFormatVersion);
  put_varint(bytes, header.size());
  bytes += header;
  put_ensemble(bytes, state_->ensemble());
  close_frame(bytes);
  return bytes;
}

Model Model::from_bytes(std::string_view bytes, std::string_view source) {
  ByteReader reader(unframe_model(bytes, source));
  const std::uint32_t version = ByteReader(bytes.substr(kSignature.size())).fixed(kVersionBytes);
  try {
    ModelState state = read_header(reader.take(reader.count(1)), version);
    state.scorer = std::make_shared<const Scorer>(read_ensemble(reader, state.schema, version));
    require_sound(reader.remaining() == 0, "it has bytes past its last tree");
    return ModelState::to_model(std::move(state));
  } catch (const DataError& error) {
    // The checksum was right, so these are most likely the bytes that some program wrote.
    throw msg::unreadable_model(source, error.what());
  }
}

void Model::save(const std::filesystem::path& path) const { write_file(path, to_bytes()); }

Model Model::load(const std::filesystem::path& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  // Reading stops at once in a file that is something else, which may be huge or endless.
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0 &&
         (bytes.empty() || bytes.starts_with(kSignature))) {
    char chunk[1 << 16];
    bytes.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    const int error = errno;
    throw msg::cannot_read_model(path.string(), std::generic_category().message(error), error);
  }
  return from_bytes(bytes, path.string());
}

}  // namespace rocwood
