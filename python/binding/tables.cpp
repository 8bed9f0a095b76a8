// Columns, tables and labelled rows. Numbers are borrowed from their arrays.
#include <cmath>
#include <cstdint>

#include "base/text.hpp"
#include "binding.hpp"
#include "data/read/dates.hpp"
#include "data/read/numbers.hpp"
#include "rocwood/table.hpp"

namespace rocwood::python {
namespace {

/// An array's memory. The Python object that holds a column outlives every call that copies the
/// column, so the last owner lets go with the GIL held.
class Borrowed {
 public:
  explicit Borrowed(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_RECORDS_RO) != 0) PyErr_Clear();
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { PyBuffer_Release(&view_); }

  /// Whether it holds aligned floats or doubles in this machine's byte order.
  [[nodiscard]] bool is_readable(int dimensions) const {
    if (view_.obj == nullptr || view_.ndim != dimensions) return false;
    const std::string_view format = view_.format;
    auto offsets = reinterpret_cast<std::intptr_t>(view_.buf);
    for (int axis = 0; axis < dimensions; ++axis) offsets |= view_.strides[axis];
    return (format == "d" || format == "f") && offsets % view_.itemsize == 0;
  }

  [[nodiscard]] std::size_t size(int axis) const { return view_.shape[axis]; }
  [[nodiscard]] std::ptrdiff_t stride(int axis) const {
    return view_.strides[axis] / view_.itemsize;
  }

  /// Gives visit(first value).
  template <class Visit>
  [[nodiscard]] auto with_values(const Visit& visit) const {
    return view_.itemsize == sizeof(float) ? visit(static_cast<const float*>(view_.buf))
                                           : visit(static_cast<const double*>(view_.buf));
  }

 private:
  Py_buffer view_ = {};
};

Column borrow_column(std::string name, nb::handle array) {
  const auto memory = std::make_shared<const Borrowed>(array);
  if (!memory->is_readable(1)) throw nb::type_error("a column takes aligned floats or doubles");
  return memory->with_values([&](const auto* values) {
    return Column::view(std::move(name), values, memory->size(0), memory->stride(0), memory);
  });
}

/// None unless the array is a matrix that the library can read in place, and has columns.
std::optional<Table> borrow_matrix(nb::handle array) {
  const auto memory = std::make_shared<const Borrowed>(array);
  if (!memory->is_readable(2) || memory->size(1) == 0) return std::nullopt;
  return memory->with_values([&](const auto* values) {
    const std::size_t rows = memory->size(0);
    const std::ptrdiff_t row_stride = memory->stride(0);
    const std::ptrdiff_t column_stride = memory->stride(1);
    std::vector<Column> columns;
    columns.reserve(memory->size(1));
    // One owner serves all: counting references for each would slow the scoring of a wide row.
    columns.push_back(Column::view({}, values, rows, row_stride, memory));
    while (columns.size() < memory->size(1)) {
      columns.push_back(Column::view({}, values += column_stride, rows, row_stride));
    }
    return Table(std::move(columns));
  });
}

/// Seconds since 1970 for each text, or none unless all are dates.
std::optional<std::vector<double>> parse_dates(const std::vector<std::string>& texts,
                                               std::optional<bool> day_first) {
  std::optional<DateOrder> order;
  if (day_first) order = *day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  std::vector<double> seconds;
  for (const std::string& text : texts) {
    const std::optional<double> date = reading::parse_date(text, order);
    if (!date) return std::nullopt;
    seconds.push_back(*date);
  }
  return seconds;
}

void bind_dataset(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset")
      .def("__init__",
           [](Dataset* self, const Table& features, const Values<std::uint8_t>& labels,
              std::pair<std::string, std::string> classes, std::string label_column) {
             new (self) Dataset{.features = features,
                                .labels = to_vector(labels),
                                .classes = {std::move(classes.first), std::move(classes.second)},
                                .label_column = std::move(label_column)};
           })
      .def_prop_ro("rows", [](const Dataset& self) { return self.features.rows(); })
      .def("set_weights",
           [](Dataset& self, const Values<double>& weights) { self.weights = to_vector(weights); })
      .def("set_groups",
           [](Dataset& self, const Values<std::uint32_t>& groups, std::string column) {
             self.groups = to_vector(groups);
             self.groups_column = std::move(column);
           })
      .def("set_conventions",
           [](Dataset& self, std::vector<std::string> columns, std::vector<std::string> dates) {
             self.conventions.columns = std::move(columns);
             self.conventions.date_columns = std::move(dates);
           })
      .def("set_front_end",
           [](Dataset& self, std::string text) { self.conventions.front_end = std::move(text); });
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_static("numbers", borrow_column)
      .def_static("categories", [](std::string name, const Values<std::int32_t>& indexes,
                                   std::vector<std::string> levels) {
        return Column::categories(std::move(name), to_vector(indexes), std::move(levels));
      });
  nb::class_<Table>(module, "Table")
      .def(nb::init<std::vector<Column>>())
      .def_prop_ro("rows", &Table::rows)
      .def_prop_ro("width", [](const Table& self) { return self.columns().size(); });
  bind_dataset(module);

  module.def("borrow_matrix", borrow_matrix);
  module.def("number_text", number_text);
  module.def("parse_number",
             [](std::string_view text) { return reading::parse_plain_number(text); });
  module.def("parse_dates", parse_dates, nb::arg(), nb::arg().none());
}

}  // namespace rocwood::python
