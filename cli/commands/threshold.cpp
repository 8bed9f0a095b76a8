#include "cli/commands/commands.hpp"

namespace rocwood::cli {
namespace {

struct ThresholdArguments : TableArguments {
  std::string first;  ///< The model or, with --scores, the table.
  std::string scores;
  std::string output;
  ThresholdOptions options;
};

void threshold_of_scores(const ThresholdArguments& given) {
  if (!given.data.empty()) throw OptionError("--scores takes a table and no model; give one file");
  if (!given.output.empty()) {
    throw OptionError("-o saves a model, and --scores has none; --json gives the threshold");
  }
  Files files({given.first});
  View view(given.view, files);
  const Control control = with_progress_bar(given.control);
  view.show(
      threshold_for(read_scores(given.first, given.scores, given.roles, given.reading, control),
                    given.options, control));
}

void refuse_columns(ColumnRoles roles) {
  ColumnRoles none;
  const std::vector<Option> usual = options_of(none);
  const std::vector<Option> given = options_of(roles);
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].get() == usual[i].get()) continue;
    throw OptionError("--" + given[i].name +
                      " is for a table; give one after the model, or --scores COL with no model");
  }
}

void threshold_of_model(const ThresholdArguments& given) {
  if (given.data.empty()) refuse_columns(given.roles);
  Files files(given.data.empty() ? std::vector{given.first} : std::vector{given.first, given.data});
  Output* output = model_output(files, given.output);
  View view(given.view, files);
  const Model before = load_model(given.first);
  const Control control = with_progress_bar(given.control);
  const Model model = given.data.empty()
                          ? with_rule(before, given.options)
                          : with_rule(before,
                                      read_dataset(given.data, before.schema(), given.roles,
                                                   given.reading, control),
                                      given.options, control);
  save_and_show(model, output, view);
}

}  // namespace

Command threshold_command() {
  const auto given = std::make_shared<ThresholdArguments>();
  const auto run = [given] {
    validate(given->options);
    (given->scores.empty() ? threshold_of_model : threshold_of_scores)(*given);
  };
  const std::vector<Flag> files = {
      {"MODEL", "", "A file from rocwood train -o; with --scores, the table", store(given->first)},
      {"[DATA]", "", "Labelled rows, new to the model, to set the rule on", store(given->data)},
      {"--scores", "COL", "Set the rule on another tool's scores, on any scale",
       store(given->scores)},
      {"-o,--output", "MODEL", "Save the model with its new rule", store(given->output)}};
  const char* positive = "How this table spells the class to detect";
  return {.name = "threshold",
          .purpose = "Give a model, or any tool's scores, a rule without training",
          .examples = {"threshold fraud.rocwood --max-far 0.005 -o strict.rocwood",
                       "threshold fraud.rocwood last-month.csv --max-alerts 0.02 --calibrate",
                       "threshold tests.csv --scores marker --label disease --max-miss 0.05"},
          .sections = given->sections(
              files, {flags_for(given->options), measured_column_flags(given->roles, positive)}),
          .run = run};
}

}  // namespace rocwood::cli
