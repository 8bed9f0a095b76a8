#include "cli/reading_flags.hpp"

#include <fmt/format.h>

#include "cli/values.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

char delimiter_character(const std::string& text) {
  if (text.size() == 1) return text[0];
  if (text == "\\t") return '\t';
  return one_of<char>(
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}, {"space", ' '}})(text);
}

char quote_character(const std::string& text) {
  if (text.size() == 1) return text[0];
  return one_of<char>({{"double", '"'}, {"single", '\''}, {"none", '\0'}})(text);
}

char decimal_character(const std::string& text) {
  if (text.size() == 1) return text[0];
  return one_of<char>({{"point", '.'}, {"comma", ','}})(text);
}

/// The --no- twin of the switch that comes just before it.
Flag negated(const std::string& name, const char* help, std::optional<bool>& option) {
  const auto admit = [name, &option] {
    if (!option.has_value()) return;
    throw OptionError(fmt::format("--{0} and --no-{0} contradict each other; give only one", name));
  };
  return {"--no-" + name, "", help, set_to(option, false), admit};
}

}  // namespace

Section column_flags(ColumnRoles& roles) {
  return {"Columns (by name, by position from 1, or last)",
          {
              {"--label", "COL", "The column with the two classes", store(roles.label, some_text)},
              {"--positive", "VALUE", "The class to detect (default: 1, yes, true or the rarer)",
               store(roles.positive, some_text)},
              {"--negative", "VALUE", "With --positive: use only the rows of these two classes",
               store(roles.negative, some_text)},
              {"--ignore", "COL,...", "Columns that are not features", append_to(roles.ignore)},
              {"--categorical", "COL,...", "Numeric codes to treat as categories",
               append_to(roles.categorical)},
              {"--groups", "COL", "Ties together the rows of one patient, customer or place",
               store(roles.groups, some_text)},
              {"--weights", "COL", "Row weights, which shape the trees only",
               store(roles.weights, some_text)},
          }};
}

Section measured_column_flags(ColumnRoles& roles) {
  return column_flags(roles)
      .without({"--categorical"})
      .reworded("--weights", "Rows of zero weight are left out; the others count once");
}

Section reading_flags(ReadOptions& options) {
  const auto add_missing = [&options](const std::string& text) {
    append_to(options.missing ? *options.missing : options.missing.emplace())(text);
  };
  return {
      "The file's form (found from the file unless given)",
      {
          {"--format", "NAME", "csv, arff or libsvm",
           store(options.format, one_of<FileFormat>({{"csv", FileFormat::kCsv},
                                                     {"arff", FileFormat::kArff},
                                                     {"libsvm", FileFormat::kLibsvm}}))},
          {"--encoding", "NAME", "utf-8, utf-16le, utf-16be or windows-1252",
           store(options.encoding, one_of<Encoding>({{"utf-8", Encoding::kUtf8},
                                                     {"utf-16le", Encoding::kUtf16Le},
                                                     {"utf-16be", Encoding::kUtf16Be},
                                                     {"windows-1252", Encoding::kWindows1252}}))},
          {"--delimiter", "CHAR", "A character, or comma, semicolon, tab, pipe or space",
           store(options.delimiter, delimiter_character)},
          {"--quote", "CHAR", "double, single or none", store(options.quote, quote_character)},
          {"--decimal", "CHAR", "point or comma; the other marks thousands",
           store(options.decimal, decimal_character)},
          {"--missing", "TEXT,...", "The spellings of a missing value, besides an empty cell",
           add_missing},
          {"--date-order", "ORDER", "dmy or mdy, for dates such as 01/02/2024",
           store(options.date_order, one_of<DateOrder>({{"dmy", DateOrder::kDayFirst},
                                                        {"mdy", DateOrder::kMonthFirst}}))},
          {"--skip-lines", "N", "Lines above the table", store(options.skip_lines, natural_number)},
          {"--header", "", "The first row names the columns", set_to(options.header, true)},
          negated("header", "The first row is data", options.header),
          {"--row-names", "", "The first column names the rows", set_to(options.row_names, true)},
          negated("row-names", "The first column is data", options.row_names),
      }};
}

}  // namespace rocwood::cli
