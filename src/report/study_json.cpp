// The studies as JSON. docs/studies.md describes the keys, which are kept for ever.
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
  json["diagnostics"] = diagnostics_json(result.diagnostics);
  json["merits"] = list_of(result.merits, [](const RegionMerit& merit) -> Json {
    return {{"region", name(merit.region)},
            {"by_bound", or_null(merit.by_bound)},
            {"in_fact", or_null(merit.in_fact)}};
  });
  const auto mean_point_json = [](const MeanRocPoint& point) -> Json {
    return {{"threshold", point.threshold}, {"far", point.far}, {"det", point.det}};
  };
  json["curves"] = {{"roc", list_of(result.roc, mean_point_json)},
                    {"roc_lower_bound", list_of(result.roc_lower_bound, curve_point_json)},
                    {"region_i", list_of(result.region_i, curve_point_json)},
                    {"region_iii", list_of(result.region_iii, curve_point_json)}};
  return json;
}

/// key(index) gives the keys that name a setting.
template <class Key>
Json findings_json(const std::vector<RegionFinding>& findings, const Key& key) {
  return list_of(findings, [&](const RegionFinding& finding) -> Json {
    return {{"region", name(finding.region)},
            {"from", finding.from},
            {"to", finding.to},
            {"best_by_bound", or_null(finding.best_by_bound, key)},
            {"best_in_fact", or_null(finding.best_in_fact, key)},
            {"agreement", or_null(finding.agreement)},
            {"guideline_pairs", finding.guideline_pairs},
            {"guideline_held", finding.guideline_held}};
  });
}

Json dimension_key(const DimensionResult& dimension) {
  return {{"max_features", dimension.max_features}};
}

Json sampling_key(const SamplingCell& cell) {
  return {{"sample_positives", cell.sample_positives}, {"sample_negatives", cell.sample_negatives}};
}

Json effect_json(const SamplingEffect& effect) {
  return {{"positive_strength", or_null(effect.positive_strength)},
          {"negative_strength", or_null(effect.negative_strength)},
          {"positive_correlation", or_null(effect.positive_correlation)},
          {"negative_correlation", or_null(effect.negative_correlation)}};
}

Json sampler_json(const SamplerResult& result) {
  Json json;
  put_estimate(json, "error", result.error);
  put_estimate(json, "auc", result.auc);
  json["expected_noise"] = result.expected_noise;
  json["observed_noise"] = result.observed_noise;
  return json;
}

Json noise_cell_json(const NoiseCell& cell) {
  Json json = {{"ratio", cell.ratio},
               {"noise", cell.noise},
               {"unlabeled", cell.unlabeled},
               {"hidden", cell.hidden},
               {"test_rows", cell.test_rows},
               {"bootstrap", sampler_json(cell.bootstrap)},
               {"per_class", sampler_json(cell.per_class)}};
  put_estimate(json, "error_difference", cell.error_difference);
  put_estimate(json, "auc_difference", cell.auc_difference);
  return json;
}

}  // namespace
}  // namespace report

std::string to_json(const SplitDimensionStudy& study, const Spelling& spelling) {
  using namespace report;
  Json json = study_head_json("split-dimension", study.facts, spelling);
  json["similarity"] = {
      {"median", or_null(study.similarity.median)},
      {"p_value", or_null(study.similarity.p_value)},
      {"trials", list_of(study.similarity.trials, [](auto trial) { return or_null(trial); })}};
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
  json["more_positives"] = effect_json(study.more_positives);
  json["more_negatives"] = effect_json(study.more_negatives);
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
  json["cells"] = list_of(study.cells, noise_cell_json);
  return json_text(json);
}

}  // namespace rocwood
