// A comparison as JSON. docs/compare.md describes the keys, which are kept for ever.
#include "report/figures.hpp"
#include "report/json.hpp"
#include "rocwood/report.hpp"
#include "rocwood/version.hpp"

namespace rocwood {
namespace report {
namespace {

Json compared_json(const Difference& figure) {
  Json json = {{"a", figure.a}, {"b", figure.b}};
  put_estimate(json, "difference", figure.b_minus_a);
  return json;
}

Json compared_stretch_json(const StretchDifference& stretch) {
  Json json = {{"from", stretch.from}, {"to", stretch.to}};
  json.update(compared_json(stretch.area));
  return json;
}

Json compared_region_json(const RegionDifference& each) {
  Json json = {{"region", name(each.region)}};
  json.update(compared_stretch_json(each.stretch));
  return json;
}

Json contender_json(const ContenderResult& side) {
  return {{"name", side.name},
          {"kind", side.is_model ? "model" : "scores"},
          {"boosted", side.boosted},
          {"reversed", side.reversed},
          {"threshold", or_null(side.threshold)},
          {"far", or_null(side.at_threshold, [](const CurvePoint& point) { return point.far; })},
          {"det", or_null(side.at_threshold, [](const CurvePoint& point) { return point.det; })},
          {"positive", margins_json(side.positive)},
          {"negative", margins_json(side.negative)},
          {"roc", list_of(side.roc, curve_point_json)}};
}

}  // namespace
}  // namespace report

std::string to_json(const Comparison& comparison, const Spelling& spelling) {
  using namespace report;
  Json json = {{"version", version()},
               {"rows", comparison.rows},
               {"groups", or_null(comparison.groups)},
               {"classes",
                {{"positive", class_json(comparison.positive)},
                 {"negative", class_json(comparison.negative)}}},
               {"confidence", comparison.options.confidence},
               {"resamples", comparison.options.resamples},
               {"seed", comparison.options.seed}};
  json["auc"] = compared_json(comparison.auc);
  json["low_far"] = compared_stretch_json(comparison.low_far);
  json["low_miss"] = compared_stretch_json(comparison.low_miss);
  json["regions"] = list_of(comparison.regions, compared_region_json);
  json["far"] = or_null(comparison.far, compared_json);
  json["det"] = or_null(comparison.det, compared_json);
  json["by_far"] = list_of(comparison.by_far, compared_stretch_json);
  json["by_miss"] = list_of(comparison.by_miss, compared_stretch_json);
  json["a"] = contender_json(comparison.a);
  json["b"] = contender_json(comparison.b);
  put_notices(json, {comparison, spelling});
  return json_text(json);
}

}  // namespace rocwood
