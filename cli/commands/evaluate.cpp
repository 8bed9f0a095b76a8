#include "base/measures.hpp"
#include "cli/commands/commands.hpp"

namespace rocwood::cli {

namespace {

void require_unbroken(const Decision& decision) {
  bool checked = false;
  for_each_promise(decision,
                   [&](Measure /*measure*/, const Promise& promise, double /*threshold*/) {
                     checked |= promise.check.has_value();
                     if (promise.check && promise.check->verdict == Verdict::kBroken)
                       throw Broken();
                   });
  if (!checked) tell("warning", "--fail-if-broken had no promise to check on these rows");
}

}  // namespace

Command evaluate_command() {
  const auto given = std::make_shared<TableArguments>();
  const auto path = std::make_shared<std::string>();
  const auto must_hold = std::make_shared<bool>();
  const auto run = [given, path, must_hold] {
    Files files({*path, given->data});
    View view(given->view, files);
    const Control control = with_progress_bar(given->control);
    const Model model = load_model(*path);
    const Dataset data =
        read_dataset(given->data, model.schema(), given->roles, given->reading, control);
    const Summary summary = evaluate(model, data, control);
    view.show(summary, model.schema());
    if (*must_hold) require_unbroken(summary.decision);
  };
  const char* positive = "How this table spells the class that the model detects";
  return {.name = "evaluate",
          .purpose = "Measure a model on new labelled rows, and check its promise",
          .examples = {"evaluate fraud.rocwood last-month.csv",
                       "evaluate species.rocwood survey.csv --label present --json"},
          .sections =
              given->sections({model_argument(*path),
                               data_argument(given->data),
                               {"--fail-if-broken", "",
                                "Exit with 3 if these rows break the promise", store(*must_hold)}},
                              {measured_column_flags(given->roles, positive)}),
          .run = run};
}

}  // namespace rocwood::cli
