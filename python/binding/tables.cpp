// Columns, tables and labelled rows. Numbers are borrowed from their arrays.
#include <cstdint>

#include "base/text.hpp"
#include "binding.hpp"
#include "borrowed.hpp"
#include "io/dates.hpp"
#include "io/numbers.hpp"
#include "rocwood/table.hpp"

namespace rocwood::python {
namespace {

Column borrow_column(std::string name, nb::handle array) {
  const auto memory = std::make_shared<const Borrowed>(array);
  if (!memory->is_readable(1)) throw nb::type_error("a column takes aligned floats or doubles");
  return memory->with_values([&](const auto* values) {
    return Column::view(std::move(name), values, memory->size(0), memory->stride(0), memory);
  });
}

Table borrow_matrix(nb::handle array, std::vector<std::string> names) {
  const auto memory = std::make_shared<const Borrowed>(array);
  if (!memory->is_readable(2) || (!names.empty() && names.size() != memory->size(1))) {
    throw nb::type_error("a table takes a matrix of aligned floats or doubles, and its names");
  }
  names.resize(memory->size(1));
  return memory->with_values([&](const auto* values) {
    std::vector<Column> columns;
    columns.reserve(names.size());
    for (std::string& name : names) {
      columns.push_back(
          Column::view(std::move(name), values, memory->size(0), memory->stride(0), memory));
      values += memory->stride(1);
    }
    return Table(std::move(columns));
  });
}

bool is_matrix(nb::handle array, std::size_t width) {
  const Borrowed memory(array);
  return memory.is_readable(2) && memory.size(1) == width;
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
      .def_prop_ro("rows", &Table::rows);
  bind_dataset(module);

  module.def("borrow_matrix", borrow_matrix);
  module.def("is_matrix", is_matrix);
  module.def("number_text", number_text);
  module.def("parse_number",
             [](std::string_view text) { return reading::parse_plain_number(text); });
  module.def("parse_dates", parse_dates, nb::arg(), nb::arg().none());
}

}  // namespace rocwood::python
