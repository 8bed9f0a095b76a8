// The `rocwood` command, with rocwood._formats as its converters.
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <stdexcept>

#include "binding.hpp"
#include "cli/run.hpp"

namespace rocwood::python {
namespace {

std::string from_bytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// The program runs without the GIL, and reads a table on any of its threads.
template <class Call>
auto with_python(const Call& call) {
  const nb::gil_scoped_acquire held;
  try {
    return call();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
    const nb::object reason =
        nb::module_::import_("rocwood._formats").attr("reason")(error.value());
    throw std::runtime_error(from_bytes(nb::cast<nb::bytes>(reason)));
  }
}

/// An object that any thread may let go of.
std::shared_ptr<PyObject> shared(nb::object object) {
  return {object.release().ptr(), [](PyObject* each) {
            const nb::gil_scoped_acquire held;
            Py_DECREF(each);
          }};
}

nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }

std::optional<ConvertedTable> to_csv(nb::handle formats, const BinaryTable& given) {
  const nb::object table = formats.attr("to_csv")(
      to_str(given.format), to_bytes(given.path.native()), to_bytes(given.bytes),
      to_str(given.sheet), to_str(given.encoding), given.value_labels, given.decimal_comma);
  if (table.is_none()) return {};
  const auto next = [pieces = shared(table.attr("next_piece"))] {
    return with_python([&] {
      const auto [text, share] =
          nb::cast<std::tuple<nb::bytes, double>>(nb::handle(pieces.get())());
      return CsvPiece{from_bytes(text), share};
    });
  };
  return ConvertedTable{next, nb::cast<std::vector<std::string>>(table.attr("sheets")),
                        nb::cast<std::vector<std::string>>(table.attr("labelled"))};
}

ParquetEncoder to_parquet(nb::handle formats, const ScoreColumns& columns) {
  nb::object encoder = formats.attr("to_parquet")(
      nb::make_tuple(to_str(columns.classes[0]), to_str(columns.classes[1])), columns.kept,
      columns.only_numbers);
  if (encoder.is_none()) return {};
  return [encode = shared(std::move(encoder))](std::string_view rows) {
    return with_python(
        [&] { return from_bytes(nb::cast<nb::bytes>(nb::handle(encode.get())(to_bytes(rows)))); });
  };
}

int run_program(const std::vector<nb::bytes>& arguments, nb::handle formats) {
  std::vector<std::string> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), from_bytes);
  const nb::gil_scoped_release released;
  return cli::run(words, {[formats](const BinaryTable& table) {
                            return with_python([&] { return to_csv(formats, table); });
                          },
                          [formats](const ScoreColumns& columns) {
                            return with_python([&] { return to_parquet(formats, columns); });
                          }});
}

}  // namespace

void bind_program(nb::module_& module) { module.def("run_program", run_program); }

}  // namespace rocwood::python
