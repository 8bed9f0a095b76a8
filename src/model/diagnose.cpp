#include "rocwood/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/labelled_rows.hpp"
#include "model/source_rows.hpp"
#include "model/vote_table.hpp"
#include "rocwood/error.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

void require_votes_on_both_classes(const VoteMoments& moments, const Dataset& votes) {
  for (const int label : {0, 1}) {
    const auto voted = [label](const auto& member) { return member[label].rows > 0; };
    if (std::ranges::any_of(moments.members, voted)) continue;
    throw DataError(fmt::format(
        "no row of the {} class, {}, has a vote; leave a cell empty only where the member was "
        "trained on that row",
        class_name(label), quote(label == 0 ? votes.classes.negative : votes.classes.positive)));
  }
}

void remark_on_votes(const VoteTable& table, Summary& summary) {
  const VoteMoments& moments = table.moments;
  if (table.signed_votes) summary.notes.emplace_back("Votes of -1 and +1 were read as 0 and 1.");
  const std::size_t silent = silent_members(moments);
  const auto complete = [&](std::uint32_t count) { return count == moments.members.size(); };
  if (std::ranges::all_of(moments.counts, complete)) {
    summary.notes.emplace_back(
        "No cell is empty, so the figures hold only if no member was trained on these rows.");
  }
  if (silent > 0) {
    summary.warnings.push_back(
        fmt::format("No figure counts the {} without any vote.", counted(silent, "member")));
  }
}

}  // namespace

Summary diagnose(const Dataset& votes, const DiagnoseOptions& options, const Control& control) {
  validate(options.decision);
  if (options.decision.holdout) {
    throw OptionError("--holdout cannot keep rows from members that are already trained");
  }
  if (votes.features.columns().empty()) throw DataError("the table has no column of votes");

  const LabelledRows labelled(votes);
  const RowFacts rows = {labelled.labels, labelled.groups};
  Job job(control);
  const VoteTable table = read_vote_table(votes.features, rows.labels, job);
  require_votes_on_both_classes(table.moments, votes);
  require_enough_rows(rows, options.decision);

  const AnalysisOptions analysis = {.source = ScoreSource::kVoteTable,
                                    .decision = options.decision,
                                    .unlabeled = options.unlabeled,
                                    .seed = options.seed};
  Summary summary = analyse(table.moments, rows, analysis, job).summary;
  remark_on_votes(table, summary);
  number_as_in_source(summary, votes.source_rows);
  summary.features = votes.features.columns().size();
  summary.positive.label = votes.classes.positive;
  summary.negative.label = votes.classes.negative;
  summary.notes.insert(summary.notes.begin(), votes.notes.begin(), votes.notes.end());
  summary.warnings.insert(summary.warnings.begin(), votes.warnings.begin(), votes.warnings.end());
  return summary;
}

}  // namespace rocwood
