// Reading a table whose columns' kinds are not known beforehand.
#include "base/notices.hpp"
#include "data/features.hpp"
#include "io/columns.hpp"

namespace rocwood {
namespace reading {
namespace {

class TrainingReader {
 public:
  TrainingReader(TableFile& file, bool only_numbers)
      : file_(file),
        width_(file.layout.names.size()),
        only_numbers_(only_numbers),
        is_open_(width_),
        forms_(width_) {}

  Dataset read(const ColumnRoles& given) {
    const ColumnFinder finder = file_.finder();
    const std::vector<RoleColumn> roles = find_roles(given, finder, file_);
    std::vector<NewFeature> features =
        choose_features(given, finder, roles, file_.layout.has_row_names ? 1 : 0);
    for (auto& [column, type, increasing, decreasing] : features) {
      if (only_numbers_) type.reset();
      is_open_[column] = !type;
      forms_[column] = {Kind::kText};
    }
    settle(file_.survey(is_open_), false);
    request_roles(roles, forms_, file_);
    file_.layout.sample = {};
    std::vector<RawColumn> raw = RowReader(file_, forms_).read_all();
    settle(survey_all_rows(raw), true);

    Dataset data = read_training_rows(text_source(raw, forms_, file_), features, roles, file_);
    remember(data.conventions, features);
    data.notices = file_.all_notices();
    publish(data);
    return data;
  }

 private:
  /// How the features were read, so that other rows can be read alike.
  void remember(Conventions& all, std::span<const NewFeature> features) const {
    const std::optional<char> decimal = file_.guesser.decimal();
    if (decimal) all.decimal = *decimal;
    all.date_order = file_.guesser.date_order();
    all.first_year = file_.options.first_year;
    all.missing = file_.options.missing;
    for (const NewFeature& feature : features) {
      const Form& form = forms_[feature.column];
      const std::string& name = file_.layout.names[feature.column];
      if (form.thousands && form.decimal != decimal) {
        all.exceptions.push_back({name, {form.decimal}});
      } else if (!form.dates.pattern.empty() ||
                 (form.dates.order && form.dates.order != all.date_order)) {
        all.exceptions.push_back({name, "", form.dates.order, form.dates.pattern});
      }
    }
  }

  [[nodiscard]] Kind kind_of(std::size_t column, const Survey& survey) const {
    if (only_numbers_) return Kind::kNumber;
    return file_.layout.declared.empty() ? survey.kind() : file_.layout.declared[column].kind;
  }

  /// Decides the open columns. Until `is_final`, those that show too little stay open.
  void settle(const std::vector<Survey>& surveys, bool is_final) {
    for (std::size_t j = 0; j < width_; ++j) {
      if (is_open_[j]) file_.guesser.learn(surveys[j], kind_of(j, surveys[j]));
    }
    for (std::size_t j = 0; j < width_; ++j) {
      if (!is_open_[j]) continue;
      const Survey& survey = surveys[j];
      const bool is_blank_so_far = survey.filled() == 0 && file_.layout.declared.empty();
      const Kind kind = is_blank_so_far ? Kind::kNumber : kind_of(j, survey);
      const bool has_only_limits = survey.limits > 0 && survey.limits == survey.filled();
      if (!is_final &&
          (is_blank_so_far || has_only_limits || file_.guesser.is_in_doubt(survey, kind)))
        continue;
      is_open_[j] = false;
      if (kind != Kind::kText) {
        forms_[j] = file_.numeric_form(j, survey, kind);
        forms_[j].guessed = !only_numbers_;
      } else if (survey.filled() > 0 &&
                 2 * (survey.numbers - survey.limits + survey.dates) >= survey.filled()) {
        file_.notices.push_back(
            msg::mixed_column(file_.layout.names[j], survey.numbers >= survey.dates,
                              survey.some_words.empty() ? "" : *survey.some_words.begin()));
      }
    }
  }

  std::vector<Survey> survey_all_rows(const std::vector<RawColumn>& raw) {
    std::vector<Survey> surveys(width_);
    for (std::size_t j = 0; j < width_; ++j) {
      if (!is_open_[j]) continue;
      const std::vector<Cell> cells = distinct_cells(raw[j], file_);
      std::vector<std::uint64_t> rows(cells.size());
      for (const std::int32_t code : raw[j].codes) ++rows[code];
      for (std::size_t i = 0; i < cells.size(); ++i) {
        file_.check(i);
        surveys[j].add(cells[i].text, cells[i].line, file_.missing, rows[i]);
      }
    }
    return surveys;
  }

  TableFile& file_;
  std::size_t width_;
  bool only_numbers_;
  std::vector<bool> is_open_;  // a feature whose form is not yet known; it is read as text
  std::vector<Form> forms_;
};

Dataset read_unknown_table(const std::filesystem::path& path, const ColumnRoles& roles,
                           const ReadOptions& options, const Control& control, bool only_numbers) {
  return in_file(path, [&] {
    Expected expected = {.names = roles.ignore};
    for (const Role& role : all_roles()) expected.names.push_back(roles.*role.column);
    expected.names.insert(expected.names.end(), roles.coordinates.begin(), roles.coordinates.end());
    TableFile file(path, options, expected, control);
    return TrainingReader(file, only_numbers).read(roles);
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
