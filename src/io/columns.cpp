#include "io/columns.hpp"

#include <limits>

#include "io/numbers.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kFieldsPerCheck = 1 << 14;

void check_now_and_then(std::size_t step, Job& job) {
  if (step % kFieldsPerCheck == 0) job.check();
}

/// What two spellings of one level have in common.
std::string level_key(std::string_view cell, char decimal) {
  if (const auto truth = parse_boolean(cell)) return *truth == 1 ? "true" : "false";
  return level_spelling(trimmed(cell), decimal);
}

}  // namespace

std::vector<Distinct> distinct_cells(const RawColumn& raw, TableFile& file) {
  std::vector<Distinct> cells;
  cells.reserve(raw.fields.size());
  for (std::size_t i = 0; i < raw.fields.size(); ++i) {
    check_now_and_then(i, file.job);
    cells.push_back(
        {cell_text(raw.fields.text(i), file.layout.dialect), raw.fields.first_line(i), 0});
  }
  for (const std::int32_t code : raw.codes) ++cells[code].rows;
  return cells;
}

KnownLevels::KnownLevels(const std::vector<std::string>& levels)
    : exact_(levels.begin(), levels.end()) {
  for (const std::string& level : levels) {
    std::string key = level_key(level, '.');
    if (!exact_.contains(key)) respelled_.try_emplace(std::move(key), level);
  }
}

const std::string* KnownLevels::find(const std::string& cell, char decimal) const {
  if (exact_.empty()) return nullptr;
  if (const auto found = exact_.find(cell); found != exact_.end()) return &*found;
  const std::string key = level_key(cell, decimal);
  if (const auto found = exact_.find(key); found != exact_.end()) return &*found;
  const auto found = respelled_.find(key);
  return found == respelled_.end() ? nullptr : &found->second;
}

Column categories_from(const RawColumn& raw, std::string name, const KnownLevels& known,
                       TableFile& file) {
  const char decimal = file.guesser.decimal();
  Dictionary keys;
  std::vector<std::string> levels;
  std::vector<std::int32_t> indexes(raw.fields.size(), -1);
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    check_now_and_then(i, file.job);
    const std::string cell = cell_text(raw.fields.text(i), file.layout.dialect);
    // A level of the model's, such as NA, is not missing unless the user says so.
    const std::string* const level = known.find(cell, decimal);
    if (file.missing.among_text(cell) && (!level || file.options.missing || cell.empty())) {
      file.oddities.add_missing(cell);
      continue;
    }
    indexes[i] = keys.add(level ? *level : level_key(cell, decimal), 0);
    if (levels.size() < keys.size())
      levels.push_back(level ? *level : level_spelling(cell, decimal));
    if (!level && cell != levels[indexes[i]] && file.oddities.respelled_level.empty()) {
      file.oddities.respelled_level =
          fmt::format("{} as {} in column {}", quote(cell), quote(levels[indexes[i]]), quote(name));
    }
  }
  return Column::categories(std::move(name), per_row(raw, indexes), std::move(levels));
}

Column numbers_from(const RawColumn& raw, std::string name, const Form& form, TableFile& file) {
  if (raw.numbers) {
    const auto owner = std::make_shared<const Column>(*raw.numbers);
    return Column::view(std::move(name), static_cast<const double*>(owner->data()), owner->rows(),
                        1, owner);
  }
  std::vector<double> values;
  for (const Distinct& field : distinct_cells(raw, file)) {
    check_now_and_then(values.size(), file.job);
    const double value =
        cell_value(field.cell, form, file.missing, {field.first_line, name}, file.oddities);
    const bool is_code = form.kind == Kind::kNumber && file.missing.is_code(value);
    values.push_back(is_code ? std::numeric_limits<double>::quiet_NaN() : value);
  }
  return Column::numbers(std::move(name), per_row(raw, values));
}

std::vector<std::uint32_t> groups_from(const RawColumn& raw, const std::string& name,
                                       TableFile& file) {
  Dictionary groups;
  std::vector<std::uint32_t> ids;
  for (const Distinct& field : distinct_cells(raw, file)) {
    check_now_and_then(ids.size(), file.job);
    if (file.missing.among_text(field.cell)) {
      throw LineError(
          field.first_line,
          fmt::format("the group in column {} is {}; --groups needs one in every row", quote(name),
                      field.cell.empty() ? "empty"
                                         : quote(field.cell) + ", which means missing "
                                                               "(see --missing)"));
    }
    ids.push_back(groups.add(level_key(field.cell, file.guesser.decimal()), 0));
  }
  return per_row(raw, ids);
}

std::vector<std::string> text_from(const RawColumn& raw, const Dialect& dialect) {
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < raw.fields.size(); ++i) {
    cells.push_back(unquoted(raw.fields.text(i), dialect));
  }
  return per_row(raw, cells);
}

}  // namespace rocwood::reading
