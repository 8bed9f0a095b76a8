#include "data/names.hpp"

#include <charconv>
#include <numeric>

#include "base/catalogue/columns.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {

ColumnFinder::ColumnFinder(std::span<const std::string> names)
    : names_(names), listing_(msg::its_columns(std::vector(names.begin(), names.end()))) {
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!exact_.emplace(names[j], j).second) repeated_.insert(names[j]);
  }
}

ColumnFinder::ColumnFinder(std::span<const std::string> names,
                           std::span<const std::string> repeated, Notice listing)
    : names_(names), listing_(std::move(listing)), repeated_(repeated.begin(), repeated.end()) {
  for (std::size_t j = 0; j < names.size(); ++j) {
    exact_.emplace(names[j], j);
    const auto [entry, is_new] = loose_.try_emplace(loose_name(names[j]), j);
    if (!is_new) entry->second = std::nullopt;
  }
}

std::optional<std::size_t> ColumnFinder::named(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  const auto found = loose_.find(loose_name(name));
  return found == loose_.end() ? std::nullopt : found->second;
}

std::size_t ColumnFinder::given(const std::string& text, const char* option) const {
  if (const auto column = named(text)) return *column;
  std::size_t position = is_word(text, "last") ? size() : is_word(text, "first") ? 1 : 0;
  if (all_digits(text)) std::from_chars(text.data(), text.data() + text.size(), position);
  if (position >= 1 && position <= size()) return position - 1;
  throw msg::no_such_column(OptionName{option}, text, listing_);
}

std::vector<std::size_t> ColumnFinder::features(const Schema& schema, const Notice& advice) const {
  std::unordered_set<std::string_view> trained(schema.conventions.columns.begin(),
                                               schema.conventions.columns.end());
  for (const Feature& feature : schema.features) trained.insert(feature.name);
  const bool were_made_distinct = exact_.size() == size();

  std::vector<std::size_t> columns;
  std::vector<std::string> absent;
  for (const Feature& feature : schema.features) {
    const std::size_t column = feature.used ? named(feature.name).value_or(size()) : size();
    // A loose match must not take a column that was another in training: X is not x.
    const bool found =
        column < size() && (names_[column] == feature.name || !trained.contains(names_[column]));
    if (feature.used && !found) absent.push_back(feature.name);
    if (found && repeated_.contains(names_[column]) &&
        !(were_made_distinct && trained.contains(feature.name + ".1"))) {
      throw msg::column_named_twice(feature.name);
    }
    columns.push_back(found ? column : 0);
  }
  if (!absent.empty()) throw msg::table_lacks_columns(absent, true, advice);
  return columns;
}

std::vector<std::size_t> match_features(const Schema& schema, std::span<const std::string> names) {
  if (!are_unnamed(names) && !std::ranges::equal(names, schema.features, {}, {}, &Feature::name)) {
    const ColumnFinder finder(names);
    return finder.features(schema, finder.listing());
  }
  if (names.size() != schema.features.size()) {
    throw msg::unnamed_width_differs(names.size(), true, schema.features.size());
  }
  std::vector<std::size_t> columns(names.size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

}  // namespace rocwood::reading
