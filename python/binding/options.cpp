#include "binding.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "rocwood/error.hpp"

namespace rocwood::python {
namespace {

/// Anything of another type becomes text, which the option then refuses.
OptionValue to_value(nb::handle given) {
  const bool is_numpy_scalar = nb::hasattr(given, "item") && !nb::hasattr(given, "__len__");
  const nb::object value = is_numpy_scalar ? given.attr("item")() : nb::borrow(given);
  OptionValue found;
  if (value.is_none() || nb::try_cast(value, found, false)) return found;
  if (double number = 0; nb::try_cast(value, number)) return number;
  return nb::repr(value).c_str();
}

/// Calls visit(call, option) with the default options of every call that takes any.
template <class Visit>
void each_option(const Visit& visit) {
  const auto of = [&](const char* call, auto options) {
    for (const Option& option : options_of(options)) visit(call, option);
  };
  of("train", TrainOptions());
  of("tune", TuneOptions());
  of("diagnose", DiagnoseOptions());
  of("compare", CompareOptions());
  of("threshold", ThresholdOptions());
  of("monitor", MonitorOptions());
  of("split_dimension", SplitDimensionOptions());
  of("class_sampling", ClassSamplingOptions());
  of("one_sided_noise", OneSidedNoiseOptions());
  of("columns", ColumnRoles());
  of("reading", ReadOptions());
  of("running", Control());
}

std::map<std::string, std::string, std::less<>> list_spellings() {
  // These few belong to no struct of options.
  std::map<std::string, std::string, std::less<>> spellings = {{"background", "background"},
                                                               {"details", "to_text(details=True)"},
                                                               {"threshold-a", "threshold_a"},
                                                               {"threshold-b", "threshold_b"}};
  each_option([&](const char* /*call*/, const Option& option) {
    if (option.parameter.empty()) return;
    const bool is_switch = option.type == Option::Type::kSwitch;
    spellings[option.name] = option.parameter + (is_switch ? "=True" : "");
    if (is_switch) spellings["no-" + option.name] = option.parameter + "=False";
  });
  return spellings;
}

nb::list option_table() {
  nb::list rows;
  each_option([&](const char* call, const Option& option) {
    nb::dict row;
    row["call"] = call;
    row["name"] = option.name;
    row["parameter"] = option.parameter;
    row["placeholder"] = option.placeholder;
    row["help"] = option.help;
    row["details"] = option.details;
    row["takes"] = option.takes;
    row["section"] = option.section;
    row["method"] = option.method ? option.group : "";
    row["default"] = option.is_list ? nb::cast(option.get()) : nb::cast(option.get()[0]);
    rows.append(row);
  });
  return rows;
}

}  // namespace

std::string as_parameter(std::string_view option, std::string_view value) {
  if (option == "method" && value == "boost") return "RocBoostClassifier";
  static const auto spellings = list_spellings();
  const auto found = spellings.find(option);
  if (found == spellings.end()) return {};
  return value.empty() ? found->second : found->second + "='" + std::string(value) + "'";
}

void read_option(const Option& option, const nb::dict& parameters) {
  const char* name = option.parameter.c_str();
  if (!parameters.contains(name)) return;
  const nb::object given = parameters[name];
  if (option.is_list && given.is_none()) return;
  std::vector<OptionValue> values;
  if (!option.is_list) {
    values.push_back(to_value(given));
  } else if (nb::hasattr(given, "__iter__")) {
    for (const nb::handle item : given) values.push_back(to_value(item));
  }
  try {
    if (!values.empty()) return option.set(values);
  } catch (const OptionError&) {
    // The library cannot show the value as Python does.
  }
  throw OptionError(option.parameter + " must be " + option.takes + ", not " +
                    nb::repr(given).c_str());
}

nb::dict to_parameters(TrainOptions options) {
  nb::dict parameters;
  for (const Option& option : options_of(options)) {
    if (option.method.value_or(options.method) != options.method) continue;
    parameters[option.parameter.c_str()] = option.get()[0];
  }
  // scikit-learn turns early stopping off with None.
  if (options.boost.patience == 0) parameters["n_iter_no_change"] = nb::none();
  return parameters;
}

void bind_options(nb::module_& module) { module.def("option_table", option_table); }

}  // namespace rocwood::python
