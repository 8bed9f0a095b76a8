#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/view.hpp"

namespace rocwood::cli {
namespace {

struct InspectArguments {
  std::string model;
  ViewOptions view;
};

void run_inspect(const InspectArguments& given) {
  Files files({given.model});
  View view(given.view, files);
  const Model model = load_model(given.model);
  view.show(model.summary(), &model.schema());
  view.add("\n" + to_text(model.schema(), view.text_options()));
}

}  // namespace

Command inspect_command() {
  const auto given = std::make_shared<InspectArguments>();
  return {.name = "inspect",
          .purpose = "Show a model's training summary and the columns it needs",
          .examples = {"inspect fraud.rocwood", "inspect fraud.rocwood --json"},
          .sections = {{"Files", {model_argument(given->model)}}, view_flags(given->view)},
          .run = [given] { run_inspect(*given); }};
}

}  // namespace rocwood::cli
