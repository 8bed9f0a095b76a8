#include "cli/commands/commands.hpp"

namespace rocwood::cli {

Command evaluate_command() {
  const auto given = std::make_shared<TableArguments>();
  const auto path = std::make_shared<std::string>();
  const auto run = [given, path] {
    Files files({*path, given->data});
    View view(given->view, files);
    const Control control = with_progress_bar(given->control);
    const Model model = load_model(*path);
    const Dataset data =
        read_dataset(given->data, model.schema(), given->roles, given->reading, control);
    view.show(evaluate(model, data, control), model.schema());
  };
  const char* positive = "How this table spells the class that the model detects";
  return {.name = "evaluate",
          .purpose = "Measure a model on new labelled rows, and check its promise",
          .examples = {"evaluate fraud.rocwood last-month.csv",
                       "evaluate species.rocwood survey.csv --label present --json"},
          .sections = given->sections({model_argument(*path), data_argument(given->data)},
                                      {measured_column_flags(given->roles, positive)}),
          .run = run};
}

}  // namespace rocwood::cli
