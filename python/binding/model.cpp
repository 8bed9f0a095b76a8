// Training, and what a trained model does.
#include "rocwood/model.hpp"

#include <algorithm>
#include <cmath>

#include "binding.hpp"
#include "call.hpp"
#include "rocwood/source.hpp"
#include "rocwood/tune.hpp"
#include "views.hpp"

namespace rocwood::python {
namespace {

template <class Options, Training (*Fit)(Dataset, const Options&, const Control&)>
nb::tuple train_model(const Dataset& data, const nb::dict& parameters, int threads,
                      nb::handle progress) {
  const auto options = read_options<Options>(parameters);
  Training training = without_gil(
      threads, progress, [&](const Control& control) { return Fit(data, options, control); });
  return nb::make_tuple(training.model, to_array(std::move(training.oob_scores)));
}

Views evaluate_model(const Model& model, const Dataset& data, int threads, nb::handle progress) {
  return views_of(without_gil(
      threads, progress, [&](const Control& control) { return evaluate(model, data, control); }));
}

Model model_with_rule(const Model& model, const Dataset* data, const nb::dict& parameters,
                      int threads, nb::handle progress) {
  const auto options = read_options<ThresholdOptions>(parameters);
  return without_gil(threads, progress, [&](const Control& control) {
    return data != nullptr ? with_rule(model, *data, options, control) : with_rule(model, options);
  });
}

Views monitor_model(const Model& model, const Dataset& rows, const nb::dict& parameters,
                    int threads, nb::handle progress) {
  const auto options = read_options<MonitorOptions>(parameters);
  return views_of(without_gil(threads, progress, [&](const Control& control) {
    return monitor(model, rows, options, control);
  }));
}

/// (name, kind, used) for each feature.
nb::list features_of(const Model& model) {
  nb::list features;
  for (const ColumnType type : feature_types(model.schema())) {
    const Feature& feature = model.schema().features[features.size()];
    features.append(nb::make_tuple(to_str(feature.name), type, feature.used));
  }
  return features;
}

/// Whether a number may stand for something else: no value, a date, or either of two levels.
bool has_codes(const Model& model) {
  const Conventions& trained = model.schema().conventions;
  return trained.missing || !trained.date_columns.empty() ||
         std::ranges::any_of(trained.exceptions, &ColumnConventions::has_equal_codes);
}

nb::object impurity_shares_of(const Model& model) {
  std::vector<double> shares;
  for (const Importance& feature : model.summary().importances) shares.push_back(feature.impurity);
  return to_array(std::move(shares));
}

Views summary_views(const Model& model) {
  Views views = views_of(model.summary());
  views.json = [model] { return to_json(model.summary(), model.schema(), as_parameter); };
  return views;
}

Model model_from_bytes(const nb::bytes& bytes, std::string_view source) {
  const std::string_view contents(bytes.c_str(), bytes.size());
  return without_gil(1, nb::none(), [&](auto&) { return Model::from_bytes(contents, source); });
}

nb::bytes model_bytes(const Model& model) {
  const std::string bytes = without_gil(1, nb::none(), [&](auto&) { return model.to_bytes(); });
  return nb::bytes(bytes.data(), bytes.size());
}

void save_model(const Model& model, const std::filesystem::path& path) {
  without_gil(1, nb::none(), [&](auto&) { return model.save(path), true; });
}

Model load_model(const std::filesystem::path& path) {
  return without_gil(1, nb::none(), [&](auto&) { return Model::load(path); });
}

void bind_facts(nb::class_<Model>& type) {
  type.def_prop_ro("threshold", &Model::threshold)
      .def_prop_ro("review_threshold", &Model::review_threshold)
      .def_prop_ro("width", [](const Model& self) { return self.schema().features.size(); })
      .def_prop_ro("is_calibrated",
                   [](const Model& self) { return !std::isnan(self.probability(0)); })
      .def_prop_ro("has_names", [](const Model& self) { return has_names(self.schema()); })
      .def_prop_ro("has_codes", has_codes)
      .def_prop_ro("front_end",
                   [](const Model& self) { return to_str(self.schema().conventions.front_end); })
      .def_prop_ro("classes",
                   [](const Model& self) {
                     const ClassLabels& classes = self.schema().classes;
                     return nb::make_tuple(to_str(classes.negative), to_str(classes.positive));
                   })
      .def("parameters", [](const Model& self) { return to_parameters(self.options()); })
      .def("constraints",
           [](const Model& self) {
             return nb::make_tuple(self.schema().increasing, self.schema().decreasing);
           })
      .def("features", features_of)
      .def("impurity_shares", impurity_shares_of)
      .def("summary", summary_views);
}

}  // namespace

void bind_model(nb::module_& module) {
  const auto any = nb::arg();
  const auto progress = nb::arg().none();
  nb::class_<Model> type(module, "Model");
  type.def_static("load", load_model)
      .def_static("from_bytes", model_from_bytes)
      .def("to_bytes", model_bytes)
      .def("save", save_model)
      .def("with_front_end", &Model::with_front_end)
      .def("with_rule", model_with_rule, nb::arg().none(), any, any, progress)
      .def("monitor", monitor_model, any, any, any, progress)
      .def("evaluate", evaluate_model, any, any, progress);
  bind_facts(type);
  bind_scoring(type);
  bind_explaining(type);
  module.def("train", train_model<TrainOptions, train>, any, any, any, progress);
  module.def("tune", train_model<TuneOptions, tune>, any, any, any, progress);
}

}  // namespace rocwood::python
