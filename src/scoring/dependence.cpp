#include "scoring/dependence.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "scoring/sparse_rows.hpp"
#include "scoring/sparse_voter.hpp"

namespace rocwood {
namespace {

/// One thread's copy of the rows, in one layout or the other.
class SweptRows {
 public:
  /// With the codes of missing values, it is sparse.
  SweptRows(const Ensemble& ensemble, std::span<const InputColumn> columns, std::size_t rows,
            std::span<const std::uint32_t> missing, Job& job)
      : ensemble_(ensemble), columns_(columns.begin(), columns.end()), codes_(rows), voter_(job) {
    if (!missing.empty()) {
      sparse_.emplace(missing, job).count = rows;
      sparse_->block = code_sparse_rows(ensemble, columns_, 0, rows);
      return;
    }
    voter_.count = rows;
    voter_.block.reshape(rows, ensemble.width(),
                         std::ranges::any_of(ensemble.inputs, &Input::is_wide));
    for (std::size_t place = 0; place < ensemble.width(); ++place) load(place);
  }

  /// Gives an input other cells, and with it the features that are derived from it.
  void set(std::size_t place, const InputColumn& cells) {
    columns_[place] = cells;
    load(place);
    for (std::size_t index = 0; index < ensemble_.derived.size(); ++index) {
      const auto sources = sources_of(ensemble_.derived[index].derivation.feature());
      if (std::ranges::count(sources, ensemble_.inputs[place].feature) > 0) {
        load(columns_.size() + index);
      }
    }
  }

  /// `packed` are the part's members, unless it is sparse.
  double mean_vote_of(const PartSample& part, const PackedMembers* packed) {
    std::vector<std::uint64_t> outputs(codes_.size());
    if (sparse_) {
      sparse_->add_outputs(part.members, outputs.data());
    } else {
      voter_.add_outputs(*packed, outputs.data());
    }
    const std::size_t members = part.members.size();
    std::uint64_t votes = 0;
    for (const std::uint64_t sum : outputs)
      votes += sum_of_votes(part.members[0].link, sum, members);
    return mean_vote(votes, members * outputs.size());
  }

 private:
  void load(std::size_t place) {
    if (sparse_) {
      sparse_->block.replace(place,
                             code_sparse_input(ensemble_, columns_, place, 0, codes_.size()));
      return;
    }
    code_input(ensemble_, columns_, place, 0, codes_);
    const bool is_level = place < columns_.size() && ensemble_.inputs[place].is_categorical();
    const std::size_t values =
        is_level ? ensemble_.inputs[place].levels : ensemble_.edges(place).size() + 1;
    voter_.block.set_feature<std::uint32_t>(place, codes_, values, is_level);
  }

  const Ensemble& ensemble_;
  std::vector<InputColumn> columns_;
  std::vector<std::uint32_t> codes_;
  Voter voter_;
  std::optional<SparseVoter> sparse_;
};

}  // namespace

std::vector<std::vector<double>> partial_dependence(const Ensemble& ensemble,
                                                    std::span<const PartSample> parts,
                                                    std::span<const InputColumn> columns,
                                                    std::size_t rows, std::span<const Sweep> sweeps,
                                                    Job& job) {
  if (sweeps.empty()) return {};
  std::vector<PackedMembers> packed;
  packed.reserve(parts.size());
  std::vector<std::uint32_t> missing;
  if (are_sparse(columns, rows)) {
    missing = missing_codes(ensemble);
  } else {
    for (const PartSample& part : parts) packed.emplace_back(part.members, job);
  }

  std::vector<std::vector<double>> means(sweeps.size());
  std::vector<std::unique_ptr<SweptRows>> workers(job.threads());
  job.begin("drawing response curves", sweeps.size());
  job.parallel_for(sweeps.size(), [&](std::size_t index, std::size_t worker) {
    auto& swept = workers[worker];
    if (!swept) swept = std::make_unique<SweptRows>(ensemble, columns, rows, missing, job);
    const Sweep& sweep = sweeps[index];
    for (std::uint32_t value = 0; value < sweep.values.column->rows(); ++value) {
      const Column same = sweep.values.column->select(std::vector(rows, value));
      swept->set(sweep.place, {&same, sweep.values.levels});
      double& mean = means[index].emplace_back();
      for (std::size_t part = 0; part < parts.size(); ++part) {
        mean += parts[part].share *
                swept->mean_vote_of(parts[part], packed.empty() ? nullptr : &packed[part]);
      }
      mean = std::min(mean, 1.0);  // the shares are rounded
    }
    swept->set(sweep.place, columns[sweep.place]);
    job.advance();
  });
  return means;
}

}  // namespace rocwood
