#include "io/table_file.hpp"

#include "io/arff.hpp"
#include "io/csv.hpp"
#include "io/libsvm.hpp"

namespace rocwood::reading {
namespace {

/// Below this many cells, starting threads costs more than it saves.
constexpr std::size_t kSurveyedCellsPerTask = 4096;

bool can_be_a_mark(char c) {
  const bool is_letter = lower(c) >= 'a' && lower(c) <= 'z';
  return static_cast<unsigned char>(c) < 0x80 && !is_letter && !is_digit(c) && !is_line_end(c) &&
         c != '.' && c != '-' && c != '+';
}

ReadOptions checked_options(ReadOptions options, const Schema* schema) {
  if (options.delimiter && (!can_be_a_mark(*options.delimiter) || *options.delimiter == '\0' ||
                            *options.delimiter == options.quote.value_or('"'))) {
    throw OptionError("--delimiter cannot be the quote, a line end, a letter or part of a number");
  }
  if (options.quote && std::string_view("\"'`\0", 4).find(*options.quote) > 3) {
    throw OptionError("--quote must be a double quote, a single quote, a backtick or none");
  }
  if (options.decimal && *options.decimal != '.' && *options.decimal != ',') {
    throw OptionError("--decimal must be a point or a comma");
  }
  if (!options.missing && schema != nullptr) options.missing = schema->conventions.missing;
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
  if (format == FileFormat::kArff) return arff_layout(file.stream, options, file.remarks);
  if (format == FileFormat::kLibsvm) {
    return libsvm_layout(file.stream, options, expected.schema, file.job, file.remarks);
  }
  return csv_layout(file.stream, options, expected, file.remarks);
}

/// ARFF and LIBSVM define their own missing value, so NA in them is a level.
Missing missing_in(FileFormat format, const ReadOptions& options) {
  if (format == FileFormat::kCsv) return Missing(options.missing);
  std::vector<std::string> spellings = options.missing.value_or(std::vector<std::string>());
  spellings.emplace_back("?");
  return Missing(spellings);
}

}  // namespace

TableFile::TableFile(const std::filesystem::path& path, const ReadOptions& given,
                     const Expected& expected, const Control& control)
    : options(checked_options(given, expected.schema)),
      job(control),
      stream(path, options.encoding, job, remarks),
      layout(find_layout(*this, expected)),
      missing(missing_in(layout.format, options)),
      guesser(options, layout.dialect.delimiter,
              expected.schema ? expected.schema->conventions.date_order : std::nullopt) {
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

Form TableFile::numeric_form(std::size_t column, const Survey& survey, Kind kind) {
  if (!layout.declared.empty() && layout.declared[column].kind == kind) {
    return layout.declared[column];
  }
  return guesser.settle(survey, kind, layout.names[column], remarks);
}

}  // namespace rocwood::reading
