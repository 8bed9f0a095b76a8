// The header has lists with an item for each column. In a sparse table most say nothing but a name
// that counts on from the one before, so a number in such a list stands for a *run* of those.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "model/baseline.hpp"

namespace rocwood::record {

/// A shorter list is written out.
inline constexpr std::size_t kFewestItemsForRuns = 1000;
inline constexpr std::size_t kLongestNameInRun = 24;

template <class T>
inline constexpr bool kIsColumnList =
    kIsAnyOf<T, std::vector<std::string>, std::vector<Feature>, std::vector<Importance>,
             std::vector<FeatureBaseline>>;

template <class Struct, class Value>
bool may_have_runs(const Field<Struct, Value>& field) {
  if constexpr (!std::is_same_v<Value, std::vector<std::string>>) {
    return kIsColumnList<Value>;
  } else if constexpr (std::is_same_v<Struct, Conventions>) {
    return field.member == &Conventions::columns;
  } else {
    return false;
  }
}

// Whether a run may follow the item, which bounds what a run takes in memory.

inline bool may_lead_run(const std::string& name) { return name.size() <= kLongestNameInRun; }
inline bool may_lead_run(const Feature& item) {
  return may_lead_run(item.name) && item.levels.empty();
}
inline bool may_lead_run(const Importance& item) { return may_lead_run(item.feature); }
inline bool may_lead_run(const FeatureBaseline& item) {
  return !item.is_known() && item.cuts.empty() && item.typical.empty();
}

// The next item of a run: the same, with the number that ends its name one higher.

inline std::string next_in_run(std::string name) {
  std::size_t end = name.size();
  for (; end > 0 && name[end - 1] == '9'; --end) name[end - 1] = '0';
  if (end > 0 && name[end - 1] >= '0' && name[end - 1] < '9') {
    ++name[end - 1];
  } else {
    name.insert(end, 1, '1');
  }
  return name;
}
inline Feature next_in_run(Feature item) {
  item.name = next_in_run(std::move(item.name));
  return item;
}
inline Importance next_in_run(Importance item) {
  item.feature = next_in_run(std::move(item.feature));
  return item;
}
inline FeatureBaseline next_in_run(FeatureBaseline item) { return item; }

template <class T>
bool continues_run(const T& before, const T& item) {
  if (!may_lead_run(before)) return false;
  const T next = next_in_run(before);
  if constexpr (std::is_same_v<T, std::string>) {
    return next == item;
  } else {
    bool same = true;
    for_each_field<T>([&](auto field) { same = same && next.*field.member == item.*field.member; });
    return same;
  }
}

}  // namespace rocwood::record
