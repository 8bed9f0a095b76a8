// Python's columns as a Source, and the rows that are read from one. Numbers are borrowed.
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include "binding.hpp"
#include "borrowed.hpp"
#include "rocwood/arrow.hpp"

namespace rocwood::python {
namespace {

using Names = std::vector<std::string>;
using GivenCell = std::variant<std::string, std::tuple<std::string, ColumnType, double>>;

Cell to_cell(GivenCell given) {
  if (given.index() == 0) return {std::get<0>(std::move(given))};
  auto& [text, type, number] = std::get<1>(given);
  return {std::move(text), type, number};
}

Table borrow_matrix(nb::handle array, const std::string& name = {}) {
  const auto memory = std::make_shared<const Borrowed>(array);
  if (!memory->is_readable(2)) throw nb::type_error("a table takes aligned floats or doubles");
  return memory->with_values([&](const auto* values) {
    std::vector<Column> columns;
    for (std::size_t j = 0; j < memory->size(1); ++j, values += memory->stride(1)) {
      columns.push_back(Column::view(name, values, memory->size(0), memory->stride(0), memory));
    }
    return Table(std::move(columns));
  });
}

template <class Variant, class Narrow, class Wide>
Variant span_of(const Borrowed& array) {
  if (array.item_size() == sizeof(Narrow)) return array.items<Narrow>();
  return array.items<Wide>();
}

/// The arrays are contiguous and aligned: two of 32- or 64-bit integers, and one of floats.
Table borrow_sparse(bool by_row, std::pair<std::size_t, std::size_t> shape, nb::handle starts,
                    nb::handle indexes, nb::handle values, double fill) {
  struct Arrays {
    Arrays(nb::handle a, nb::handle b, nb::handle c) : starts(a), indexes(b), values(c) {}
    Borrowed starts;
    Borrowed indexes;
    Borrowed values;
  };
  const auto held = std::make_shared<const Arrays>(starts, indexes, values);
  if (!held->values.is_readable(1)) throw nb::type_error("a table takes aligned floats or doubles");
  const auto integers = span_of<SparseMatrix::Indexes, std::int32_t, std::int64_t>;
  return Table::view({by_row ? SparseMatrix::Form::kCsr : SparseMatrix::Form::kCsc, shape.first,
                      shape.second, integers(held->starts), integers(held->indexes),
                      span_of<SparseMatrix::Values, float, double>(held->values), fill},
                     held);
}

bool is_matrix(nb::handle array, std::size_t width) {
  const Borrowed memory(array);
  return memory.is_readable(2) && memory.size(1) == width;
}

/// `table` is one of rocwood._sources, and must outlive this.
Source source_of(nb::handle table) {
  const auto [rows, width] = nb::cast<std::pair<std::size_t, std::size_t>>(table.attr("shape"));
  const auto* sparse = nb::cast<const Table*>(table.attr("sparse"));
  return {nb::cast<std::optional<Names>>(table.attr("names")).value_or(Names(width)), rows,
          [table, sparse](std::size_t position, std::optional<ColumnType> wanted) {
            if (sparse != nullptr) return SourceColumn{{}, sparse->columns().at(position)};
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

nb::tuple labels_in(SourceColumn& column, const std::optional<GivenCell>& positive,
                    const std::vector<GivenCell>& trained) {
  ClassChoice choice = {.otherwise = DefaultPositive::kLast};
  if (positive) choice.positive = to_cell(*positive);
  if (!trained.empty()) choice.trained = {to_cell(trained[0]), to_cell(trained.at(1))};
  auto labels = read_labels(lone_column("", column), choice);
  return nb::make_tuple(to_array(std::move(labels.rows)), labels.positive_is_usual,
                        labels.positive_is_negation);
}

SourceColumn listed(const Values<std::int32_t>& indexes, std::vector<GivenCell> cells,
                    bool levels) {
  SourceColumn column = {.indexes = to_vector(indexes)};
  if (levels) column.type = ColumnType::kCategory;
  for (GivenCell& cell : cells) column.cells.push_back(to_cell(std::move(cell)));
  return column;
}

Source open_stream(const nb::capsule& stream) {
  return arrow_source(*static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream")));
}

void set_labels(Dataset& data, const Values<std::uint8_t>& labels, Names classes,
                std::string name) {
  data.labels = to_vector(labels);
  data.classes = {classes.at(0), classes.at(1)};
  data.label_column = std::move(name);
}

void read_coordinates(Dataset& data, nb::handle table) {
  read_role(data, "coordinates", source_of(table));
}

void bind_sources(nb::module_& module) {
  nb::enum_<ColumnType>(module, "ColumnType")
      .value("number", ColumnType::kNumber)
      .value("date", ColumnType::kDate)
      .value("category", ColumnType::kCategory);
  const nb::class_<SourceColumn> source_column(module, "Column");
  module.def("listed", listed);
  module.def("numbers", [](ColumnType type, const Table& one_column) {
    return SourceColumn{type, one_column.columns().at(0)};
  });
  module.def("numbers", [](ColumnType type, nb::handle one_column) {
    return SourceColumn{type, borrow_matrix(one_column).columns().at(0)};
  });
  const auto column = [](const Source& self, std::size_t j, std::optional<ColumnType> wanted) {
    return self.column(j, wanted);
  };
  nb::class_<Source>(module, "ArrowStream")
      .def(nb::new_(&open_stream))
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
      .def_static("of",
                  [](const Table& table) {
                    return Dataset{table, {}};
                  })
      .def_prop_ro("rows", [](const Dataset& self) { return self.features.rows(); })
      .def("set_labels", set_labels)
      .def("read_role",
           [](Dataset& self, std::string_view role, std::string name, SourceColumn& column) {
             read_role(self, role, lone_column(std::move(name), column));
           })
      .def("constrain",
           [](Dataset& self, Names increasing, Names decreasing) {
             self.increasing = std::move(increasing);
             self.decreasing = std::move(decreasing);
           })
      .def("read_coordinates", read_coordinates)
      .def("set_front_end",
           [](Dataset& self, std::string text) { self.conventions.front_end = std::move(text); });

  module.def("borrow_matrix", borrow_matrix, nb::arg(), nb::arg() = "");
  module.def("borrow_sparse", borrow_sparse);
  module.def("is_matrix", is_matrix);
  module.def("read_dataset", training_rows, nb::arg(), maybe, nb::arg());
  module.def("read_features", [](nb::handle table, const Model& model) {
    std::vector<Notice> notices;
    Table features = read_features(source_of(table), model.schema(), notices);
    warn(notices);
    return features;
  });
  module.def("read_features", features_like);
  module.def("read_features_as_found", [](nb::handle table, const Model& model) {
    return read_features_as_found(source_of(table), model.schema());
  });
  module.def("read_labels", labels_in, nb::arg(), maybe, nb::arg());
  module.def("number_text", [](double value) { return number_cell(value).text; });
  module.def("parse", [](std::string text, ColumnType type) {
    const Cell cell = read_cell(std::move(text));
    return cell.type == type ? std::optional(cell.number) : std::nullopt;
  });
}

}  // namespace rocwood::python
