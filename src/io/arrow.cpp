// An Arrow stream as a Source. https://arrow.apache.org/docs/format/CDataInterface has the formats.
#include "rocwood/arrow.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>
#include <deque>
#include <system_error>

#include "base/catalogue/reading.hpp"
#include "data/ascii.hpp"
#include "data/dictionary.hpp"

namespace rocwood {
namespace {

using reading::take_suffix;

/// One of the ABI's structs, which is released with this.
template <class T>
struct Owned : T {
  explicit Owned(const T& given = {}) : T(given) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

struct Batches {
  Owned<ArrowSchema> schema;
  std::deque<Owned<ArrowArray>> arrays;
  std::size_t rows = 0;
};

template <class T>
T load(const void* values, std::int64_t at = 0) {
  T value;
  std::memcpy(&value, static_cast<const char*>(values) + at * sizeof value, sizeof value);
  return value;
}

enum class Kind { kBoolean, kInteger, kFloat, kDecimal, kDate, kTime, kDuration, kText, kView };

struct Type {
  std::string_view format;
  Kind kind;
  std::size_t width;  ///< In bytes, of a value or of an offset into text.
  bool is_signed = true;
  int decimals = 0;  ///< Of a decimal, or of the seconds in a time.
};

/// A format that starts with one of these has parameters after it.
constexpr Type kTypes[] = {{"b", Kind::kBoolean, 1},        {"c", Kind::kInteger, 1},
                           {"C", Kind::kInteger, 1, false}, {"s", Kind::kInteger, 2},
                           {"S", Kind::kInteger, 2, false}, {"i", Kind::kInteger, 4},
                           {"I", Kind::kInteger, 4, false}, {"l", Kind::kInteger, 8},
                           {"L", Kind::kInteger, 8, false}, {"f", Kind::kFloat, 4},
                           {"g", Kind::kFloat, 8},          {"d:", Kind::kDecimal, 16},
                           {"tdD", Kind::kDate, 4},         {"tdm", Kind::kDate, 8},
                           {"ts", Kind::kDate, 8},          {"tts", Kind::kTime, 4},
                           {"ttm", Kind::kTime, 4},         {"tt", Kind::kTime, 8},
                           {"tD", Kind::kDuration, 8},      {"u", Kind::kText, 4},
                           {"U", Kind::kText, 8},           {"vu", Kind::kView, 16}};

/// The values of an extension type do not mean what its format says.
bool is_extension(const ArrowSchema& field) {
  const char* at = field.metadata;
  for (int strings = at != nullptr ? 2 * load<std::int32_t>(at) : 0; strings > 0; --strings) {
    const std::string_view text(at + 8, load<std::int32_t>(at + 4));
    if (text == "ARROW:extension:name") return true;
    at += 4 + text.size();
  }
  return false;
}

std::optional<Type> arrow_type_of(const ArrowSchema& field) {
  const std::string_view format = field.format;
  const Type* known = std::ranges::find_if(
      kTypes, [&](const Type& type) { return format.starts_with(type.format); });
  if (known == std::end(kTypes) || is_extension(field)) return std::nullopt;
  Type type = *known;
  if (format[0] == 't' && format != "tdD") {
    type.decimals = 3 * static_cast<int>(std::string_view("smun").find(format[2]));
  } else if (type.kind == Kind::kDecimal) {  // d:precision,scale[,bits]
    const char* const end = format.data() + format.size();
    const char* const at = std::from_chars(&format[format.find(',') + 1], end, type.decimals).ptr;
    std::size_t bits = 128;
    if (at != end) std::from_chars(at + 1, end, bits);
    if (bits > 128) return std::nullopt;
    type.width = bits / 8;
  }
  return type;
}

bool bit(const void* bits, std::int64_t at) {
  return load<std::uint8_t>(bits, at / 8) >> at % 8 & 1;
}

bool is_null(const ArrowArray& array, std::int64_t row) {
  if (array.null_count == 0) return false;
  return array.n_buffers == 0 || (array.buffers[0] && !bit(array.buffers[0], array.offset + row));
}

std::int64_t integer(const char* at, std::size_t width, bool is_signed = true) {
  if (width == 1) return is_signed ? load<std::int8_t>(at) : load<std::uint8_t>(at);
  if (width == 2) return is_signed ? load<std::int16_t>(at) : load<std::uint16_t>(at);
  if (width == 8) return load<std::int64_t>(at);
  return is_signed ? std::int64_t{load<std::int32_t>(at)} : load<std::uint32_t>(at);
}

/// The bytes of a value that is not null.
std::string_view bytes_of(const ArrowArray& array, const Type& type, std::int64_t row) {
  const auto buffer = [&](std::int64_t i) { return static_cast<const char*>(array.buffers[i]); };
  row += array.offset;
  if (type.kind == Kind::kBoolean) return bit(buffer(1), row) ? "True" : "False";
  const char* const at = buffer(1) + row * type.width;
  if (type.kind == Kind::kText) {
    return {buffer(2) + integer(at, type.width), buffer(2) + integer(at + type.width, type.width)};
  }
  if (type.kind != Kind::kView) return {at, type.width};
  const std::size_t size = load<std::int32_t>(at);  // up to 12 bytes lie in the view itself
  return {size <= 12 ? at + 4 : buffer(2 + load<std::int32_t>(at, 2)) + load<std::int32_t>(at, 3),
          size};
}

constexpr std::int64_t kPerSecond[] = {1, 1'000, 1'000'000, 1'000'000'000};
constexpr std::string_view kUnitNames[] = {"", "milli", "micro", "nano"};

/// Whole seconds, rounded down, and the nanoseconds after them. Together they do not fit a double.
std::pair<std::int64_t, std::int64_t> split_time(const char* at, const Type& type) {
  const std::int64_t count = integer(at, type.width) * (type.format == "tdD" ? 86'400 : 1);
  const std::int64_t unit = kPerSecond[type.decimals / 3];
  const std::int64_t below = count % unit < 0 ? 1 : 0;
  return {count / unit - below, (count % unit + below * unit) * (kPerSecond[3] / unit)};
}

/// Exact, and plain digits if it is whole.
std::string decimal_text(const char* at, const Type& type) {
  __int128_t digits = type.width == 16 ? load<__int128_t>(at) : integer(at, type.width);
  int decimals = digits == 0 ? 0 : type.decimals;
  for (; decimals > 0 && digits % 10 == 0; --decimals) digits /= 10;
  return decimals == 0 ? fmt::format("{}", digits) : fmt::format("{}e{}", digits, -decimals);
}

double number_of(std::string_view bytes, const Type& type) {
  const char* const at = bytes.data();
  if (type.kind == Kind::kFloat) return type.width == 4 ? load<float>(at) : load<double>(at);
  if (type.kind == Kind::kBoolean) return bytes == "True" ? 1 : 0;
  if (type.kind == Kind::kInteger) {
    if (type.width == 8 && !type.is_signed) return static_cast<double>(load<std::uint64_t>(at));
    return static_cast<double>(integer(at, type.width, type.is_signed));
  }
  if (type.kind == Kind::kDecimal) return read_cell(decimal_text(at, type)).number;  // rounded once
  const auto [seconds, nanoseconds] = split_time(at, type);
  return static_cast<double>(seconds) + static_cast<double>(nanoseconds) / 1e9;
}

/// Spelled as Python and NumPy do, so that a level is the same from any kind of table.
Cell cell_of(std::string_view bytes, const Type& type) {
  if (type.kind == Kind::kText || type.kind == Kind::kView) return {std::string(bytes)};
  const double number = number_of(bytes, type);
  if (type.kind == Kind::kBoolean) return {std::string(bytes), ColumnType::kNumber, number};
  if (type.kind == Kind::kDecimal) {
    std::string text = decimal_text(bytes.data(), type);
    return text.find('e') < text.size() ? number_cell(number) : read_cell(std::move(text));
  }
  const std::int64_t count = integer(bytes.data(), type.width, type.is_signed);
  if (type.kind == Kind::kInteger || type.kind == Kind::kDuration) {
    std::string text =
        type.is_signed ? std::to_string(count) : std::to_string(std::uint64_t(count));
    if (type.kind == Kind::kDuration)
      text += fmt::format(" {}seconds", kUnitNames[type.decimals / 3]);
    return {text, ColumnType::kNumber, number};
  }
  namespace chrono = std::chrono;
  const auto [seconds, nanoseconds] = split_time(bytes.data(), type);
  const auto day = chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(seconds)));
  const chrono::year_month_day date(day);
  const std::int64_t since = seconds - chrono::seconds(day.time_since_epoch()).count();
  const std::string whole = fmt::format(
      "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:09}", int(date.year()), unsigned(date.month()),
      unsigned(date.day()), since / 3600, since / 60 % 60, since % 60, nanoseconds);
  std::string_view text = whole;
  if (type.kind == Kind::kTime) {
    text = text.substr(text.find('T') + 1, std::string_view("00:00:00.000000").size());
    take_suffix(text, ".000000");
    return read_cell(std::string(text));
  }
  while (take_suffix(text, "000")) {
  }
  if (take_suffix(text, ".") && take_suffix(text, ":00")) take_suffix(text, "T00:00");
  return {std::string(text), ColumnType::kDate, number};
}

/// Calls visit(array, row) for each row of a column, with a null `array` if the cell is null.
template <class Visit>
void for_each_row(const Batches& table, std::size_t position, const Visit& visit) {
  for (const ArrowArray& batch : table.arrays) {
    const ArrowArray& array = *batch.children[position];
    for (std::int64_t row = 0, at = batch.offset; row < batch.length; ++row, ++at) {
      visit(is_null(batch, row) || is_null(array, at) ? nullptr : &array, at);
    }
  }
}

Column numbers_of(const std::shared_ptr<const Batches>& table, std::size_t position,
                  const Type& type) {
  const ArrowArray& batch = table->arrays[0];
  const ArrowArray& first = *batch.children[position];
  if (type.kind == Kind::kFloat && table->arrays.size() == 1 && batch.null_count == 0 &&
      first.null_count == 0 &&
      reinterpret_cast<std::uintptr_t>(first.buffers[1]) % type.width == 0) {
    const void* const at = bytes_of(first, type, batch.offset).data();
    return type.width == 4
               ? Column::view({}, static_cast<const float*>(at), table->rows, 1, table)
               : Column::view({}, static_cast<const double*>(at), table->rows, 1, table);
  }
  std::vector<double> values;
  values.reserve(table->rows);
  for_each_row(*table, position, [&](const ArrowArray* array, std::int64_t row) {
    values.push_back(array ? number_of(bytes_of(*array, type, row), type) : std::nan(""));
  });
  return Column::numbers({}, std::move(values));
}

SourceColumn read_column(const std::shared_ptr<const Batches>& table, std::size_t position,
                         std::optional<ColumnType> wanted) {
  // A column of nulls has no type worth the name: Arrow's writers give it any.
  const auto is_empty = [&](const ArrowArray& batch) {
    std::int64_t row = 0;
    while (row < batch.length && is_null(*batch.children[position], batch.offset + row)) ++row;
    return row == batch.length;
  };
  if (std::ranges::all_of(table->arrays, is_empty)) {
    return {.indexes = std::vector<std::int32_t>(table->rows, -1)};
  }

  const ArrowSchema& field = *table->schema.children[position];
  const std::optional<Type> own = arrow_type_of(field);
  const std::optional<Type> type = field.dictionary ? arrow_type_of(*field.dictionary) : own;
  const bool is_text = type && (type->kind == Kind::kText || type->kind == Kind::kView);
  if (!own || !type || (field.dictionary && !is_text && type->kind != Kind::kInteger)) {
    const std::string_view format = (field.dictionary ? *field.dictionary : field).format;
    const bool is_list = format == "+l" || format == "+L" || format.starts_with("+w");
    throw msg::arrow_type(field.name ? field.name : "",
                          is_list ? "List" : fmt::format("that Arrow calls '{}'", format));
  }
  if (type->kind == Kind::kFloat || (!is_text && type->kind != Kind::kTime && !field.dictionary &&
                                     wanted != ColumnType::kCategory)) {
    return {type->kind == Kind::kDate ? ColumnType::kDate : ColumnType::kNumber,
            numbers_of(table, position, *type)};
  }
  SourceColumn column;
  if (field.dictionary) column.type = ColumnType::kCategory;
  reading::Dictionary distinct;
  column.indexes.reserve(table->rows);
  for_each_row(*table, position, [&](const ArrowArray* array, std::int64_t row) {
    if (array && field.dictionary) {
      row = integer(bytes_of(*array, *own, row).data(), own->width, own->is_signed);
      array = is_null(*array->dictionary, row) ? nullptr : array->dictionary;
    }
    const std::string_view bytes = array ? bytes_of(*array, *type, row) : "";
    column.indexes.push_back(array ? distinct.add(bytes, 0) : -1);
    if (column.cells.size() < distinct.size()) column.cells.push_back(cell_of(bytes, *type));
  });
  return column;
}

}  // namespace

Source arrow_source(ArrowArrayStream& stream) {
  if (stream.release == nullptr) throw msg::arrow_failed("it has already been released");
  Owned<ArrowArrayStream> own(std::exchange(stream, {}));
  const auto require = [&](int error) {
    if (error == 0) return;
    const char* const reason = own.get_last_error(&own);
    throw msg::arrow_failed(reason != nullptr ? reason : std::generic_category().message(error));
  };
  const auto table = std::make_shared<Batches>();
  require(own.get_schema(&own, &table->schema));
  if (std::string_view(table->schema.format) != "+s") throw msg::arrow_not_a_table();
  do {
    require(own.get_next(&own, &table->arrays.emplace_back()));
  } while (table->arrays.back().release != nullptr);
  table->arrays.pop_back();
  for (const ArrowArray& batch : table->arrays) table->rows += batch.length;

  std::vector<std::string> names;
  for (const ArrowSchema* field : std::span(table->schema.children, table->schema.n_children)) {
    names.emplace_back(field->name != nullptr ? field->name : "");
  }
  return {std::move(names), table->rows, std::bind_front(read_column, table)};
}

}  // namespace rocwood
