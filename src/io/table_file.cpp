#include "io/table_file.hpp"

#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

/// Below this many cells, starting threads costs more than it saves.
constexpr std::size_t kSurveyedCellsPerTask = 4096;

bool can_be_a_mark(char c) {
  return unsigned_byte(c) < 0x80 && !is_letter(c) && !is_digit(c) && !is_line_end(c) && c != '.' &&
         c != '-' && c != '+';
}

ReadOptions checked_options(ReadOptions options, const Schema* schema) {
  if (options.delimiter && (!can_be_a_mark(*options.delimiter) || *options.delimiter == '\0' ||
                            *options.delimiter == options.quote.value_or('"'))) {
    throw msg::bad_delimiter();
  }
  if (options.quote && std::string_view("\"'`\0", 4).find(*options.quote) > 3) {
    throw msg::bad_quote();
  }
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    throw msg::bad_decimal();
  }
  if (!options.missing && schema != nullptr) options.missing = schema->conventions.missing;
  if (!options.first_year && schema != nullptr) options.first_year = schema->conventions.first_year;
  return options;
}

FileFormat guess_format(TextStream& stream) {
  const std::string head = stream.peek(kHeadBytes);
  if (looks_like_arff(head)) return FileFormat::kArff;
  return looks_like_libsvm(head) ? FileFormat::kLibsvm : FileFormat::kCsv;
}

Layout find_layout(TableFile& file, const Expected& expected) {
  const ReadOptions& options = file.options;
  file.stream.skip_lines(options.skip_lines.value_or(0));
  const FileFormat format = options.format ? *options.format : guess_format(file.stream);
  if (format == FileFormat::kArff) return arff_layout(file.stream, options, file.notices);
  if (format == FileFormat::kLibsvm) {
    return libsvm_layout(file.stream, options, expected.schema, file.job, file.notices);
  }
  return csv_layout(file.stream, options, expected, file.notices);
}

/// ARFF and LIBSVM define their own missing value, so NA in them is a level.
Missing missing_in(FileFormat format, const ReadOptions& options) {
  if (format == FileFormat::kCsv) return Missing(options.missing);
  std::vector<std::string> spellings = options.missing.value_or(std::vector<std::string>());
  spellings.emplace_back("?");
  return Missing(spellings);
}

std::string positional_name(std::size_t index) { return "column_" + std::to_string(index + 1); }

}  // namespace

void set_names(Layout& layout, std::vector<std::string> names, std::vector<Notice>& notices) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, std::size_t> copies;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const bool is_unnamed = names[j].empty();
    const std::string stem = is_unnamed ? positional_name(j) : names[j];
    const auto [entry, is_first] = copies.try_emplace(stem, 0);
    if (is_first && !is_unnamed) continue;
    if (!is_unnamed && entry->second == 0) layout.repeated.push_back(stem);
    names[j] = stem;
    while (!taken.insert(names[j]).second) names[j] = stem + "." + std::to_string(++entry->second);
  }
  if (!layout.repeated.empty()) notices.push_back(msg::repeated_names(layout.repeated));
  layout.names = std::move(names);
}

bool was_headerless(const Schema& schema) {
  const std::vector<std::string>& columns = schema.conventions.columns;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] != positional_name(j)) return false;
  }
  return !columns.empty();
}

TableFile::TableFile(const std::filesystem::path& path, const ReadOptions& given,
                     const Expected& expected, const Control& control)
    : Reading(control),
      options(checked_options(given, expected.schema)),
      stream(path, options, job, notices),
      layout(find_layout(*this, expected)),
      guesser(options, layout.dialect.delimiter, expected.schema) {
  is_file = labels_by_spelling = true;
  missing = missing_in(layout.format, options);
  missing_hides_levels = options.missing.has_value();
  oddities.guessed_encoding = stream.guessed_encoding();
}

std::vector<Survey> TableFile::survey(const std::vector<bool>& wanted) {
  std::vector<Survey> surveys(wanted.size());
  const std::size_t step = 1 + kSurveyedCellsPerTask / (1 + layout.sample.size());
  job.parallel_for(pieces(wanted.size(), step), [&](std::size_t task, std::size_t /*worker*/) {
    for (std::size_t j = task * step; j < std::min(wanted.size(), (task + 1) * step); ++j) {
      if (!wanted[j]) continue;
      for (const Record& row : layout.sample) {
        if (j < row.cells.size()) surveys[j].add(row.cells[j], row.line, missing);
      }
    }
  });
  return surveys;
}

Form TableFile::numeric_form(std::size_t column, const Survey& survey, Kind kind,
                             const ColumnConventions& own) {
  if (!layout.declared.empty() && layout.declared[column].kind == kind) {
    return layout.declared[column];
  }
  return guesser.settle(survey, kind, layout.names[column], own, notices);
}

ColumnFinder TableFile::finder() const {
  const Notice listing =
      layout.has_header ? msg::its_header(layout.names) : msg::its_positions(layout.names.size());
  if (const TableAsCsv* table = stream.bytes().table()) {
    return {layout.names, layout.repeated, table->with_sheets(listing)};
  }
  return {layout.names, layout.repeated,
          stream.guessed_encoding() ? msg::or_name_the_encoding(listing) : listing};
}

std::vector<Notice> TableFile::all_notices() const {
  std::vector<Notice> all = notices;
  if (oddities.guessed_encoding) all.push_back(msg::read_as_windows_1252());
  std::vector<std::string> spellings;
  std::ranges::set_union(oddities.missing_spellings, missing_levels, std::back_inserter(spellings));
  if (!missing.is_given() && !spellings.empty()) all.push_back(msg::missing_spellings(spellings));
  if (oddities.thousands) all.push_back(msg::thousands_marks());
  if (oddities.percent) all.push_back(msg::percentages());
  if (oddities.currency) all.push_back(msg::currency_signs());
  if (oddities.limit) all.push_back(msg::detection_limits());
  notice_century(oddities.guessed_year, all);
  if (oddities.empty_rows > 0) all.push_back(msg::empty_rows_skipped(oddities.empty_rows));
  if (oddities.comments > 0) all.push_back(msg::comments_skipped(oddities.comments));
  return all;
}

}  // namespace rocwood::reading
