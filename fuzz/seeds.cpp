// Writes the inputs that the fuzzers start from into FOLDER/tables and FOLDER/model.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <limits>
#include <string>

#include "base/files.hpp"
#include "base/random.hpp"
#include "model/model_file.hpp"
#include "model/runs.hpp"
#include "require.hpp"
#include "rocwood/model.hpp"

namespace rocwood::fuzz {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kTables[] = {
    "a,b,c,y\n1.5,x,2,0\n-2e3,\"p,\"\"q\"\"\n\",1,1\nNA,?,0,1\n,x,3,0\nTotal,,6,\n",
    "\xef\xbb\xbfsep=;\r\nTitle;;\r\n;d;y\r\n;(kg);-\r\n1;1.234,5 "
    "\xe2\x82\xac;yes\r\n2;(7%);No.\r\n",
    "# note\nd\tt\tb\ty\n13/01/2024\t2024-02-29T10:00:00.5+01:00\ttrue\t0\n"
    "1 Feb 24\t3:15 pm\tFALSE\t1\n01.02.2024\t#DIV/0!\t\t1\n",
    "1 'a b' 3 0\r4 'caf\xe9' 6 1\r", "0|1|2|3\n5|\"1,234\"|7|0\n8|$1 000|9|1\n```\n",
    "\xff\xfex\0,\0y\0\n\0=\xd8\0\xde,\0000\0\n\0b\0,\0001\0"sv,
    "% c\n@relation r\n@attribute 'a b' real\n@attribute c {x,'y\\'z'}\n"
    "@attribute d date \"dd/MM/yyyy\"\n@attribute s string\n@attribute k {0,1}\n@data\n"
    "1,x,01/02/2024,\"t\",0\n{0 2, 1 'y\\'z', 4 1}\n",
    "@relation r\n@attribute d date \"yyMMdd'T'h:mm:ss.S a Z\"\n@attribute k {0,1}\n@data\n"
    "'500102T3:04:05.6 PM +0100'\t0 % c\n?,1,{2.5}\n",
    "a,b,y\n\"p,<1,fire\nq,2,not fire\nr\",>=3,fire\n'90s,4,not fire\nSum,10,fire\n",
    "+1 qid:1 1:0.5 3:2 # c\n-1 0:1 2:-1\n-1\n",
    // A gzip member whose one block is stored, not packed, so that changes reach the text.
    "\x1f\x8b\x08\0\0\0\0\0\0\x03\x01\x0c\0\xf3\xffx,y\n1,0\n2,1\n\xbc\x76\x2a\x08\x0c\0\0\0"sv};

/// A numeric feature with missing values, and a categorical one.
Dataset seed_rows(std::int32_t rows, std::int32_t level_count) {
  std::vector<double> numbers;
  std::vector<std::int32_t> indexes;
  std::vector<std::string> levels;
  std::vector<std::uint8_t> labels;
  for (std::int32_t row = 0; row < rows; ++row) {
    if (row < level_count) levels.push_back(std::to_string(row));
    numbers.push_back(row % 7 == 0 ? std::numeric_limits<double>::quiet_NaN() : row % 5);
    indexes.push_back(row % level_count);
    labels.push_back(row % level_count % 2 == 0 || row % 5 == 4 ? 1 : 0);
  }
  return {
      .features = Table({Column::numbers("x", numbers), Column::categories("c", indexes, levels)}),
      .labels = labels,
      .conventions = {.columns = {"x", "c", "y"},
                      .date_columns = {"x"},
                      .missing = {{"-"}},
                      .decimal = ",",
                      .exceptions = {{"x", ".", DateOrder::kDayFirst, "yyMMdd"}},
                      .from_file = true}};
}

/// With every role that adds to a model's sketch or summary, and a constraint.
Dataset rows_with_roles(bool timed) {
  constexpr std::int32_t kRows = 80;
  Dataset data = seed_rows(kRows, 4);
  data.segment_names = {"a", "b"};
  data.increasing = {"x"};
  if (timed) data.time_column = "t";
  if (!timed) data.coordinate_columns = {"east", "north"};
  for (std::int32_t row = 0; row < kRows; ++row) {
    data.segments.push_back(row / 4 % 2);
    data.amounts.push_back(row);
    data.sampling_weights.push_back(1 + row % 3);
    if (timed) data.times.push_back(row);
    for (std::vector<double>& axis : data.coordinates) {
      if (!timed) axis.push_back(row);
    }
  }
  return data;
}

/// Boosters derive features from these: from the many levels, and from the numbers' ratio.
Dataset rows_to_derive_from() {
  constexpr std::int32_t kRows = 300;
  Dataset data = seed_rows(kRows, 40);
  Random random(0);
  std::vector<double> pieces;
  std::vector<double> values;
  for (std::int32_t row = 0; row < kRows; ++row) {
    pieces.push_back(1 + 900 * random.uniform());
    values.push_back(pieces.back() * (1 + data.labels[row] / 8.0));
  }
  data.features = Table({data.features.columns()[1], Column::numbers("pieces", pieces),
                         Column::numbers("value", values)});
  return data;
}

/// So many columns that the header lists them in runs.
Dataset sparse_rows() {
  static constexpr std::int32_t kStarts[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  static constexpr std::int32_t kIndexes[] = {0, 500, 0, 500, 0, 7, 0, 500};
  static constexpr double kValues[] = {1, 2, 3, 4, 5, 6, 7, 8};
  return {.features = Table::view({.rows = 8,
                                   .columns = record::kFewestItemsForRuns,
                                   .starts = std::span<const std::int32_t>(kStarts),
                                   .indexes = std::span<const std::int32_t>(kIndexes),
                                   .values = std::span<const double>(kValues)}),
          .labels = {0, 1, 0, 1, 0, 1, 0, 1}};
}

void write_models(const std::filesystem::path& folder) {
  const ForestOptions small = {.trees = 3, .max_depth = 3};
  const Training trainings[] = {
      train(seed_rows(30, 3), {.forest = small}),
      train(seed_rows(30, 3), {.forest = small, .oob = false}),
      train(seed_rows(60, 4), {.forest = small, .decision = {.max_far = 0.5}, .importance = true}),
      train(seed_rows(60, 4), {.forest = small,
                               .decision = {.cost_miss = 5, .cost_false_alarm = 1},
                               .unlabeled = true}),
      train(seed_rows(60, 4), {.method = Method::kBoost, .boost = {.members = 2, .trees = 2}}),
      train(seed_rows(1200, 300), {.forest = {.trees = 1, .max_features = 1.0, .max_depth = 2}}),
      train(rows_with_roles(true), {.forest = small, .decision = {.periods = 3}}),
      train(rows_with_roles(false), {.forest = {.trees = 9, .max_depth = 2},
                                     .decision = {.max_far = 0.6, .max_miss = 0.6}}),
      train(seed_rows(60, 4), {.method = Method::kAdditive, .additive = {.members = 2}}),
      train(sparse_rows(), {.forest = small}),
      train(rows_to_derive_from(),
            {.method = Method::kBoost, .boost = {.members = 2, .trees = 2}, .oob = false})};
  require(!std::rbegin(trainings)->model.derived().empty(), "a seed has derived features");
  int number = 0;
  for (const Training& training : trainings) {
    const std::string bytes = training.model.to_bytes();
    if (++number == 1) write_file(folder / "file", bytes);
    write_file(folder / ("body-" + std::to_string(number)), unframe_model(bytes, "a seed"));
  }
  for (const char* name : {"format-1.rocwood", "format-1-blend.rocwood"}) {
    std::ifstream file(std::filesystem::path(ROCWOOD_FIXTURES) / name, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    write_file(folder / ("body-" + std::to_string(++number)), unframe_model(bytes, name));
  }
}

void write_tables(const std::filesystem::path& folder) {
  int number = 0;
  for (const std::string_view table : kTables) {
    write_file(folder / std::to_string(++number), std::string(2, '\0').append(table));
  }
}

}  // namespace
}  // namespace rocwood::fuzz

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: fuzz_seeds FOLDER\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder / "tables");
  std::filesystem::create_directories(folder / "model");
  rocwood::fuzz::write_tables(folder / "tables");
  rocwood::fuzz::write_models(folder / "model");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
