// Fuzzes the table readers. An input is two bytes that choose the options, and then a file. The
// file is read for training, and again for a model of those rows.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "require.hpp"
#include "rocwood/read.hpp"

namespace rocwood::fuzz {
namespace {

const Control kOneThread = {.threads = 1};

std::filesystem::path file_of(std::string_view bytes) {
  static const int descriptor = ::memfd_create("table", 0);
  require(::ftruncate(descriptor, 0) == 0 &&
              ::pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "the input is written");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// A LIBSVM index in the thousands is valid, but its columns take all the fuzzer's time.
bool has_large_index(std::string_view bytes) {
  std::size_t digits = 0;
  for (const char c : bytes) {
    if (c == ':' && digits > 3) return true;
    if (c != '\0') digits = c >= '0' && c <= '9' ? digits + 1 : 0;
  }
  return false;
}

ReadOptions options_from(unsigned bits) {
  ReadOptions options;
  if (bits & 1) options.header = (bits & 2) != 0;
  if (bits & 4) options.missing = {{"-1", "x"}};
  if (bits & 8) options.date_order = DateOrder::kDayFirst;
  switch (bits >> 4) {
    case 1:
      options.format = FileFormat::kArff;
      break;
    case 2:
      options.format = FileFormat::kLibsvm;
      break;
    case 3:
      options.encoding = Encoding::kUtf8;
      break;
    case 4:
      options.encoding = Encoding::kWindows1252;
      break;
    case 5:
      options.delimiter = ' ';
      break;
    case 6:
      options.quote = '\0';
      break;
    case 7:
      options.decimal = ',';
      break;
    case 8:
      options.skip_lines = 2;
      break;
    case 9:
      options.row_names = true;
      break;
    case 10:
      options.encoding_name = "Shift_JIS";
      break;
    case 11:
      options.quote = '"';
      options.first_year = 1930;
      break;
    default:
      break;
  }
  return options;
}

ColumnRoles roles_from(unsigned bits) {
  ColumnRoles roles = {.label = bits & 1 ? "1" : "last"};
  if (bits & 2) roles.positive = "1";
  if (bits & 4) roles.negative = "0";
  if (bits & 8) roles.categorical = {"2"};
  if (bits & 16) roles.ignore = {"1"};
  if (bits & 32) roles.groups = "2";
  if (bits & 64) roles.weights = "3";
  return roles;
}

void check(const Dataset& data) {
  const std::size_t rows = data.features.rows();
  require(rows > 0 && data.labels.size() == rows, "every row has a label");
  require(*std::max_element(data.labels.begin(), data.labels.end()) <= 1, "labels are 0 or 1");
  require(data.weights.empty() || data.weights.size() == rows, "every row has a weight");
  require(data.groups.empty() || data.groups.size() == rows, "every row has a group");
  for (const std::string& note : data.notes) require_printable(note);
  for (const std::string& warning : data.warnings) require_printable(warning);
}

Schema schema_of_rows(const Dataset& data) {
  Schema schema = {{}, data.classes, data.label_column, data.groups_column, data.conventions};
  for (const Column& column : data.features.columns()) {
    std::vector<std::string> levels;
    if (column.is_categorical()) levels = column.levels();
    std::sort(levels.begin(), levels.end());
    require(std::adjacent_find(levels.begin(), levels.end()) == levels.end(), "levels differ");
    schema.features.push_back({column.name(), column.is_categorical(), std::move(levels)});
  }
  return schema;
}

void read_in_batches(const std::filesystem::path& path, const Schema& schema,
                     const ReadOptions& options) {
  BatchReader reader(path, schema, {"1"}, options, kOneThread);
  while (const auto batch = reader.next()) {
    require(batch->features.rows() == batch->kept[0].size(), "every row has its kept cell");
  }
  for (const std::string& note : reader.notes()) require_printable(note);
}

void read_every_way(std::string_view bytes, unsigned option_bits, unsigned role_bits) {
  const std::filesystem::path path = file_of(bytes);
  const ReadOptions options = options_from(option_bits);
  const ColumnRoles roles = roles_from(role_bits);
  Schema schema = {.features = {{""}, {"", true, {"a"}}}};
  allow_refusal([&] {
    const Dataset data = role_bits & 128 ? read_votes(path, roles, options, kOneThread)
                                         : read_dataset(path, roles, options, kOneThread);
    check(data);
    schema = schema_of_rows(data);
  });
  allow_refusal([&] { check(read_dataset(path, schema, roles, options, kOneThread)); });
  allow_refusal([&] { read_in_batches(path, schema, options); });
}

}  // namespace
}  // namespace rocwood::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const std::string_view file(reinterpret_cast<const char*>(data) + 2, size - 2);
  if (!rocwood::fuzz::has_large_index(file)) rocwood::fuzz::read_every_way(file, data[0], data[1]);
  return 0;
}
