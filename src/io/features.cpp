#include "io/features.hpp"

#include "io/names.hpp"
#include "io/positions.hpp"

namespace rocwood::reading {
namespace {

/// Per feature, its column, if it is needed.
using Sources = std::vector<std::optional<std::size_t>>;

[[noreturn]] void fail_absent(const std::vector<std::string>& absent, const ColumnFinder& finder,
                              const Layout& layout) {
  std::string advice = finder.listing();
  if (!layout.has_header) {
    advice =
        "it has no header. Add one, or give --no-header to take the columns in the order of "
        "the training file";
  } else if (absent[0].starts_with("column_")) {
    advice +=
        ". If the training file had no header, give --skip-lines 1 --no-header to go by "
        "position";
  }
  throw DataError(fmt::format("it lacks the {} {}, which the model needs; {}",
                              absent.size() == 1 ? "column" : "columns", quote_list(absent),
                              advice));
}

Sources sources_by_name(const Schema& schema, const Layout& layout) {
  const ColumnFinder finder(layout);
  std::unordered_set<std::string_view> trained(schema.conventions.columns.begin(),
                                               schema.conventions.columns.end());
  for (const Feature& feature : schema.features) trained.insert(feature.name);
  const std::unordered_set<std::string_view> repeated(layout.repeated.begin(),
                                                      layout.repeated.end());

  Sources sources;
  std::vector<std::string> absent;
  for (const Feature& feature : schema.features) {
    std::optional<std::size_t> column = feature.used ? finder.named(feature.name) : std::nullopt;
    // A loose match must not take a column that was another in training: X is not x.
    if (column && layout.names[*column] != feature.name &&
        trained.contains(layout.names[*column])) {
      column.reset();
    }
    if (feature.used && !column) absent.push_back(feature.name);
    if (column && repeated.contains(layout.names[*column]) &&
        !trained.contains(feature.name + ".1")) {
      throw DataError(
          fmt::format("more than one column is named {}; remove or rename all but the "
                      "one that the model is to use",
                      quote(feature.name)));
    }
    sources.push_back(column);
  }
  if (!absent.empty()) fail_absent(absent, finder, layout);
  return sources;
}

Sources sources_by_position(const Schema& schema, const Layout& layout,
                            const std::vector<bool>& has_other_use) {
  Sources free;
  for (std::size_t j = layout.has_row_names ? 1 : 0; j < layout.names.size(); ++j) {
    if (!has_other_use[j]) free.emplace_back(j);
  }
  if (free.size() == schema.features.size()) return free;
  throw DataError(fmt::format(
      "it has {} to use as features, but the model was trained on {} without names; give just "
      "those, in the same order",
      counted(free.size(), "column"), with_commas(schema.features.size())));
}

}  // namespace

Expected expected_by(const Schema& schema) {
  Expected expected = {.schema = &schema};
  for (const Feature& feature : schema.features) {
    if (feature.used && !feature.name.empty()) expected.names.push_back(feature.name);
  }
  return expected;
}

FeatureReader::FeatureReader(TableFile& file, const Schema& schema,
                             const std::vector<bool>& has_other_use)
    : file_(file) {
  const Sources sources = is_unnamed(schema)
                              ? sources_by_position(schema, file.layout, has_other_use)
                              : sources_by_name(schema, file.layout);
  const std::unordered_set<std::string_view> dates(schema.conventions.date_columns.begin(),
                                                   schema.conventions.date_columns.end());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i]) continue;
    const Feature& feature = schema.features[i];
    const Kind kind = feature.categorical            ? Kind::kText
                      : dates.contains(feature.name) ? Kind::kDate
                                                     : Kind::kNumber;
    inputs_.push_back({feature.name, *sources[i], {kind}, KnownLevels(feature.levels)});
  }
  settle_forms();
}

void FeatureReader::settle_forms() {
  // Columns that the model does not use may still show the decimal mark or the date order.
  const std::vector<Survey> surveys = file_.survey(std::vector(file_.layout.names.size(), true));
  for (const Survey& survey : surveys) file_.guesser.learn(survey, survey.kind());
  for (Input& input : inputs_) {
    if (!input.form.is_numeric()) continue;
    input.form = file_.numeric_form(input.column, surveys[input.column], input.form.kind);
    input.form.booleans = true;
  }
}

std::vector<Form> FeatureReader::forms() const {
  std::vector<Form> forms(file_.layout.names.size());
  for (const Input& input : inputs_) {
    Form& form = forms[input.column];
    form = form.kind == Kind::kSkip ? input.form : Form{Kind::kText};
  }
  return forms;
}

std::vector<Column> FeatureReader::columns(const std::vector<RawColumn>& raw) const {
  std::vector<Column> columns;
  columns.reserve(inputs_.size());
  for (const Input& input : inputs_) {
    columns.push_back(input.form.is_numeric()
                          ? numbers_from(raw[input.column], input.name, input.form, file_)
                          : categories_from(raw[input.column], input.name, input.levels, file_));
  }
  return columns;
}

}  // namespace rocwood::reading
