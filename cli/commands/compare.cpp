
#include "cli/commands/commands.hpp"

namespace rocwood::cli {
namespace {

struct CompareArguments : TableArguments {
  std::array<std::string, 2> sides;
  std::array<std::optional<double>, 2> thresholds;
  CompareOptions options;
};

void run_compare(const CompareArguments& given) {
  validate(given.options);
  std::vector<std::string> inputs;
  for (const std::string& side : given.sides) {
    if (!score_column(side)) inputs.push_back(side);
  }
  inputs.push_back(given.data);
  Files files(inputs);
  View view(given.view, files);
  const Control control = with_progress_bar(given.control);
  std::array<Contender, 2> pair;
  for (const int i : {0, 1}) pair[i] = load_contender(given.sides[i], given.thresholds[i]);
  const Dataset data = read_for_both(given.data, pair, given.roles, given.reading, control);
  view.show(compare(pair[0], pair[1], data, given.options, control));
}

std::vector<Flag> contender_arguments(CompareArguments& given) {
  return {{"A", "", "A model file, or the name of a column of scores (or column:NAME)",
           store(given.sides[0])},
          {"B", "", "The same; differences are B - A", store(given.sides[1])},
          data_argument(given.data)};
}

Section threshold_flags(CompareArguments& given) {
  return {"Thresholds",
          {{"--threshold-a", "SCORE", "A flags rows above this (default: a model's own)",
            store(given.thresholds[0])},
           {"--threshold-b", "SCORE", "The same for B", store(given.thresholds[1])}}};
}

}  // namespace

Command compare_command() {
  const auto given = std::make_shared<CompareArguments>();

  return {.name = "compare",
          .purpose = "Compare two models, or columns of scores, region by region",
          .examples = {"compare old.rocwood new.rocwood last-month.csv --report compared.html",
                       "compare vendor_score fraud.rocwood last-month.csv --threshold-a 700",
                       "compare old_score new_score scores.csv --label fraud"},
          .sections = given->sections(contender_arguments(*given),
                                      {measured_column_flags(given->roles, "The class to detect",
                                                             {"time", "segments", "amounts"}),
                                       {threshold_flags(*given)},
                                       flags_for(given->options)}),
          .run = [given] { run_compare(*given); }};
}

}  // namespace rocwood::cli
