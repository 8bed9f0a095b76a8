#include "report/json.hpp"

#include <functional>

#include "report/figures.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"
#include "rocwood/version.hpp"

namespace rocwood {
namespace report {
namespace {

/// Of more features than this, as a sparse table may have, the lists leave out the idle ones.
constexpr std::size_t kMostListedFeatures = 100'000;

template <class T, class IsIdle, class View>
Json list_of_features(const std::vector<T>& features, const IsIdle& is_idle, const View& view) {
  Json list = Json::array();
  for (const T& feature : features) {
    if (features.size() <= kMostListedFeatures || !is_idle(feature)) list.push_back(view(feature));
  }
  return list;
}

Json with_nulls(Json object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) object[key] = nullptr;
  return object;
}

Json without(Json object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) object.erase(key);
  return object;
}

Json schema_json(const Schema& schema) {
  const auto column = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const auto feature_json = [&](const Feature& feature) -> Json {
    return {{"name", feature.name},
            {"type", type_name(schema, feature)},
            {"levels", feature.categorical ? Json(feature.levels.size()) : Json()},
            {"used", feature.used}};
  };
  return {
      {"label", column(schema.label_column)},
      {"groups", column(schema.groups_column)},
      {"time", column(schema.time_column)},
      {"sampling_weights", column(schema.sampling_weights_column)},
      {"segments", column(schema.segments_column)},
      {"amounts", column(schema.amounts_column)},
      {"coordinates", schema.coordinate_columns.empty() ? Json() : Json(schema.coordinate_columns)},
      {"increasing", schema.increasing},
      {"decreasing", schema.decreasing},
      {"features", list_of_features(schema.features, std::not_fn(&Feature::used), feature_json)}};
}

Json summary_json(const Summary& summary, const Spelling& spelling) {
  Wording wording(summary, spelling);
  if (const auto step = step_to_try(summary)) wording.notices.push_back(*step);
  const Json fields = fields_of(summary);
  Json json = {{"version", version()},
               {"classes", classes_json(fields["positive"], fields["negative"])}};
  json.update(without(fields, {"positive", "negative", summary.unlabeled ? "" : "unlabeled",
                               summary.tuning ? "" : "tuning"}));
  if (summary.unlabeled)
    json["unlabeled"]["sampling_reason"] = wording.of(summary.unlabeled->sampling_reason);
  put_notices(json, wording);
  return json;
}

}  // namespace

Json json_of(const Diagnostics& diagnostics) {
  Json json = fields_of(diagnostics);
  json["region_spans"] = json_of(diagnostics.regions);
  json["regions"].clear();
  for (const RegionSpan& span : diagnostics.regions) {
    if (span.visited) json["regions"].push_back(name(span.region));
  }
  return json;
}

Json json_of(const Backtest& backtest) {
  const auto period_json = [&](const Period& period) {
    Json json = fields_of(period);
    if (backtest.dates) {
      json["from"] = time_text(period.from, true);
      json["to"] = time_text(period.to, true);
    }
    return json;
  };
  return {{"periods", list_of(backtest.periods, period_json)}};
}

Json json_of(const std::vector<Importance>& importances) {
  const auto is_idle = [](const Importance& feature) { return feature.impurity == 0; };
  return list_of_features(importances, is_idle, fields_of<Importance>);
}

Json json_of(const Guideline& guideline) {
  return {{"positive_correlation", guideline.raise_positive_correlation ? "raise" : "lower"},
          {"negative_correlation", guideline.raise_negative_correlation ? "raise" : "lower"},
          {"advice", guideline.advice}};
}

Json json_of(const LikelyPositive& likely) {
  return {{"row", likely.row + 1}, {"score", likely.score}};
}

Json json_of(const ForestFacts& forest) {
  if (forest.sampling == Sampling::kPerClass) return fields_of(forest);
  return with_nulls(fields_of(forest), {"sample_positives", "sample_negatives"});
}

Json json_of(const TriedSetting& setting) {
  const bool forest = setting.method == Method::kForest;
  Json json = fields_of(setting);
  if (!forest) json = with_nulls(json, {"criterion", "sampling"});
  if (setting.method != Method::kBoost) {
    json = with_nulls(json, {"max_leaves", "learning_rate", "asymmetry", "subsample"});
  }
  if (setting.method == Method::kAdditive) json = with_nulls(json, {"min_leaf", "splitter"});
  const bool per_class = forest && setting.sampling == Sampling::kPerClass;
  return per_class ? json : with_nulls(json, {"sample_positives", "sample_negatives"});
}

Json json_of(const Tuning& tuning) {
  Json json = without(fields_of(tuning), {"default_area", "default_positive", "default_negative"});
  json["default"] =
      classes_json(json_of(tuning.default_positive), json_of(tuning.default_negative));
  put(json["default"], "area", tuning.default_area);
  return json;
}

Json json_of(const Provenance& provenance) {
  Json json = fields_of(provenance);
  json["options"] = Json::object();
  for (auto [key, value] : provenance.options) {
    std::ranges::replace(key, '-', '_');
    put(json["options"], key, value);
  }
  return json;
}

void put(Json& object, const std::string& key, const std::optional<Estimate>& estimate) {
  object[key] = estimate ? Json(estimate->value) : Json();
  object[key + "_interval"] = estimate ? Json::array({estimate->low, estimate->high}) : Json();
}

void put(Json& object, const std::string& key, const RateBound& bound) {
  object[key] = bound.value;
  object[key + "_side"] = bound.upper ? "upper" : "lower";
}

Json classes_json(const Json& positive, const Json& negative) {
  return {{"positive", positive}, {"negative", negative}};
}

void put_notices(Json& object, const Wording& wording) {
  object["notes"] = wording.notes;
  object["warnings"] = wording.warnings;
  object["notices"] = list_of(wording.notices, [&](const Notice& notice) -> Json {
    Json arguments = Json::object();
    for (const auto& [key, value] : notice.arguments) put(arguments, key, value);
    return {{"code", notice.code},
            {"severity", name(notice.severity)},
            {"message", wording.of(notice)},
            {"count", notice.count},
            {"arguments", arguments}};
  });
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace report

std::string to_json(const Summary& summary, const Spelling& spelling) {
  return report::json_text(report::summary_json(summary, spelling));
}

std::string to_json(const Summary& summary, const Schema& schema, const Spelling& spelling) {
  report::Json json = report::summary_json(summary, spelling);
  json["schema"] = report::schema_json(schema);
  return report::json_text(json);
}

}  // namespace rocwood
