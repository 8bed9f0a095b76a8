#include "data/names.hpp"

#include <charconv>
#include <numeric>

#include "base/catalogue/columns.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kLongestComparedName = 100;

/// Signup Date, signup_date and SignupDate have the same.
std::string letters_of(std::string_view name) {
  std::string letters = plain_letters(name.substr(0, kLongestComparedName));
  std::erase_if(letters, [](char c) { return std::string_view(" _-.()[]/").find(c) < 9; });
  return letters;
}

/// Whether they differ by one letter too many, one wrong, or two swapped. Not so x1 and x2.
bool is_one_slip_apart(std::string_view a, std::string_view b) {
  if (std::min(a.size(), b.size()) < 3) return false;
  while (!a.empty() && b.starts_with(a.front())) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && b.ends_with(a.back())) a.remove_suffix(1), b.remove_suffix(1);
  if (has_digit(a) || has_digit(b)) return false;
  return std::max(a.size(), b.size()) == 1 ||
         (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace

ColumnFinder::ColumnFinder(std::span<const std::string> names)
    : names_(names), listing_(msg::its_columns(std::vector(names.begin(), names.end()))) {
  // A matrix may have a million columns, and two without a name say as much as all.
  const std::size_t listed =
      are_unnamed(names) ? std::min<std::size_t>(names.size(), 2) : names.size();
  for (std::size_t j = 0; j < listed; ++j) {
    if (!exact_.emplace(names[j], j).second) repeated_.insert(names[j]);
    add_loosely(j);
  }
}

ColumnFinder::ColumnFinder(std::span<const std::string> names,
                           std::span<const std::string> repeated, Notice listing)
    : names_(names),
      listing_(std::move(listing)),
      is_file_(true),
      repeated_(repeated.begin(), repeated.end()) {
  exact_.reserve(names.size());
  loose_.reserve(names.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    exact_.emplace(names[j], j);
    add_loosely(j);
  }
}

std::string ColumnFinder::loose(std::string_view name) const {
  return is_file_ ? loose_name(name) : std::string(trimmed(name));
}

void ColumnFinder::add_loosely(std::size_t column) {
  const auto [entry, is_new] = loose_.try_emplace(loose(names_[column]), column);
  if (!is_new) entry->second = std::nullopt;
}

Notice ColumnFinder::with_near_name(const std::string& name, const Notice& advice,
                                    const Names& taken) const {
  const std::string wanted = letters_of(name);
  const std::string* near = nullptr;
  for (const std::string& other : names_) {
    if (taken.contains(other)) continue;
    const std::string letters = letters_of(other);
    if (letters == wanted) return msg::near_name(other, name, advice);
    if (near == nullptr && is_one_slip_apart(letters, wanted)) near = &other;
  }
  return near == nullptr ? advice : msg::near_name(*near, name, advice);
}

std::optional<std::size_t> ColumnFinder::named(const std::string& name) const {
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  const auto found = loose_.find(loose(name));
  return found == loose_.end() ? std::nullopt : found->second;
}

std::size_t ColumnFinder::given(const std::string& text, const char* option) const {
  if (const auto column = named(text)) return *column;
  std::size_t position = is_word(text, "last") ? size() : is_word(text, "first") ? 1 : 0;
  if (all_digits(text)) std::from_chars(text.data(), text.data() + text.size(), position);
  if (position >= 1 && position <= size()) return position - 1;
  throw msg::no_such_column(OptionName{option}, text, with_near_name(text, listing_));
}

std::vector<std::size_t> ColumnFinder::features(const Schema& schema, const Notice& advice) const {
  // A sparse table has a great many, and most tables need no look at them.
  Names known;
  const auto trained = [&]() -> const Names& {
    if (!known.empty()) return known;
    known.insert(schema.conventions.columns.begin(), schema.conventions.columns.end());
    for (const Feature& feature : schema.features) known.insert(feature.name);
    return known;
  };
  const bool were_made_distinct = exact_.size() == size();

  std::vector<std::size_t> columns;
  std::vector<std::string> absent;
  for (const Feature& feature : schema.features) {
    const std::size_t column = feature.used ? named(feature.name).value_or(size()) : size();
    // A loose match must not take a column that was another in training: X is not x.
    const bool found =
        column < size() && (names_[column] == feature.name || !trained().contains(names_[column]));
    if (feature.used && !found) absent.push_back(feature.name);
    if (found && repeated_.contains(names_[column]) &&
        !(were_made_distinct && trained().contains(feature.name + ".1"))) {
      throw msg::column_named_twice(feature.name);
    }
    columns.push_back(found ? column : 0);
  }
  if (absent.empty()) return columns;
  throw msg::table_lacks_columns(absent, true, with_near_name(absent[0], advice, trained()));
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
