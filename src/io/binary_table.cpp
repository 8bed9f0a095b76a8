#include "io/binary_table.hpp"

#include <stdexcept>

#include "base/catalogue/formats.hpp"

namespace rocwood::reading {

/// Which decides the options that apply.
enum class Family { kText, kArrow, kWorkbook, kStatistical };

struct BinaryFormat {
  Family family;
  std::string_view name;
  std::string_view kind;
  std::string_view signature;
  std::size_t offset = 0;
};

namespace {

using std::string_view_literals::operator""sv;

constexpr double kProgressSteps = 1000;

constexpr BinaryFormat kBinaryFormats[] = {
    {Family::kArrow, "parquet", "a Parquet file", "PAR1\x15"},
    {Family::kArrow, "arrow", "an Arrow or Feather file", "ARROW1\0"sv},
    {Family::kArrow, "arrow stream", "an Arrow stream", "\xff\xff\xff\xff"},
    {Family::kWorkbook, "workbook", "a workbook (.xlsx, .ods) or a zip archive", "PK\x03\x04"},
    {Family::kWorkbook, "workbook", "an Excel workbook (.xls)", "\xd0\xcf\x11\xe0"},
    {Family::kStatistical, "dta", "a Stata file", "<stata_dta>"},
    // Before Stata 13, the version comes first, and then the order of bytes.
    {Family::kStatistical, "dta", "a Stata file", "\x02\x01\0"sv, 1},
    {Family::kStatistical, "dta", "a Stata file", "\x01\x01\0"sv, 1},
    {Family::kStatistical, "sav", "an SPSS file", "$FL2@(#)"},
    {Family::kStatistical, "sav", "an SPSS file", "$FL3@(#)"},
    {Family::kStatistical, "por", "an SPSS portable file", "ASCII SPSS PORT FILE", 40},
    {Family::kStatistical, "sas7bdat", "a SAS file", "\0\0\0\0\xc2\xea\x81\x60"sv, 8},
    {Family::kStatistical, "xport", "a SAS transport file", "HEADER RECORD*******LIB"},
};

void refuse_idle_options(const ReadOptions& options, Family family, std::string_view kind) {
  const auto refuse = [&](bool given, const char* option) {
    if (given) throw msg::not_for_format(OptionName{option}, kind);
  };
  refuse(family != Family::kWorkbook && !options.sheet.empty(), "sheet");
  if (family == Family::kText) return;
  refuse(options.format.has_value(), "format");
  refuse(options.delimiter.has_value(), "delimiter");
  refuse(options.quote.has_value(), "quote");
  refuse(family != Family::kStatistical && !options.encoding_name.empty(), "encoding");
  if (family == Family::kWorkbook) return;
  refuse(options.decimal == ',', "decimal");
  refuse(options.skip_lines > 0U, "skip-lines");
  refuse(options.header == false, "no-header");
}

template <class Convert>
auto converting(const BinaryFormat& format, const Convert& convert) {
  try {
    return convert();
  } catch (const std::runtime_error& error) {
    throw msg::unreadable_table(format.kind, error.what());
  }
}

}  // namespace

const BinaryFormat* binary_format(std::string_view opening, const ReadOptions& options) {
  for (const BinaryFormat& format : kBinaryFormats) {
    if (opening.size() > format.offset &&
        opening.substr(format.offset).starts_with(format.signature)) {
      refuse_idle_options(options, format.family, format.kind);
      return &format;
    }
  }
  refuse_idle_options(options, Family::kText, "a text file");
  return nullptr;
}

TableAsCsv::TableAsCsv(const BinaryFormat& format, const std::filesystem::path& path,
                       const std::function<std::string()>& all_bytes, const ReadOptions& options,
                       Job& job)
    : format_(format), job_(job) {
  std::optional<ConvertedTable> table;
  if (converters.to_csv) {
    const BinaryTable given = {.format = format.name,
                               .path = path,
                               .bytes = path.empty() ? all_bytes() : "",
                               .sheet = options.sheet,
                               .encoding = options.encoding_name,
                               .value_labels = options.value_labels.value_or(true),
                               .decimal_comma = options.decimal == ','};
    table = converting(format, [&] { return converters.to_csv(given); });
  }
  if (!table) throw msg::needs_formats(format.kind, format.signature.starts_with("PK"));
  table_ = std::move(*table);
  job.begin("reading", static_cast<std::uint64_t>(kProgressSteps));
}

std::size_t TableAsCsv::read(char* into, std::size_t size) {
  const auto steps = [&] { return static_cast<std::uint64_t>(piece_.share * kProgressSteps); };
  std::size_t filled = 0;
  while (filled < size && !ended_) {
    if (used_ == piece_.text.size()) {
      job_.check();
      const std::uint64_t before = steps();
      piece_ = converting(format_, table_.next);
      job_.advance(steps() - before);
      used_ = 0;
      ended_ = piece_.text.empty();
    }
    const std::size_t count = piece_.text.copy(into + filled, size - filled, used_);
    used_ += count;
    filled += count;
  }
  return filled;
}

void TableAsCsv::settle(ReadOptions& options, std::vector<Notice>& notices) const {
  options.format = FileFormat::kCsv;
  options.encoding_name = "utf-8";
  options.delimiter = ',';
  options.quote = '"';
  options.decimal = options.decimal.value_or('.');
  if (format_.family != Family::kWorkbook) {  // Only a sheet may have titles and totals.
    options.skip_lines = 0;
    options.header = true;
  }
  if (const std::vector<std::string>& sheets = table_.sheets; sheets.size() > 1) {
    notices.push_back(msg::other_sheets(sheets[0], std::vector(sheets.begin() + 1, sheets.end())));
  }
  if (!table_.labelled.empty() && !options.value_labels) {
    notices.push_back(msg::value_labels(table_.labelled));
  }
}

Notice TableAsCsv::with_sheets(const Notice& listing) const {
  const std::vector<std::string>& sheets = table_.sheets;
  if (sheets.size() < 2) return listing;
  return msg::in_sheet(listing, sheets[0], std::vector(sheets.begin() + 1, sheets.end()));
}

}  // namespace rocwood::reading
