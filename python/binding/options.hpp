// The library's options to and from a dict of Python's parameters. Only types are checked here;
// the library checks the values.
#pragma once

#include "binding.hpp"
#include "rocwood/options.hpp"

namespace rocwood::python {

/// An absent parameter keeps its default, and one that is no option is passed over.
template <class Options>
Options read_options(const nb::dict& parameters);

nb::dict to_parameters(TrainOptions options);

}  // namespace rocwood::python
