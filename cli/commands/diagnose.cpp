#include "cli/commands/commands.hpp"

namespace rocwood::cli {

Command diagnose_command() {
  const auto given = std::make_shared<TableArguments>();
  const auto options = std::make_shared<DiagnoseOptions>();
  const auto run = [given, options] {
    validate(*options);
    Files files({given->data});
    View view(given->view, files);
    const Control control = with_progress_bar(given->control);
    const Dataset data = read_votes(given->data, given->roles, given->reading, control);
    view.show(diagnose(data, *options, control));
  };
  const Flag votes = {"VOTES", "", "A column of votes from 0 to 1 per member; empty is in bag",
                      store(given->data)};
  return {.name = "diagnose",
          .purpose = "Analyse any ensemble from a table of its members' votes",
          .examples = {"diagnose votes.csv --label truth",
                       "diagnose votes.csv --label truth --max-far 0.05 --json"},
          .sections =
              given->sections({votes}, {measured_column_flags(given->roles), flags_for(*options)}),
          .run = run};
}

}  // namespace rocwood::cli
