#include "cli/reading_flags.hpp"

#include "cli/values.hpp"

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
              {"--weights", "COL", "Row weights", store(roles.weights, some_text)},
          }};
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
          {"--no-header", "", "The first row is data", set_to(options.header, false)},
          {"--row-names", "", "The first column names the rows", set_to(options.row_names, true)},
          {"--no-row-names", "", "The first column is data", set_to(options.row_names, false)},
      }};
}

}  // namespace rocwood::cli
