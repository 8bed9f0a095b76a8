// Training, and keeping and measuring a trained model.
#pragma once

#include <algorithm>

#include "rocwood/report.hpp"
#include "rows.hpp"

namespace rocwood::r {

// R keeps a model as the bytes of its file, which saveRDS() can write, and a pointer to what was
// read from them. readRDS() gives the pointer back empty.

inline void point_at(SEXP pointer, Model model) {
  const R_CFinalizer_t release = [](SEXP dead) {
    delete static_cast<Model*>(R_ExternalPtrAddr(dead));
  };
  cpp11::safe[R_RegisterCFinalizerEx](pointer, release, FALSE);
  R_SetExternalPtrAddr(pointer, new Model(std::move(model)));
}

inline const Model& model_in(const Call& call) {
  const SEXP pointer = field(call.get("model"), "pointer");
  const SEXP bytes = field(call.get("model"), "bytes");
  if (TYPEOF(pointer) != EXTPTRSXP || TYPEOF(bytes) != RAWSXP) {
    throw DataError("the model has been altered; train it or load it again");
  }
  if (R_ExternalPtrAddr(pointer) == nullptr) {
    const auto* first = reinterpret_cast<const char*>(cpp11::safe[RAW](bytes));
    point_at(pointer, Model::from_bytes({first, static_cast<std::size_t>(Rf_xlength(bytes))}));
  }
  return *static_cast<const Model*>(R_ExternalPtrAddr(pointer));
}

inline cpp11::sexp to_r(const Model& model) {
  const std::string file = model.to_bytes();
  const cpp11::sexp bytes = cpp11::safe[Rf_allocVector](RAWSXP, std::ssize(file));
  std::ranges::copy(file, RAW(bytes));
  const cpp11::sexp pointer = cpp11::safe[R_MakeExternalPtr](nullptr, R_NilValue, R_NilValue);
  point_at(pointer, model);
  const Schema& schema = model.schema();
  return named({"bytes"_nm = bytes, "pointer"_nm = pointer,
                "json"_nm = to_json(model.summary(), schema, as_argument)});
}

/// The views of a result. R cannot keep the result itself through saveRDS(), so it keeps these.
template <class Result, class... Extra>
cpp11::sexp views_of(const Call& call, const Result& result, const Extra&... for_json) {
  const auto text = [&](bool details) {
    return to_text(result, {call.get<std::size_t>("width"), details, as_argument});
  };
  return named({"json"_nm = to_json(result, for_json..., as_argument), "text"_nm = text(false),
                "details"_nm = text(true), "html"_nm = to_html(result, {.spelling = as_argument})});
}

template <class Result, class... Extra>
cpp11::sexp told(Call& call, const Result& result, const Extra&... for_json) {
  call.tell(result.notices);
  return views_of(call, result, for_json...);
}

template <class Options, Training (*Fit)(Dataset, const Options&, const Control&)>
cpp11::sexp fit(Call& call) {
  const auto options = read_options<Options>(call);
  validate(options);
  Dataset data =
      read_dataset(source_of(call, call.get("features")), read_options<ColumnRoles>(call));
  const Labels labels = add_labels_and_roles(call, data);
  for (const int row : integers_in(call.get("places"))) data.source_rows.push_back(row - 1);
  const Training training = Fit(std::move(data), options, control_of(call));
  call.finish_jump();
  call.tell(training.model.summary().notices);
  return named({"model"_nm = to_r(training.model), "oob_scores"_nm = training.oob_scores,
                "positive_is_usual"_nm = labels.positive_is_usual,
                "positive_is_negation"_nm = labels.positive_is_negation});
}

inline cpp11::sexp summary_of(Call& call) {
  const Model& model = model_in(call);
  return views_of(call, model.summary(), model.schema());
}

inline cpp11::sexp evaluate_model(Call& call) {
  const Model& model = model_in(call);
  return told(call, evaluate(model, labelled_rows(call, model.schema()), control_of(call)),
              model.schema());
}

inline cpp11::sexp change_rule(Call& call) {
  const Model& model = model_in(call);
  const auto options = read_options<ThresholdOptions>(call);
  const Model changed =
      call.get("features") == R_NilValue
          ? with_rule(model, options)
          : with_rule(model, labelled_rows(call, model.schema()), options, control_of(call));
  call.tell(changed.summary().notices);
  return to_r(changed);
}

inline cpp11::sexp threshold_of_scores(Call& call) {
  Dataset data = read_dataset(source_of(call, call.get("features")));
  add_labels_and_roles(call, data);
  return told(call, threshold_for(data, read_options<ThresholdOptions>(call), control_of(call)));
}

inline cpp11::sexp monitor_model(Call& call) {
  const Model& model = model_in(call);
  Dataset data = {read_features_as_found(source_of(call, call.get("features")), model.schema()),
                  {}};
  add_labels_and_roles(call, data);
  return told(call, monitor(model, data, read_options<MonitorOptions>(call), control_of(call)));
}

inline cpp11::sexp load_model(Call& call) {
  return to_r(Model::load(call.get<std::string>("path")));
}

inline cpp11::sexp save_model(Call& call) {
  model_in(call).save(call.get<std::string>("path"));
  return R_NilValue;
}

inline cpp11::sexp save_text(Call& call) {
  write_file(call.get<std::string>("path"), call.get<std::string>("text"));
  return R_NilValue;
}

}  // namespace rocwood::r
