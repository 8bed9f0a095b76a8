#include "io/names.hpp"

#include <charconv>
#include <unordered_set>

#include "io/encoding.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kListedColumns = 12;

}  // namespace

std::string positional_name(std::size_t index) { return fmt::format("column_{}", index + 1); }

bool was_headerless(const Schema& schema) {
  const std::vector<std::string>& columns = schema.conventions.columns;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] != positional_name(j)) return false;
  }
  return !columns.empty();
}

std::string loose_name(std::string_view name) {
  take_prefix(name, "#");
  return lower_case(trimmed(name));
}

void set_names(Layout& layout, std::vector<std::string> names, Remarks& remarks) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, std::size_t> copies;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const bool is_unnamed = names[j].empty();
    const std::string stem = is_unnamed ? positional_name(j) : names[j];
    const auto [entry, is_first] = copies.try_emplace(stem, 0);
    if (is_first && !is_unnamed) continue;
    if (!is_unnamed && entry->second == 0) layout.repeated.push_back(stem);
    names[j] = stem;
    while (!taken.insert(names[j]).second) names[j] = fmt::format("{}.{}", stem, ++entry->second);
  }
  if (!layout.repeated.empty()) {
    remarks.note(fmt::format("more than one column is named {}; the later ones end in .1, .2, ...",
                             quote_list(layout.repeated)));
  }
  layout.names = std::move(names);
}

ColumnFinder::ColumnFinder(const Layout& layout) : layout_(layout) {
  for (std::size_t j = 0; j < layout.names.size(); ++j) {
    exact_.emplace(layout.names[j], j);
    const auto [entry, is_new] = loose_.try_emplace(loose_name(layout.names[j]), j);
    if (!is_new) entry->second = std::nullopt;
  }
}

std::optional<std::size_t> ColumnFinder::named(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  const auto found = loose_.find(loose_name(name));
  return found == loose_.end() ? std::nullopt : found->second;
}

std::size_t ColumnFinder::given(const std::string& text, std::string_view option) const {
  if (const auto column = named(text)) return *column;
  const std::size_t count = layout_.names.size();
  if (is_word(text, "last")) return count - 1;
  if (is_word(text, "first")) return 0;
  std::size_t position = 0;
  if (all_digits(text)) std::from_chars(text.data(), text.data() + text.size(), position);
  if (position >= 1 && position <= count) return position - 1;
  throw DataError(
      fmt::format("{} is {}, but there is no such column; {}", option, quote(text), listing()));
}

std::string ColumnFinder::listing() const {
  const std::vector<std::string>& names = layout_.names;
  if (!layout_.has_header) {
    return fmt::format(
        "it has no header, so its columns go by position, from 1 to {} or 'last' "
        "(give --header if its first row holds names)",
        names.size());
  }
  if (names.size() == 1) {
    return fmt::format(
        "its only column is {} (if that is several, see --delimiter and "
        "--skip-lines)",
        quote(names[0]));
  }
  return fmt::format("its columns are {} (if those are not the names, see --skip-lines)",
                     quote_list(names, kListedColumns));
}

}  // namespace rocwood::reading
