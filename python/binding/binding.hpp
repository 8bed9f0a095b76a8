// What the parts of rocwood._core share. rocwood/_core.pyi describes the module.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "rocwood/model.hpp"
#include "rocwood/option_table.hpp"

namespace nb = nanobind;

namespace rocwood::python {

template <class T>
using Values = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> to_vector(const Values<T>& values) {
  return {values.data(), values.data() + values.size()};
}

/// A NumPy array that takes over the values. It is flat unless given a shape.
template <class T>
nb::object to_array(std::vector<T> values, std::initializer_list<std::size_t> shape = {}) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  using Array = nb::ndarray<nb::numpy, T>;
  return (shape.size() == 0 ? Array(kept.data(), {kept.size()}, owner)
                            : Array(kept.data(), shape, owner))
      .cast();
}

/// Text from a file need not be UTF-8. Stray bytes become U+FFFD.
nb::str to_str(std::string_view text);

/// Python's Spelling: "max-far" is max_far, and "no-oob" is oob_score=False.
std::string as_parameter(std::string_view option, std::string_view value);

/// Issues the warnings among the notices as Python's.
void warn(const std::vector<Notice>& notices);

/// Checks only the type. An absent parameter keeps its default.
void read_option(const Option& option, const nb::dict& parameters);

/// A parameter that is no option, or is one of another method, is passed over.
template <class Options>
Options read_options(const nb::dict& parameters) {
  Options options;
  for (const Option& option : options_of(options)) {
    if constexpr (std::is_same_v<Options, TrainOptions>) {
      if (option.method.value_or(options.method) != options.method) continue;
    }
    read_option(option, parameters);
  }
  return options;
}

nb::dict to_parameters(TrainOptions options);

void bind_program(nb::module_& module);
void bind_options(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_model(nb::module_& module);
void bind_scoring(nb::class_<Model>& type);
void bind_explaining(nb::class_<Model>& type);
void bind_results(nb::module_& module);
void bind_trees(nb::module_& module);
void bind_distributed(nb::module_& module);

}  // namespace rocwood::python
