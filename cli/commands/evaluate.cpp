#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/flags.hpp"
#include "cli/progress.hpp"
#include "cli/view.hpp"

namespace rocwood::cli {
namespace {

struct EvaluateArguments {
  std::string model;
  std::string data;
  ColumnRoles roles;
  ReadOptions reading;
  ViewOptions view;
  Control control;
};

void run_evaluate(const EvaluateArguments& given) {
  Files files({given.model, given.data});
  View view(given.view, files);
  const Control control = with_progress_bar(given.control);
  const Model model = load_model(given.model);
  const Dataset data =
      read_dataset(given.data, model.schema(), given.roles, given.reading, control);
  view.show(evaluate(model, data, control), &model.schema());
}

}  // namespace

Command evaluate_command() {
  const auto given = std::make_shared<EvaluateArguments>();
  const Section files = {"Files", {model_argument(given->model), data_argument(given->data)}};
  const char* positive = "How this table spells the class that the model detects";
  return {.name = "evaluate",
          .purpose = "Measure a model on new labelled rows, and check its promise",
          .examples = {"evaluate fraud.rocwood last-month.csv",
                       "evaluate species.rocwood survey.csv --label present --json"},
          .sections = joined({{files},
                              measured_column_flags(given->roles, positive),
                              {view_flags(given->view)},
                              flags_for(given->reading),
                              flags_for(given->control)}),
          .run = [given] { run_evaluate(*given); }};
}

}  // namespace rocwood::cli
