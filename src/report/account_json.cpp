// Studies and comparisons as JSON. docs/reference/json.md has the keys, which are kept for ever.
#include "report/figures.hpp"
#include "report/json.hpp"
#include "rocwood/report.hpp"
#include "rocwood/version.hpp"

namespace rocwood {
namespace report {
namespace {

Json study_head_json(std::string_view study, const StudyFacts& facts, const Spelling& spelling) {
  Json json = {{"version", version()},
               {"study", study},
               {"rows", facts.rows},
               {"features", facts.features},
               {"classes",
                {{"positive", {{"label", facts.classes.positive}, {"rows", facts.positives}}},
                 {"negative", {{"label", facts.classes.negative}, {"rows", facts.negatives}}}}},
               {"trials", facts.trials},
               {"trees", facts.trees},
               {"voting", name(facts.voting)},
               {"seed", facts.seed}};
  put_notices(json, {facts, spelling});
  return json;
}

/// Adds the results to the keys that say which setting they are of.
Json setting_json(Json json, const SettingResult& result) {
  json["auc"] = result.auc;
  put(json, "diagnostics", result.diagnostics);
  put(json, "merits", result.merits);
  json["curves"] = {{"roc", json_of(result.roc)},
                    {"roc_lower_bound", json_of(result.roc_lower_bound)},
                    {"region_i", json_of(result.region_i)},
                    {"region_iii", json_of(result.region_iii)}};
  return json;
}

/// key(index) gives the keys that name a setting.
template <class Key>
Json findings_json(const std::vector<RegionFinding>& findings, const Key& key) {
  return list_of(findings, [&](const RegionFinding& finding) {
    Json json = json_of(finding);
    if (finding.best_by_bound) json["best_by_bound"] = key(*finding.best_by_bound);
    if (finding.best_in_fact) json["best_in_fact"] = key(*finding.best_in_fact);
    return json;
  });
}

Json dimension_key(const DimensionResult& dimension) {
  return {{"max_features", dimension.max_features}};
}

Json sampling_key(const SamplingCell& cell) {
  return {{"sample_positives", cell.sample_positives}, {"sample_negatives", cell.sample_negatives}};
}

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

std::string to_json(const Monitoring& monitoring, const Spelling& spelling) {
  using namespace report;
  Json json = {{"version", version()}};
  json.update(fields_of(monitoring));
  for (Json& period : json["periods"]) {
    for (const char* end : {"from", "to"}) {
      if (monitoring.times_are_dates) period[end] = time_text(period[end], true);
    }
  }
  put_notices(json, {monitoring, spelling});
  return json_text(json);
}

std::string to_json(const SplitDimensionStudy& study, const Spelling& spelling) {
  using namespace report;
  Json json = study_head_json("split-dimension", study.facts, spelling);
  put(json, "similarity", study.similarity);
  json["regions"] = findings_json(
      study.regions, [&](std::size_t index) { return dimension_key(study.dimensions.at(index)); });
  json["dimensions"] = list_of(study.dimensions, [](const DimensionResult& dimension) {
    return setting_json(dimension_key(dimension), dimension.result);
  });
  return json_text(json);
}

std::string to_json(const ClassSamplingStudy& study, const Spelling& spelling) {
  using namespace report;
  Json json = study_head_json("class-sampling", study.facts, spelling);
  json["more_positives"] = json_of(study.more_positives);
  json["more_negatives"] = json_of(study.more_negatives);
  json["regions"] = findings_json(
      study.regions, [&](std::size_t index) { return sampling_key(study.cells.at(index)); });
  json["cells"] = list_of(study.cells, [](const SamplingCell& cell) {
    return setting_json(sampling_key(cell), cell.result);
  });
  return json_text(json);
}

std::string to_json(const OneSidedNoiseStudy& study, const Spelling& spelling) {
  using namespace report;
  Json json = study_head_json("one-sided-noise", study.facts, spelling);
  json["positives"] = study.positives;
  json["confidence"] = study.confidence;
  json["cells"] = json_of(study.cells);
  return json_text(json);
}

}  // namespace rocwood
