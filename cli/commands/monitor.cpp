#include "cli/commands/commands.hpp"

namespace rocwood::cli {
namespace {

struct MonitorArguments : TableArguments {
  std::string model;
  MonitorOptions options;
  bool fail_if_broken = false;
};

void run_monitor(const MonitorArguments& given) {
  validate(given.options);
  Files files({given.model, given.data});
  View view(given.view, files);
  const Monitoring found = monitor(load_model(given.model), given.data, given.roles.time,
                                   given.options, given.reading, with_progress_bar(given.control));
  view.show(found);
  if (given.fail_if_broken && found.status == Status::kAlarm) throw Broken();
}

}  // namespace

Command monitor_command() {
  const auto given = std::make_shared<MonitorArguments>();
  std::vector<Section> periods = flags_for(given->options);
  periods[0].flags.insert(
      periods[0].flags.begin(),
      {"--time", "COL", "When each row arose, to show each period", store(given->roles.time)});
  const Flag fail = {"--fail-if-broken", "", "Exit with 3 on an alarm",
                     store(given->fail_if_broken)};
  return {.name = "monitor",
          .purpose = "Compare rows that have no labels with the training rows",
          .examples = {"monitor fraud.rocwood today.csv --fail-if-broken",
                       "monitor fraud.rocwood this-year.csv --time paid_at --report drift.html"},
          .sections = given->sections(
              {model_argument(given->model), data_argument(given->data), fail}, {periods}),
          .run = [given] { run_monitor(*given); }};
}

}  // namespace rocwood::cli
