// The studies as JSON. docs/reference/json.md describes the keys, which are kept for ever.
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

}  // namespace
}  // namespace report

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
