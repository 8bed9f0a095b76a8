// Reading tables from strings, and showing what was read as text that a test can compare.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "rocwood/read.hpp"
#include "support/support.hpp"

namespace rocwood::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline Dataset read_text(std::string_view text, const ColumnRoles& roles = {.label = "y"},
                         const ReadOptions& options = {}, const Control& control = {}) {
  const Folder folder;
  return read_dataset(folder.write("table.csv", text), roles, options, control);
}

/// Such as "1|2.5|_" for numbers and "'a'|_" for categories, where _ is missing.
inline std::string shown(const Column& column) {
  std::string text;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (row > 0) text += '|';
    if (column.is_categorical()) {
      const std::int32_t index = column.indexes()[row];
      text += index < 0 ? "_" : "'" + column.levels()[index] + "'";
    } else {
      text += std::isnan(column.number(row)) ? "_" : number_text(column.number(row));
    }
  }
  return text;
}

inline std::string shown(const Table& table) {
  std::string text;
  for (const Column& column : table.columns()) {
    text += (text.empty() ? "" : " ") + column.name() + "=" + shown(column);
  }
  return text;
}

inline std::string shown(const Dataset& data) {
  std::string text = shown(data.features) + " ";
  for (const std::uint8_t label : data.labels) text += label == 1 ? '+' : '-';
  return text;
}

/// A table whose column x has these fields.
inline std::string table_of(const std::vector<std::string>& fields, char delimiter = '\t') {
  std::string text = std::string("x") + delimiter + "y\n";
  for (std::size_t i = 0; i < fields.size(); ++i) {
    text += fields[i] + delimiter + (i % 2 == 0 ? "0\n" : "1\n");
  }
  return text;
}

inline std::string read_fields(const std::vector<std::string>& fields,
                               const ReadOptions& options = {}) {
  return shown(read_text(table_of(fields), {.label = "y"}, options).features.columns()[0]);
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// What training on these rows would remember.
inline Schema schema_of(const Dataset& data) {
  Schema schema = {{}, data.classes, data.label_column, data.groups_column, data.conventions};
  for (const Column& column : data.features.columns()) {
    schema.features.push_back({column.name(), column.is_categorical()});
    if (column.is_categorical()) schema.features.back().levels = column.levels();
  }
  return schema;
}

}  // namespace rocwood::test

/// Expects a DataError whose message holds all the parts that follow the statement.
#define EXPECT_REFUSED(statement, ...) \
  EXPECT_THAT([&] { (void)(statement); }, rocwood::test::FailsWith<rocwood::DataError>(__VA_ARGS__))
