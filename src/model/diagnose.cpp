#include "rocwood/diagnose.hpp"

#include <algorithm>

#include "base/catalogue/training.hpp"
#include "base/notices.hpp"
#include "model/labelled_rows.hpp"
#include "model/source_rows.hpp"
#include "model/vote_table.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

void require_votes_on_both_classes(const VoteMoments& moments, const Dataset& votes) {
  for (const int label : {0, 1}) {
    const auto voted = [label](const auto& member) { return member[label].rows > 0; };
    if (std::ranges::any_of(moments.members, voted)) continue;
    throw msg::class_without_votes(class_name(label),
                                   label == 0 ? votes.classes.negative : votes.classes.positive);
  }
}

void notice_votes(const VoteTable& table, std::vector<Notice>& notices) {
  const VoteMoments& moments = table.moments;
  if (table.signed_votes) notices.push_back(msg::signed_votes());
  const auto complete = [&](std::uint32_t count) { return count == moments.members.size(); };
  if (std::ranges::all_of(moments.counts, complete)) notices.push_back(msg::no_empty_votes());
  const std::size_t silent = silent_members(moments);
  if (silent > 0) notices.push_back(msg::silent_members(silent));
}

}  // namespace

Summary diagnose(const Dataset& votes, const DiagnoseOptions& options, const Control& control) {
  validate(options);
  if (votes.features.columns().empty()) throw msg::no_vote_columns();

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
  notice_votes(table, summary.notices);
  number_as_in_source(summary, votes.source_rows);
  summary.features = votes.features.columns().size();
  summary.positive.label = votes.classes.positive;
  summary.negative.label = votes.classes.negative;
  prepend(summary.notices, notices_of(votes));
  publish(summary);
  return summary;
}

}  // namespace rocwood
