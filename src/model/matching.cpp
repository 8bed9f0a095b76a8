#include "model/state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/notices.hpp"
#include "base/text.hpp"
#include "data/cells.hpp"
#include "data/names.hpp"

namespace rocwood {
namespace {

/// A number finds its level, however the training file spelled that: 042 or 42.0.
Column as_levels(const Column& numbers, const Feature& feature, const Conventions& trained) {
  Column codes = numbers.as_categories();
  if (!trained.from_file) return codes;
  reading::KnownLevels known(feature.levels, trained);
  std::vector<std::string> levels = codes.levels();
  for (std::string& level : levels) {
    if (const std::string* const spelled = known.find({level}, '.')) level = *spelled;
  }
  return Column::categories(codes.name(), {codes.indexes().begin(), codes.indexes().end()}, levels);
}

}  // namespace

MatchedColumns::MatchedColumns(const ModelState& model, const Table& table)
    : model_(model), table_(table) {
  const std::vector<Feature>& features = model.schema.features;
  const std::vector<Column>& columns = table.columns();
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  places_ = reading::match_features(model.schema, names);

  inputs_.resize(model.ensemble().inputs.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::size_t index = model.ensemble().inputs[i].feature;
    const Feature& feature = features[index];
    const Column& column = as_kind(columns[places_[index]], feature);
    inputs_[i].column = &column;
    if (feature.categorical) inputs_[i].levels = LevelCoder(column, feature.levels);
  }
}

const Column& MatchedColumns::as_kind(const Column& column, const Feature& feature) {
  if (column.is_categorical() == feature.categorical) return column;
  if (feature.categorical) {
    return *converted_.emplace_back(
        std::make_unique<Column>(as_levels(column, feature, model_.schema.conventions)));
  }
  const auto cells = column.indexes();
  const auto text = std::find_if(cells.begin(), cells.end(), [](auto cell) { return cell >= 0; });
  if (text != cells.end()) {
    const DataError fault =
        msg::type_differs_from_training(feature.name, false, column.levels()[*text]);
    throw DataError(msg::at_index(text - cells.begin(), fault.notice()));
  }
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return *converted_.emplace_back(
      std::make_unique<Column>(Column::view(feature.name, &kNone, column.rows(), 0)));
}

void MatchedColumns::add_to(Surprises& surprises) const {
  surprises.unseen_levels.resize(model_.schema.features.size());
  surprises.missing_values.resize(model_.schema.features.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const Input& input = model_.ensemble().inputs[i];
    surprises.unseen_levels[input.feature] += inputs_[i].unseen;
    if (!input.had_missing) surprises.missing_values[input.feature] += inputs_[i].missing;
  }
  count_strange_rows(table_, places_, *model_.baseline, model_.schema, surprises);
}

std::vector<Notice> Surprises::notices(const Schema& schema) const {
  constexpr std::size_t kMostNamed = 5;
  std::string cells;
  std::size_t kinds = 0;
  const auto list = [&](const std::vector<std::uint64_t>& counts, std::string_view noun) {
    for (std::size_t i = 0; i < std::min(counts.size(), schema.features.size()); ++i) {
      if (counts[i] == 0 || ++kinds > kMostNamed) continue;
      cells += fmt::format("{}{} in {}", cells.empty() ? "" : ", ", counted(counts[i], noun),
                           quote(schema.features[i].name));
    }
  };
  list(unseen_levels, "unseen level");
  list(missing_values, "missing value");
  if (kinds > kMostNamed) cells += fmt::format(", and more in {} others", kinds - kMostNamed);
  std::vector<Notice> found;
  if (kinds > 0) found.push_back(msg::unfamiliar_cells(cells));
  if (const auto warning = strange_rows_warning(*this, schema)) found.push_back(*warning);
  return found;
}

std::string Surprises::warning(const Schema& schema) const {
  return fmt::to_string(fmt::join(sentences(notices(schema), Severity::kWarning), " "));
}

}  // namespace rocwood
