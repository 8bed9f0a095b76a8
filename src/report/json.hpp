// What the JSON views share. docs/json.md describes the keys, which are kept for ever.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "report/wording.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report {

using Json = nlohmann::ordered_json;

/// The value or view(value), or null without one.
template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
template <class T, class View>
Json or_null(const std::optional<T>& value, const View& view) {
  return value ? Json(view(*value)) : Json();
}

template <class T, class View>
Json list_of(const std::vector<T>& items, const View& view) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(view(item));
  return list;
}

/// Sets KEY to the figure and KEY_interval to [low, high], or both to null.
void put_estimate(Json& object, const std::string& key, const std::optional<Estimate>& estimate);

/// Sets "notes", "warnings" and "notices".
void put_notices(Json& object, const Wording& wording);

Json class_json(const ClassCounts& counts);
Json margins_json(const Margins& margins);
Json diagnostics_json(const Diagnostics& diagnostics);
Json curve_point_json(const CurvePoint& point);
Json curves_json(const Curves& curves);

/// In ASCII, so safe for any terminal. Bytes that are not UTF-8 become U+FFFD, and numbers that
/// are not finite become null.
std::string json_text(const Json& json);

}  // namespace rocwood::report
