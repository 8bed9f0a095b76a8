// A comparison as JSON. docs/reference/json.md describes the keys, which are kept for ever.
#include "report/json.hpp"
#include "rocwood/report.hpp"
#include "rocwood/version.hpp"

namespace rocwood {
namespace report {
namespace {

Json compared_json(const Difference& figure) {
  Json json = {{"a", figure.a}, {"b", figure.b}};
  put(json, "difference", figure.b_minus_a);
  return json;
}

Json range_json(const StretchDifference& range) {
  Json json = {{"from", range.from}, {"to", range.to}};
  json.update(compared_json(range.area));
  return json;
}

Json compared_region_json(const RegionDifference& each) {
  Json json = {{"region", name(each.region)}};
  json.update(range_json(each.stretch));
  return json;
}

Json contender_json(const ContenderResult& side) {
  return {{"name", side.name},
          {"kind", side.is_model ? "model" : "scores"},
          {"boosted", side.boosted},
          {"reversed", side.reversed},
          {"threshold", json_of(side.threshold)},
          {"far", side.at_threshold ? Json(side.at_threshold->far) : Json()},
          {"det", side.at_threshold ? Json(side.at_threshold->det) : Json()},
          {"positive", json_of(side.positive)},
          {"negative", json_of(side.negative)},
          {"roc", json_of(side.roc)}};
}

}  // namespace
}  // namespace report

std::string to_json(const Comparison& comparison, const Spelling& spelling) {
  using namespace report;
  Json json = {
      {"version", version()},
      {"rows", comparison.rows},
      {"groups", json_of(comparison.groups)},
      {"classes", classes_json(json_of(comparison.positive), json_of(comparison.negative))},
      {"confidence", comparison.options.confidence},
      {"resamples", comparison.options.resamples},
      {"seed", comparison.options.seed}};
  json["auc"] = compared_json(comparison.auc);
  json["low_far"] = range_json(comparison.low_far);
  json["low_miss"] = range_json(comparison.low_miss);
  json["regions"] = list_of(comparison.regions, compared_region_json);
  json["far"] = comparison.far ? compared_json(*comparison.far) : Json();
  json["det"] = comparison.det ? compared_json(*comparison.det) : Json();
  json["by_far"] = list_of(comparison.by_far, range_json);
  json["by_miss"] = list_of(comparison.by_miss, range_json);
  json["a"] = contender_json(comparison.a);
  json["b"] = contender_json(comparison.b);
  put_notices(json, {comparison, spelling});
  return json_text(json);
}

}  // namespace rocwood
