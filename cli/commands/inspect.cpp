#include "cli/commands/commands.hpp"

namespace rocwood::cli {

Command inspect_command() {
  const auto path = std::make_shared<std::string>();
  const auto shown = std::make_shared<ViewOptions>();
  const auto run = [path, shown] {
    Files files({*path});
    View view(*shown, files);
    const Model model = load_model(*path);
    view.end_with("\n" + to_text(model.schema(), view.text_options()));
    view.show(model.summary(), model.schema());
  };
  return {.name = "inspect",
          .purpose = "Show a model's training summary and the columns it needs",
          .examples = {"inspect fraud.rocwood", "inspect fraud.rocwood --json"},
          .sections = {{"Files", {model_argument(*path)}}, view_flags(*shown)},
          .run = run};
}

}  // namespace rocwood::cli
