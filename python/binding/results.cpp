// Calls whose result is only a set of figures.
#include "binding.hpp"
#include "call.hpp"
#include "rocwood/compare.hpp"
#include "rocwood/diagnose.hpp"
#include "rocwood/report.hpp"
#include "rocwood/study.hpp"
#include "views.hpp"

namespace rocwood::python {
namespace {

/// Binds compute(data, options, control) as name(data, parameters, threads, progress).
template <class Result, class Data, class Options>
void def_result(nb::module_& module, const char* name,
                Result (*compute)(Data, const Options&, const Control&)) {
  const auto run = [compute](const Dataset& data, const nb::dict& parameters, int threads,
                             nb::handle progress) {
    const auto options = read_options<Options>(parameters);
    return views_of(without_gil(threads, progress, [&](const Control& control) {
      return compute(data, options, control);
    }));
  };
  module.def(name, run, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

void def_compare(nb::module_& module) {
  nb::class_<Contender>(module, "Contender")
      .def(nb::init<std::string, std::optional<Model>, Table, std::optional<double>>(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg().none());
  const auto run = [](const Contender& a, const Contender& b, const Dataset& data,
                      const nb::dict& parameters, int threads, nb::handle progress) {
    const auto options = read_options<CompareOptions>(parameters);
    return views_of(without_gil(threads, progress, [&](const Control& control) {
      return compare(a, b, data, options, control);
    }));
  };
  module.def("compare", run, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Views>(module, "Views")
      .def("text",
           [](const Views& self, bool all) {
             return to_str(self.text({.details = all, .spelling = as_parameter}));
           })
      .def("json", [](const Views& self) { return self.json(); })
      .def("html", [](const Views& self) { return to_str(self.html({.spelling = as_parameter})); })
      .def("warn", [](const Views& self) { warn(self.notices); });
  module.def("write_file", [](const std::filesystem::path& path, const nb::bytes& contents) {
    write_file(path, {contents.c_str(), contents.size()});
  });

  def_compare(module);
  def_result(module, "diagnose", diagnose);
  def_result(module, "threshold", threshold_for);
  def_result(module, "study_split_dimension", study_split_dimension);
  def_result(module, "study_class_sampling", study_class_sampling);
  def_result(module, "study_one_sided_noise", study_one_sided_noise);
}

}  // namespace rocwood::python
