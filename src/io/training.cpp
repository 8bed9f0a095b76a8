// Reading a table whose columns' kinds are not known beforehand.
#include "io/columns.hpp"
#include "io/encoding.hpp"
#include "io/labelled.hpp"
#include "rocwood/read.hpp"

namespace rocwood {
namespace reading {
namespace {

/// Among more levels than this, as among ids, a difference of case is likely meant.
constexpr std::size_t kMostComparedLevels = 1000;

/// Such levels are not merged, because a and A may well differ.
void warn_of_lookalikes(const Column& column, Remarks& remarks) {
  if (!column.is_categorical() || column.levels().size() > kMostComparedLevels) return;
  std::unordered_map<std::string, std::string_view> by_looks;
  for (const std::string& level : column.levels()) {
    std::string_view stem = level;
    take_suffix(stem, ".");
    const auto [entry, is_new] = by_looks.try_emplace(plain_letters(stem), level);
    if (is_new) continue;
    remarks.warn(
        fmt::format("column {} has both {} and {}, which count as different levels; if they are "
                    "one, spell them alike",
                    quote(column.name()), quote(entry->second), quote(level)));
    return;
  }
}

class TrainingReader {
 public:
  TrainingReader(TableFile& file, const ColumnRoles& roles, bool only_numbers)
      : file_(file),
        names_(file.layout.names),
        role_columns_(roles, file),
        only_numbers_(only_numbers),
        is_feature_(names_.size()),
        is_open_(names_.size()),
        forms_(names_.size()) {
    choose_features(roles);
  }

  Dataset read() {
    settle_from_sample();
    std::vector<Form> requested = forms_;
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (is_open_[j]) requested[j] = {Kind::kText};
    }
    role_columns_.request(requested);
    file_.layout.sample = {};
    std::vector<RawColumn> raw = RowReader(file_, requested).read_all();
    settle_from_all_rows(raw);

    std::vector<Column> features = take_features(raw);
    Conventions conventions = describe_conventions();
    Dataset data = role_columns_.complete(std::move(features), std::move(raw), nullptr);
    data.conventions = std::move(conventions);
    return data;
  }

 private:
  void choose_features(const ColumnRoles& roles) {
    const ColumnFinder finder(file_.layout);
    for (std::size_t j = file_.layout.has_row_names ? 1 : 0; j < names_.size(); ++j) {
      is_feature_[j] = !role_columns_.has(j);
    }
    for (const std::string& name : roles.ignore)
      is_feature_[finder.given(name, "--ignore")] = false;
    if (std::count(is_feature_.begin(), is_feature_.end(), true) == 0) {
      throw DataError("no column is left to be a feature; " + finder.listing());
    }
    is_open_ = is_feature_;
    for (const std::string& name : roles.categorical) {
      const std::size_t column = finder.given(name, "--categorical");
      if (is_feature_[column] && !only_numbers_) decide(column, {Kind::kText});
    }
  }

  void decide(std::size_t column, Form form) {
    form.guessed = !only_numbers_;
    forms_[column] = form;
    is_open_[column] = false;
  }

  [[nodiscard]] Kind kind_of(std::size_t column, const Survey& survey) const {
    if (only_numbers_) return Kind::kNumber;
    return file_.layout.declared.empty() ? survey.kind() : file_.layout.declared[column].kind;
  }

  /// Decides the open columns. Until `is_final`, those that show too little stay open.
  void settle(const std::vector<Survey>& surveys, bool is_final) {
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (is_open_[j]) file_.guesser.learn(surveys[j], kind_of(j, surveys[j]));
    }
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (!is_open_[j]) continue;
      const Survey& survey = surveys[j];
      const bool is_blank_so_far = survey.filled() == 0 && file_.layout.declared.empty();
      const Kind kind = is_blank_so_far ? Kind::kNumber : kind_of(j, survey);
      if (!is_final && (is_blank_so_far || file_.guesser.is_in_doubt(survey, kind))) continue;
      decide(j, kind == Kind::kText ? Form{kind} : file_.numeric_form(j, survey, kind));
      if (kind == Kind::kText) warn_if_mixed(j, survey);
    }
  }

  void warn_if_mixed(std::size_t column, const Survey& survey) {
    if (survey.filled() == 0 || 2 * (survey.numbers + survey.dates) < survey.filled()) return;
    const std::string example =
        survey.some_words.empty() ? "" : " such as " + quote(*survey.some_words.begin());
    file_.remarks.warn(fmt::format(
        "column {} mixes {} with other cells{}, so it was read as categories; name it in "
        "--categorical if that is right, or name words that mean no value in --missing",
        quote(names_[column]), survey.numbers >= survey.dates ? "numbers" : "dates", example));
  }

  void settle_from_sample() { settle(file_.survey(is_open_), false); }

  void settle_from_all_rows(const std::vector<RawColumn>& raw) {
    std::vector<Survey> surveys(names_.size());
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (!is_open_[j]) continue;
      for (const Distinct& field : distinct_cells(raw[j], file_)) {
        file_.job.check();
        surveys[j].add(field.cell, field.first_line, file_.missing, field.rows);
      }
    }
    settle(surveys, true);
  }

  std::vector<Column> take_features(std::vector<RawColumn>& raw) {
    std::vector<Column> features;
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (!is_feature_[j]) continue;
      const RawColumn column = std::move(raw[j]);
      features.push_back(forms_[j].is_numeric()
                             ? numbers_from(column, names_[j], forms_[j], file_)
                             : categories_from(column, names_[j], KnownLevels(), file_));
      warn_of_lookalikes(features.back(), file_.remarks);
    }
    return features;
  }

  Conventions describe_conventions() {
    Conventions conventions = {.columns = names_,
                               .date_order = file_.guesser.date_order(),
                               .missing = file_.options.missing};
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (forms_[j].kind == Kind::kDate) conventions.date_columns.push_back(names_[j]);
    }
    if (!conventions.date_columns.empty()) {
      file_.remarks.note(fmt::format("read {} as dates or times, in their order (--categorical)",
                                     quote_list(conventions.date_columns)));
    }
    return conventions;
  }

  TableFile& file_;
  const std::vector<std::string>& names_;
  RoleColumns role_columns_;
  bool only_numbers_;
  std::vector<bool> is_feature_;
  std::vector<bool> is_open_;  // a feature whose form is not yet known; it is read as text
  std::vector<Form> forms_;
};

Dataset read_unknown_table(const std::filesystem::path& path, const ColumnRoles& roles,
                           const ReadOptions& options, const Control& control, bool only_numbers) {
  return in_file(path, [&] {
    Expected expected = {.names = roles.ignore};
    expected.names.insert(expected.names.end(), {roles.label, roles.groups, roles.weights});
    TableFile file(path, options, expected, control);
    return TrainingReader(file, roles, only_numbers).read();
  });
}

}  // namespace
}  // namespace reading

Dataset read_dataset(const std::filesystem::path& path, const ColumnRoles& roles,
                     const ReadOptions& options, const Control& control) {
  return reading::read_unknown_table(path, roles, options, control, false);
}

Dataset read_votes(const std::filesystem::path& path, const ColumnRoles& roles,
                   const ReadOptions& options, const Control& control) {
  return reading::read_unknown_table(path, roles, options, control, true);
}

}  // namespace rocwood
