// What the JSON views share. docs/reference/json.md describes the keys, which are kept for ever.
// A struct becomes an object with its fields' names, unless json_of() has an overload for it.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "base/fields.hpp"
#include "base/types.hpp"
#include "report/wording.hpp"

namespace rocwood::report {

using Json = nlohmann::ordered_json;

Json json_of(const Diagnostics& diagnostics);
Json json_of(const Backtest& backtest);
Json json_of(const Guideline& guideline);
Json json_of(const LikelyPositive& likely);
Json json_of(const ForestFacts& forest);
Json json_of(const TriedSetting& setting);
Json json_of(const Tuning& tuning);
Json json_of(const Provenance& provenance);
Json json_of(const std::vector<Importance>& importances);
template <class T>
Json json_of(const T& value);

/// Sets KEY to the figure and KEY_interval to [low, high], or both to null.
void put(Json& object, const std::string& key, const std::optional<Estimate>& estimate);
/// Sets KEY to the bound and KEY_side to "upper" or "lower".
void put(Json& object, const std::string& key, const RateBound& bound);

template <class T>
requires(!std::is_same_v<T, Estimate>) void put(Json& object, const std::string& key,
                                                const T& value) {
  object[key] = json_of(value);
}

template <class Struct>
Json fields_of(const Struct& value) {
  Json object = Json::object();
  for_each_field<Struct>([&](auto field) { put(object, field.name, value.*field.member); });
  return object;
}

template <class T, class View>
Json list_of(const std::vector<T>& items, const View& view) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(view(item));
  return list;
}

template <class T>
Json json_of(const T& value) {
  if constexpr (kIs<std::optional, T>) {
    return value ? json_of(*value) : Json();
  } else if constexpr (kIs<std::vector, T>) {
    return list_of(value, [](const auto& item) { return json_of(item); });
  } else if constexpr (kIs<std::variant, T>) {
    return std::visit([](const auto& held) { return json_of(held); }, value);
  } else if constexpr (std::is_enum_v<T>) {
    return name(value);
  } else if constexpr (std::is_same_v<T, OptionName>) {
    return value.name;
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return nullptr;
  } else if constexpr (std::is_null_pointer_v<decltype(kFields<T>)>) {
    return value;
  } else {
    return fields_of(value);
  }
}

/// {"positive": ..., "negative": ...}.
Json classes_json(const Json& positive, const Json& negative);

/// Sets "notes", "warnings" and "notices".
void put_notices(Json& object, const Wording& wording);

/// In ASCII, so safe for any terminal. Bytes that are not UTF-8 become U+FFFD, and numbers that
/// are not finite become null.
std::string json_text(const Json& json);

}  // namespace rocwood::report
