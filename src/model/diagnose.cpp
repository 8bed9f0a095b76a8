// The figures of another ensemble, from a table with one column of votes for each of its members.
#include "rocwood/diagnose.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/training.hpp"
#include "base/notices.hpp"
#include "base/text.hpp"
#include "model/labelled_rows.hpp"
#include "model/state.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kVoteRowsPerTask = 1024;

/// Keeps the sum's rounding error beside it (Knuth's two-sum), so that rows with the same votes in
/// another order tie, and equal votes have themselves as their mean.
class ExactVotes {
 public:
  void add(double vote) {
    const double sum = sum_ + vote;
    const double added = sum - sum_;
    error_ += (sum_ - (sum - added)) + (vote - added);
    sum_ = sum;
    if (count_++ == 0) first_ = vote;
    squares_ += (vote - first_) * (vote - first_);
  }

  [[nodiscard]] std::uint32_t count() const { return count_; }

  [[nodiscard]] double mean() const {
    const double rough = sum_ / count_;
    return rough + (std::fma(-rough, count_, sum_) + error_) / count_;
  }

  [[nodiscard]] double variance() const {
    const double shift = mean() - first_;
    return std::max(squares_ / count_ - shift * shift, 0.0);
  }

 private:
  double sum_ = 0;
  double error_ = 0;
  double first_ = 0;
  double squares_ = 0;  // about the first vote, which keeps a small variance accurate
  std::uint32_t count_ = 0;
};

/// -1 is the only negative cell that gets this far.
double vote_in(double cell) { return cell > 0 ? cell : 0; }

std::string member_column_name(const Table& votes, std::size_t member) {
  const std::string& name = votes.columns()[member].name();
  return name.empty() ? std::to_string(member + 1) : quote(name);
}

struct MemberScan {
  std::array<MemberMoments, 2> moments = {};
  bool has_minus_one = false;
  bool has_share = false;  ///< A vote in [0, 1), which cannot stand beside -1.
};

MemberScan scan_member(const Table& votes, std::size_t member,
                       std::span<const std::uint8_t> labels) {
  const Column& column = votes.columns()[member];
  if (column.is_categorical()) {
    throw msg::text_as_vote(member_column_name(votes, member));
  }
  MemberScan scan;
  std::array<ExactVotes, 2> sums;
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const double cell = column.number(row);
    if (std::isnan(cell)) continue;
    if (cell != -1 && (cell < 0 || cell > 1)) {
      throw msg::bad_vote(member_column_name(votes, member), cell, row + 1);
    }
    scan.has_minus_one |= cell < 0;
    scan.has_share |= cell >= 0 && cell < 1;
    if (labels[row] != kLeftOut) sums[labels[row]].add(vote_in(cell));
  }
  for (const int label : {0, 1}) {
    const ExactVotes& of = sums[label];
    if (of.count() > 0) scan.moments[label] = {of.count(), of.mean(), of.variance()};
  }
  return scan;
}

/// Whether the votes are -1 and +1. They may not be a mixture of the two scales.
bool are_signed(const Table& votes, std::span<const MemberScan> scans) {
  const auto minus_one = std::ranges::find_if(scans, &MemberScan::has_minus_one);
  const auto share = std::ranges::find_if(scans, &MemberScan::has_share);
  if (minus_one != scans.end() && share != scans.end()) {
    throw msg::mixed_vote_scales(member_column_name(votes, minus_one - scans.begin()),
                                 member_column_name(votes, share - scans.begin()));
  }
  return minus_one != scans.end();
}

void sum_vote_rows(const Table& votes, std::size_t begin, std::size_t end, VoteMoments& moments,
                   Job& job) {
  std::vector<ExactVotes> sums(end - begin);
  for (const Column& column : votes.columns()) {
    job.check();
    for (std::size_t row = begin; row < end; ++row) {
      const double cell = column.number(row);
      if (!std::isnan(cell)) sums[row - begin].add(vote_in(cell));
    }
  }
  for (std::size_t row = begin; row < end; ++row) {
    const ExactVotes& of = sums[row - begin];
    if (of.count() == 0) continue;
    moments.scores[row] = of.mean();
    moments.variances[row] = of.variance();
    moments.counts[row] = of.count();
  }
}

struct VoteTable {
  VoteMoments moments;
  bool signed_votes = false;  ///< Whether the votes were -1 and +1.
};

/// Throws DataError, naming the column and row, for a cell that is neither a vote nor missing.
VoteTable read_vote_table(const Table& votes, std::span<const std::uint8_t> labels, Job& job) {
  const std::size_t rows = labels.size();
  const std::size_t tasks = pieces(rows, kVoteRowsPerTask);
  std::vector<MemberScan> scans(votes.columns().size());
  job.begin("checking votes", scans.size());
  job.parallel_for(scans.size(), [&](std::size_t member, std::size_t /*worker*/) {
    scans[member] = scan_member(votes, member, labels);
    job.advance();
  });

  VoteTable table;
  table.signed_votes = are_signed(votes, scans);
  table.moments.scores.assign(rows, std::nan(""));
  table.moments.variances.resize(rows);
  table.moments.counts.resize(rows);
  for (const MemberScan& scan : scans) table.moments.members.push_back(scan.moments);
  job.begin("adding votes", tasks);
  job.parallel_for(tasks, [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t begin = task * kVoteRowsPerTask;
    sum_vote_rows(votes, begin, std::min(begin + kVoteRowsPerTask, rows), table.moments, job);
    job.advance();
  });
  return table;
}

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

  LabelledRows labelled(votes, options.decision.block_size);
  labelled.require_columns(options.decision);
  labelled.cut_into_periods(options.decision, false);
  const RowFacts rows = labelled.view();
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
  complete_summary(summary, votes.features.columns().size(), votes.classes, notices_of(votes),
                   votes.source_rows);
  return summary;
}

}  // namespace rocwood
