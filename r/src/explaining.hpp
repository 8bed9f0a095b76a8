// SHAP values, reasons and response curves. R/explain.R gives them their shapes.
#pragma once

#include "models.hpp"
#include "rocwood/explain.hpp"

namespace rocwood::r {

inline Explainer explainer_for(Call& call, const Model& model) {
  Explainer explainer(model);
  if (call.get("background") != R_NilValue) {
    explainer.add_background(features_for(call, model.schema(), "background"), control_of(call));
  }
  return explainer;
}

/// The values of features as two columns, since each is a number, a level or neither.
class FeatureValues {
 public:
  void add(std::optional<double> number, const std::optional<std::string>& level) {
    numbers_.push_back(number.value_or(NA_REAL));
    levels_.push_back(level ? cpp11::r_string(*level) : cpp11::r_string(NA_STRING));
  }

  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  [[nodiscard]] const cpp11::writable::strings& levels() const { return levels_; }

 private:
  std::vector<double> numbers_;
  cpp11::writable::strings levels_;
};

/// Places in the schema count from 0.
inline cpp11::sexp explain_rows(Call& call) {
  const Model& model = model_in(call);
  Surprises surprises;
  const Explanation found =
      explainer_for(call, model)
          .explain(features_for(call, model.schema()), control_of(call), &surprises);
  call.tell(surprises.notices(model.schema()));
  return named({"features"_nm = found.features, "values"_nm = found.values,
                "base_value"_nm = found.base_value, "scores"_nm = found.scores});
}

inline cpp11::sexp reasons_for_rows(Call& call) {
  const Model& model = model_in(call);
  Surprises surprises;
  const Reasons found = explainer_for(call, model)
                            .reasons(features_for(call, model.schema()),
                                     call.get<std::size_t>("most"), control_of(call), &surprises);
  call.tell(surprises.notices(model.schema()));
  std::vector<std::size_t> counts;
  std::vector<std::uint32_t> features;
  std::vector<double> contributions;
  Names texts;
  FeatureValues values;
  for (const std::vector<Reason>& row : found.rows) {
    counts.push_back(row.size());
    for (const Reason& reason : row) {
      features.push_back(reason.feature);
      contributions.push_back(reason.contribution);
      values.add(reason.number, reason.level);
      texts.push_back(to_text(reason, model.schema()));
    }
  }
  return named({"counts"_nm = counts, "features"_nm = features, "number"_nm = values.numbers(),
                "level"_nm = values.levels(), "contribution"_nm = contributions,
                "text"_nm = texts});
}

/// Without rows, the curves of the model's summary.
inline cpp11::sexp response_curves(Call& call) {
  const Model& model = model_in(call);
  const std::vector<Response> curves =
      call.get("features") == R_NilValue
          ? model.summary().responses
          : responses(model, features_for(call, model.schema()),
                      {call.get<Names>("chosen"), call.get<std::size_t>("top")}, control_of(call));
  Names features;
  FeatureValues values;
  std::vector<double> scores;
  std::vector<double> shares;
  for (const Response& curve : curves) {
    for (const ResponsePoint& point : curve.points) {
      features.push_back(curve.feature);
      values.add(point.number, point.level);
      scores.push_back(point.score);
      shares.push_back(point.share);
    }
  }
  return named({"feature"_nm = features, "number"_nm = values.numbers(),
                "level"_nm = values.levels(), "score"_nm = scores, "share"_nm = shares});
}

}  // namespace rocwood::r
