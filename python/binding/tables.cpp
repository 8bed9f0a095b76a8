// Python's columns as a Source, and the rows that are read from one. Numbers are borrowed.
#include <nanobind/stl/array.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "binding.hpp"
#include "borrowed.hpp"
#include "rocwood/arrow.hpp"

namespace nanobind::detail {

/// Text, or (text, type, number).
template <>
struct type_caster<rocwood::Cell> {
  NB_TYPE_CASTER(rocwood::Cell, const_name("Cell"))

  bool from_python(handle given, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value = {};
    if (isinstance<str>(given)) return try_cast(given, value.text);
    std::tuple<std::string, rocwood::ColumnType, double> parts;
    if (!try_cast(given, parts)) return false;
    std::tie(value.text, value.type, value.number) = std::move(parts);
    return true;
  }
};

}  // namespace nanobind::detail

namespace rocwood::python {
namespace {

using Names = std::vector<std::string>;

Table borrow_matrix(nb::handle array, Names names) {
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

/// `table` is one of rocwood._sources, and must outlive this.
Source source_of(nb::handle table) {
  const auto [rows, width] = nb::cast<std::pair<std::size_t, std::size_t>>(table.attr("shape"));
  return {nb::cast<std::optional<Names>>(table.attr("names")).value_or(Names(width)), rows,
          [table](std::size_t position, std::optional<ColumnType> wanted) {
            const nb::object column = table.attr("column")(position, wanted);
            return std::move(nb::cast<SourceColumn&>(column));
          }};
}

Source lone_column(std::string name, SourceColumn& column) {
  const std::size_t rows = column.numbers ? column.numbers->rows() : column.indexes.size();
  return {{std::move(name)}, rows, [&column](auto, auto) { return std::move(column); }};
}

/// The numbers of a `matrix` spare a call to Python for each column.
Dataset training_rows(nb::handle table, const std::optional<Table>& matrix, Names categorical) {
  Source source = source_of(table);
  if (matrix) {
    source.column = [&](std::size_t j, auto) { return SourceColumn{{}, matrix->columns()[j]}; };
  }
  return read_dataset(source, {.categorical = std::move(categorical)});
}

/// For features that have no model yet, given as (name, type, used).
Table features_like(nb::handle table,
                    const std::vector<std::tuple<std::string, ColumnType, bool>>& features) {
  Schema schema;
  for (const auto& [name, type, used] : features) {
    schema.features.push_back({name, type == ColumnType::kCategory, {}, used});
    if (type == ColumnType::kDate) schema.conventions.date_columns.push_back(name);
  }
  return read_features(source_of(table), schema);
}

nb::tuple labels_in(SourceColumn& column, std::optional<Cell> positive,
                    std::optional<std::array<Cell, 2>> trained) {
  auto labels = read_labels(lone_column("", column),
                            {std::move(positive), {}, std::move(trained), DefaultPositive::kLast});
  return nb::make_tuple(to_array(std::move(labels.rows)), labels.positive_is_usual);
}

void bind_sources(nb::module_& module) {
  nb::enum_<ColumnType>(module, "ColumnType")
      .value("number", ColumnType::kNumber)
      .value("date", ColumnType::kDate)
      .value("category", ColumnType::kCategory);
  const auto numbers = [](ColumnType type, nb::handle one_column) {
    return SourceColumn{type, borrow_matrix(one_column, {}).columns().at(0)};
  };
  const auto cells = [](const Values<std::int32_t>& indexes, std::vector<Cell> values,
                        bool levels) {
    return SourceColumn{levels ? std::optional(ColumnType::kCategory) : std::nullopt,
                        {},
                        std::move(values),
                        to_vector(indexes)};
  };
  nb::class_<SourceColumn>(module, "Column")
      .def_static("numbers", numbers)
      .def_static("cells", cells);

  const auto open_stream = [](Source* self, const nb::capsule& stream) {
    new (self)
        Source(arrow_source(*static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream"))));
  };
  const auto column = [](const Source& self, std::size_t j, std::optional<ColumnType> wanted) {
    return self.column(j, wanted);
  };
  nb::class_<Source>(module, "ArrowStream")
      .def("__init__", open_stream)
      .def_ro("names", &Source::names)
      .def_ro("rows", &Source::rows)
      .def("column", column, nb::arg(), nb::arg().none());
}

}  // namespace

void bind_tables(nb::module_& module) {
  const auto maybe = nb::arg().none();
  bind_sources(module);
  nb::class_<Table>(module, "Table").def_prop_ro("rows", &Table::rows);
  nb::class_<Dataset>(module, "Dataset")
      .def("__init__",
           [](Dataset* self, const Table& table) {
             new (self) Dataset{table, {}};
           })
      .def_prop_ro("rows", [](const Dataset& self) { return self.features.rows(); })
      .def("set_labels",
           [](Dataset& self, const Values<std::uint8_t>& labels, Names classes, std::string name) {
             self.labels = to_vector(labels);
             self.classes = {classes.at(0), classes.at(1)};
             self.label_column = std::move(name);
           })
      .def("read_role",
           [](Dataset& self, std::string_view role, std::string name, SourceColumn& column) {
             read_role(self, role, lone_column(std::move(name), column));
           })
      .def("set_front_end",
           [](Dataset& self, std::string text) { self.conventions.front_end = std::move(text); });

  module.def("borrow_matrix", borrow_matrix);
  module.def("is_matrix", is_matrix);
  module.def("read_dataset", training_rows, nb::arg(), maybe, nb::arg());
  module.def("read_features", [](nb::handle table, const Model& model) {
    return read_features(source_of(table), model.schema());
  });
  module.def("read_features", features_like);
  module.def("read_labels", labels_in, nb::arg(), maybe, maybe);
  module.def("number_text", [](double value) { return number_cell(value).text; });
  module.def("parse", [](std::string text, ColumnType type) {
    const Cell cell = read_cell(std::move(text));
    return cell.type == type ? std::optional(cell.number) : std::nullopt;
  });
}

}  // namespace rocwood::python
