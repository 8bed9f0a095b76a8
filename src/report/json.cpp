#include "report/json.hpp"

#include "report/figures.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"
#include "rocwood/version.hpp"

namespace rocwood {
namespace report {
namespace {

Json span_json(const RegionSpan& span) {
  return {{"region", name(span.region)},
          {"from", span.from},
          {"to", span.to},
          {"visited", span.visited}};
}

Json bound_point_json(const BoundPoint& point) {
  const auto side = [](const RateBound& bound) { return bound.upper ? "upper" : "lower"; };
  return {{"threshold", point.threshold},
          {"far", point.far},
          {"det", point.det},
          {"far_bound", point.far_bound.value},
          {"far_bound_side", side(point.far_bound)},
          {"det_bound", point.det_bound.value},
          {"det_bound_side", side(point.det_bound)}};
}

Json roc_point_json(const RocPoint& point) {
  return {{"threshold", point.threshold},
          {"far", point.far},
          {"det", point.det},
          {"false_alarms", point.false_alarms},
          {"misses", point.misses},
          {"precision", or_null(point.precision)},
          {"cost", or_null(point.cost)}};
}

Json partial_auc_json(const PartialAuc& partial) {
  Json json = {{"width", partial.width}};
  put_estimate(json, "low_far", partial.low_far);
  put_estimate(json, "low_miss", partial.low_miss);
  return json;
}

Json guideline_json(const Guideline& guideline) {
  return {{"positive_correlation", guideline.raise_positive_correlation ? "raise" : "lower"},
          {"negative_correlation", guideline.raise_negative_correlation ? "raise" : "lower"},
          {"advice", guideline.advice}};
}

Json check_json(const PromiseCheck& check) {
  Json json = {{"verdict", name(check.verdict)}, {"p_value", check.p_value}};
  put_estimate(json, "rate", check.rate);
  return json;
}

Json promise_json(const Promise& promise) {
  return {{"limit", promise.limit},
          {"confidence", promise.confidence},
          {"exact", promise.exact},
          {"by_group", promise.by_group},
          {"units", promise.units},
          {"allowed_errors", promise.allowed_errors},
          {"check", or_null(promise.check, check_json)}};
}

Json costs_json(const Costs& costs) {
  return {{"miss", costs.miss},
          {"false_alarm", costs.false_alarm},
          {"probability_cut", costs.probability_cut},
          {"expected", or_null(costs.expected)},
          {"expected_at_half", or_null(costs.expected_at_half)},
          {"expected_without_model", or_null(costs.expected_without_model)}};
}

Json decision_json(const Decision& decision) {
  Json json = {{"rule", name(decision.rule)}, {"threshold", decision.threshold}};
  put_estimate(json, "far", decision.far);
  put_estimate(json, "det", decision.det);
  json["region"] = or_null(decision.region, [](Region region) { return name(region); });
  json["precision"] = or_null(decision.precision);
  json["prevalence"] = or_null(decision.prevalence);
  json["on_held_out"] = decision.on_held_out;
  json["positives"] = decision.positives;
  json["negatives"] = decision.negatives;
  json["false_alarms"] = decision.false_alarms;
  json["misses"] = decision.misses;
  json["bounds"] = or_null(decision.bounds, bound_point_json);
  json["guideline"] = or_null(decision.guideline, guideline_json);
  json["promise"] = or_null(decision.promise, promise_json);
  json["costs"] = or_null(decision.costs, costs_json);
  return json;
}

Json reliability_json(const Reliability& reliability) {
  const auto bin_json = [](const ReliabilityBin& bin) -> Json {
    return {{"rows", bin.rows},
            {"mean_score", bin.mean_score},
            {"mean_probability", bin.mean_probability},
            {"positive_share", bin.positive_share}};
  };
  return {{"brier_score", reliability.brier_score},
          {"brier_probability", reliability.brier_probability},
          {"brier_baseline", reliability.brier_baseline},
          {"in_sample", reliability.in_sample},
          {"bins", list_of(reliability.bins, bin_json)}};
}

Json unlabeled_json(const Unlabeled& unlabeled, const Wording& wording) {
  Json json = {{"hidden_share", or_null(unlabeled.hidden_share)}};
  put_estimate(json, "corrected_auc", unlabeled.corrected_auc);
  put_estimate(json, "corrected_far", unlabeled.corrected_far);
  json["assumptions"] = unlabeled.assumptions;
  json["noise_bootstrap"] = or_null(unlabeled.noise_bootstrap);
  json["noise_per_tree"] = or_null(unlabeled.noise_per_tree);
  json["sampling_reason"] = wording.of(unlabeled.sampling_reason);
  json["likely_positives"] = list_of(unlabeled.likely_positives, [](const LikelyPositive& likely) {
    return Json{{"row", likely.row + 1}, {"score", likely.score}};
  });
  return json;
}

Json forest_json(const ForestFacts& forest) {
  const bool per_class = forest.sampling == Sampling::kPerClass;
  return {{"trees", forest.trees},
          {"max_features", forest.max_features},
          {"sampling", name(forest.sampling)},
          {"sample_positives", per_class ? Json(forest.sample_positives) : Json()},
          {"sample_negatives", per_class ? Json(forest.sample_negatives) : Json()},
          {"replace", forest.replace},
          {"voting", name(forest.voting)},
          {"weighted", forest.weighted},
          {"seed", forest.seed},
          {"mean_leaves", forest.mean_leaves},
          {"mean_depth", forest.mean_depth},
          {"settings", forest.settings}};
}

Json boost_json(const BoostFacts& boost) {
  return {{"members", boost.members},         {"trees", boost.trees},
          {"unfinished", boost.unfinished},   {"learning_rate", boost.learning_rate},
          {"asymmetry", boost.asymmetry},     {"max_features", boost.max_features},
          {"weighted", boost.weighted},       {"seed", boost.seed},
          {"mean_leaves", boost.mean_leaves}, {"mean_depth", boost.mean_depth},
          {"settings", boost.settings},       {"share", boost.share}};
}

Json tried_json(const TriedSetting& setting) {
  const bool forest = setting.method == Method::kForest;
  const bool per_class = forest && setting.sampling == Sampling::kPerClass;
  const auto only_if = [](bool applies, const Json& value) { return applies ? value : Json(); };
  return {{"method", name(setting.method)},
          {"max_features", setting.max_features},
          {"min_leaf", setting.min_leaf},
          {"criterion", only_if(forest, name(setting.criterion))},
          {"splitter", only_if(forest, name(setting.splitter))},
          {"sampling", only_if(forest, name(setting.sampling))},
          {"sample_positives", only_if(per_class, setting.sample_positives)},
          {"sample_negatives", only_if(per_class, setting.sample_negatives)},
          {"max_leaves", only_if(!forest, setting.max_leaves)},
          {"learning_rate", only_if(!forest, setting.learning_rate)},
          {"asymmetry", only_if(!forest, setting.asymmetry)},
          {"subsample", only_if(!forest, setting.subsample)},
          {"merit", setting.merit},
          {"search_trees", setting.search_trees},
          {"trees", setting.trees},
          {"share", setting.share}};
}

Json tuning_json(const Tuning& tuning) {
  Json json = {{"end", name(tuning.end)}, {"width", tuning.width}, {"area", or_null(tuning.area)}};
  put_estimate(json, "gain", tuning.gain);
  json["default"] = {{"area", or_null(tuning.default_area)},
                     {"positive", margins_json(tuning.default_positive)},
                     {"negative", margins_json(tuning.default_negative)}};
  json["cut_short"] = tuning.cut_short;
  json["settings"] = list_of(tuning.settings, tried_json);
  return json;
}

Json importance_json(const Importance& importance) {
  return {{"feature", importance.feature},
          {"impurity", importance.impurity},
          {"positive_strength_drop", or_null(importance.positive_strength_drop)},
          {"negative_strength_drop", or_null(importance.negative_strength_drop)}};
}

Json schema_json(const Schema& schema) {
  const auto column = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const auto feature_json = [&](const Feature& feature) -> Json {
    return {{"name", feature.name},
            {"type", type_name(schema, feature)},
            {"levels", feature.categorical ? Json(feature.levels.size()) : Json()},
            {"used", feature.used}};
  };
  return {{"label", column(schema.label_column)},
          {"groups", column(schema.groups_column)},
          {"features", list_of(schema.features, feature_json)}};
}

Json notice_json(const Notice& notice, const Wording& wording) {
  const auto value_json = []<class T>(const T& value) -> Json {
    if constexpr (std::is_same_v<T, OptionName>) {
      return value.name;
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      return nullptr;
    } else {
      return value;
    }
  };
  Json arguments = Json::object();
  for (const auto& [key, value] : notice.arguments) arguments[key] = std::visit(value_json, value);
  return {{"code", notice.code},
          {"severity", name(notice.severity)},
          {"message", wording.of(notice)},
          {"count", notice.count},
          {"arguments", arguments}};
}

}  // namespace

void put_notices(Json& object, const Wording& wording) {
  object["notes"] = wording.notes;
  object["warnings"] = wording.warnings;
  object["notices"] =
      list_of(wording.notices, [&](const Notice& each) { return notice_json(each, wording); });
}

void put_estimate(Json& object, const std::string& key, const std::optional<Estimate>& estimate) {
  object[key] = estimate ? Json(estimate->value) : Json();
  object[key + "_interval"] = estimate ? Json::array({estimate->low, estimate->high}) : Json();
}

Json class_json(const ClassCounts& counts) {
  return {{"label", counts.label},
          {"rows", counts.rows},
          {"scored", counts.scored},
          {"held_out", counts.held_out},
          {"groups", or_null(counts.groups)}};
}

Json margins_json(const Margins& margins) {
  return {{"strength", or_null(margins.strength)},
          {"variance", or_null(margins.variance)},
          {"correlation", or_null(margins.correlation)},
          {"correlation_debiased", or_null(margins.correlation_debiased)}};
}

Json diagnostics_json(const Diagnostics& diagnostics) {
  Json visited = Json::array();
  for (const RegionSpan& span : diagnostics.regions) {
    if (span.visited) visited.push_back(name(span.region));
  }
  return {{"positive", margins_json(diagnostics.positive)},
          {"negative", margins_json(diagnostics.negative)},
          {"all", margins_json(diagnostics.all)},
          {"error_bound", or_null(diagnostics.error_bound)},
          {"e_far", or_null(diagnostics.e_far)},
          {"e_miss", or_null(diagnostics.e_miss)},
          {"e_far_over_e_miss", or_null(diagnostics.e_far_over_e_miss)},
          {"e_miss_over_e_far", or_null(diagnostics.e_miss_over_e_far)},
          {"regions", visited},
          {"region_spans", list_of(diagnostics.regions, span_json)}};
}

Json curve_point_json(const CurvePoint& point) { return {{"far", point.far}, {"det", point.det}}; }

Json curves_json(const Curves& curves) {
  return {{"roc", list_of(curves.roc, roc_point_json)},
          {"bounds", list_of(curves.bounds, bound_point_json)},
          {"roc_lower_bound", list_of(curves.roc_lower_bound, curve_point_json)},
          {"region_i", list_of(curves.region_i, curve_point_json)},
          {"region_iii", list_of(curves.region_iii, curve_point_json)},
          {"positive_histogram", curves.positive_histogram},
          {"negative_histogram", curves.negative_histogram}};
}

static Json summary_json(const Summary& summary, const Spelling& spelling) {
  Wording wording(summary, spelling);
  if (const auto options = options_to_try(summary)) wording.notices.push_back(*options);
  Json json = {
      {"version", version()},
      {"source", name(summary.source)},
      {"rows", summary.rows},
      {"features", summary.features},
      {"groups", or_null(summary.groups)},
      {"classes",
       {{"positive", class_json(summary.positive)}, {"negative", class_json(summary.negative)}}},
      {"confidence", summary.confidence}};
  put_estimate(json, "auc", summary.auc);
  json["partial_auc"] = partial_auc_json(summary.partial_auc);
  json["diagnostics"] = diagnostics_json(summary.diagnostics);
  json["decision"] = decision_json(summary.decision);
  if (summary.unlabeled) json["unlabeled"] = unlabeled_json(*summary.unlabeled, wording);
  if (summary.tuning) json["tuning"] = tuning_json(*summary.tuning);
  put_notices(json, wording);
  json["forest"] = or_null(summary.forest, forest_json);
  json["boost"] = or_null(summary.boost, boost_json);
  json["importances"] = list_of(summary.importances, importance_json);
  json["reliability"] = or_null(summary.reliability, reliability_json);
  json["curves"] = curves_json(summary.curves);
  return json;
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
