#include "rocwood/diagnose.hpp"

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/flags.hpp"
#include "cli/progress.hpp"
#include "cli/view.hpp"

namespace rocwood::cli {
namespace {

struct DiagnoseArguments {
  std::string votes;
  ColumnRoles roles;
  ReadOptions reading;
  DiagnoseOptions options;
  ViewOptions view;
  Control control;
};

void run_diagnose(const DiagnoseArguments& given) {
  validate(given.options);
  Files files({given.votes});
  View view(given.view, files);
  const Control control = with_progress_bar(given.control);

  const Dataset votes = read_votes(given.votes, given.roles, given.reading, control);
  view.show(diagnose(votes, given.options, control));
}

}  // namespace

Command diagnose_command() {
  const auto given = std::make_shared<DiagnoseArguments>();
  const Section files = {"Files",
                         {{"VOTES", "", "A column of votes from 0 to 1 per member; empty is in bag",
                           store(given->votes)}}};
  return {.name = "diagnose",
          .purpose = "Analyse any ensemble from a table of its members' votes",
          .examples = {"diagnose votes.csv --label truth",
                       "diagnose votes.csv --label truth --max-far 0.05 --json"},
          .sections = joined({{files},
                              measured_column_flags(given->roles),
                              flags_for(given->options),
                              {view_flags(given->view)},
                              flags_for(given->reading),
                              flags_for(given->control)}),
          .run = [given] { run_diagnose(*given); }};
}

}  // namespace rocwood::cli
