#include "rocwood/diagnose.hpp"

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reading_flags.hpp"
#include "cli/training_flags.hpp"
#include "cli/view.hpp"

namespace rocwood::cli {
namespace {

struct DiagnoseArguments {
  std::string votes;
  ColumnRoles roles;
  ReadOptions reading;
  TrainOptions options;  // for the flags that it shares with train
  ViewOptions view;
  Control control;
};

void run_diagnose(const DiagnoseArguments& given) {
  validate(given.options);
  Files files({given.votes});
  View view(given.view, files);
  const Control control = with_progress_bar(given.control);
  const DiagnoseOptions options = {.decision = given.options.decision,
                                   .unlabeled = given.options.unlabeled,
                                   .seed = given.options.seed};
  const Dataset votes = read_votes(given.votes, given.roles, given.reading, control);
  view.show(diagnose(votes, options, control));
}

}  // namespace

Command diagnose_command() {
  const auto given = std::make_shared<DiagnoseArguments>();
  return {.name = "diagnose",
          .purpose = "Analyse any ensemble from a table of its members' votes",
          .examples = {"diagnose votes.csv --label truth",
                       "diagnose votes.csv --label truth --max-far 0.05 --json"},
          .sections = {{"Files",
                        {{"VOTES", "", "A column of votes from 0 to 1 per member; empty is in bag",
                          store(given->votes, some_text)}}},
                       measured_column_flags(given->roles),
                       decision_flags(given->options.decision).without({"--holdout"}),
                       view_flags(given->view),
                       training_flags(given->options).only({"--unlabeled", "--seed"}),
                       reading_flags(given->reading),
                       control_flags(given->control)},
          .run = [given] { run_diagnose(*given); }};
}

}  // namespace rocwood::cli
