// The steps of training on many workers, and the values that pass between them.
#include <nanobind/stl/tuple.h>

#include <tuple>
#include <utility>

#include "binding.hpp"
#include "call.hpp"
#include "distributed/distributed.hpp"
#include "rocwood/source.hpp"
#include "views.hpp"

namespace rocwood::python {
namespace {

using namespace rocwood::distributed;

using Labels = Values<std::uint8_t>;
using Weights = std::optional<Values<double>>;

template <class T>
std::span<const T> span_of(const Values<T>& values) {
  return {values.data(), values.size()};
}

std::span<const double> span_of(const Weights& weights) {
  return weights ? span_of(*weights) : std::span<const double>();
}

/// Gives work(job), without the GIL. Long work takes a `watch`, which can stop it by raising.
template <class Work>
auto run_job(const Work& work, int threads = 1, nb::handle watch = nb::none()) {
  return without_gil(threads, watch, [&](const Control& control) {
    Job job(control);
    return work(job);
  });
}

/// A step whose last parameter is a Job, for Python. In its place come run_job()'s own, `How`.
template <class... How, class Result, class... Parameters>
auto as_job(Result (*step)(Parameters...)) {
  const auto bind = [step]<std::size_t... kPlaces>(std::index_sequence<kPlaces...>) {
    return [step](std::tuple_element_t<kPlaces, std::tuple<Parameters...>>... given, How... how) {
      return run_job([&](Job& job) { return step(given..., job); }, how...);
    };
  };
  return bind(std::make_index_sequence<sizeof...(Parameters) - 1>());
}

/// A class that Dask can measure, send and spill. Python never changes one.
template <class T>
nb::class_<T> travelling(nb::module_& module, const char* name) {
  const auto to_state = [](const T& self) {
    nb::bytes state(nullptr, wire_size(self));
    write_wire(self, PyBytes_AsString(state.ptr()));
    return state;
  };
  const auto from_state = [](T* self, const nb::bytes& state) {
    new (self) T(read_wire<T>({state.c_str(), state.size()}));
  };
  return nb::class_<T>(module, name)
      .def("__sizeof__", wire_size<T>)
      .def("__getstate__", to_state)
      .def("__setstate__", from_state);
}

/// Gives the sum of them all, by add(sum, more).
template <class T, class Add>
T sum_of(const std::vector<const T*>& all, const Add& add) {
  return run_job([&](Job& /*job*/) {
    T sum;
    for (const T* more : all) add(sum, *more);
    return sum;
  });
}

template <class T>
T plain_sum(const std::vector<const T*>& all) {
  return sum_of(all, [](T& sum, const T& more) { sum += more; });
}

void bind_whole_table(nb::module_& module) {
  travelling<TreeRange>(module, "TreeRange").def_static("join", plain_sum<TreeRange>);
  travelling<Tally>(module, "Tally").def_static("add", [](const std::vector<const Tally*>& all) {
    return sum_of(all, [](Tally& sum, const Tally& more) { sum.append_members(more); });
  });
  travelling<ScoreChanges>(module, "ScoreChanges").def_static("add", plain_sum<ScoreChanges>);

  const auto prepare = [](const Dataset& data, const nb::dict& parameters, int threads) {
    const auto options = read_options<TrainOptions>(parameters);
    return run_job([&](Job& job) { return prepare_whole_table(data, options, job); }, threads);
  };
  const auto finish = [](const WholeTable& self, const std::vector<const TreeRange*>& ranges,
                         const Tally& tally, const ScoreChanges& changes, int threads) {
    TreeRange forest = plain_sum(ranges);
    Training training = run_job(
        [&](Job& job) { return finish_whole_table(self, std::move(forest), tally, changes, job); },
        threads);
    return nb::make_tuple(training.model, to_array(std::move(training.oob_scores)));
  };
  const auto checksum = [](const WholeTable& self) {
    return run_job([&](Job& /*job*/) { return checksum_of(self.rows, self.codes); });
  };
  travelling<WholeTable>(module, "WholeTable")
      .def_static("prepare", prepare)
      .def("checksum", checksum)
      .def("grow", as_job<int, nb::handle>(grow_range))
      .def("permute", as_job<int, nb::handle>(permute_range))
      .def("finish", finish);
}

void bind_plan(nb::module_& module) {
  const auto any = nb::arg();
  const auto weights = nb::arg().none();
  const auto count = [](const Labels& labels, const Weights& given) {
    return count_partition(span_of(labels), span_of(given));
  };
  travelling<PartitionCount>(module, "PartitionCount")
      .def_static("of", count, any, weights)
      .def_ro("rows", &PartitionCount::rows)
      .def("swapped", [](PartitionCount self) {
        std::swap(self.labelled[0], self.labelled[1]);
        return self;
      });

  const auto for_training = [](const std::vector<PartitionCount>& counts, bool weighted,
                               std::pair<std::string, std::string> classes,
                               const nb::dict& parameters) {
    return plan_rows(counts, weighted, {std::move(classes.first), std::move(classes.second)},
                     read_options<TrainOptions>(parameters));
  };
  const auto label = [](const RowPlan& self, std::size_t partition, const Labels& labels,
                        const Weights& given) {
    return run_job([&](Job& /*job*/) {
      return label_partition(self, partition, span_of(labels), span_of(given));
    });
  };
  const auto sample = [](const RowPlan& self, std::size_t partition, const LabelledRows& rows,
                         std::size_t columns) {
    SampledRows chosen =
        run_job([&](Job& /*job*/) { return choose_sample(self, partition, rows, columns); });
    return nb::make_tuple(self.starts[partition].row, to_array(std::move(chosen.rows)),
                          to_array(std::move(chosen.for_bins)));
  };
  const nb::class_<LabelledRows> labelled_rows(module, "LabelledRows");
  travelling<BatchDraws>(module, "BatchDraws");
  travelling<RowPlan>(module, "RowPlan")
      .def_static("for_training", for_training)
      .def_static("for_scoring", place_partitions)
      .def_prop_ro("scores_rows", scores_rows)
      .def("label", label, any, any, weights)
      .def("sample", sample)
      .def("trees_per_batch", trees_per_batch)
      .def("draw", as_job(draw_batch));
}

/// (name, kind, whether to read it) for each column.
nb::list columns_of(const Coding& coding) {
  nb::list columns;
  const std::vector<ColumnType> types = feature_types(coding.schema);
  for (std::size_t i = 0; i < types.size(); ++i) {
    columns.append(
        nb::make_tuple(to_str(coding.schema.features[i].name), types[i], !coding.leaves_out(i)));
  }
  return columns;
}

void bind_coding(nb::module_& module) {
  const auto draft = [](const RowPlan& plan, Dataset sample, const Values<std::uint32_t>& places,
                        const Labels& for_bins, int threads) {
    sample.source_rows = to_vector(places);
    return run_job([&](Job& job) { return draft_coding(plan, sample, span_of(for_bins), job); },
                   threads);
  };
  const auto add = [](const Coding& self, const std::vector<const Findings*>& all) {
    return sum_of(
        all, [&](Findings& sum, const Findings& more) { add_findings(sum, more, self.schema); });
  };
  const auto revise = [](const Coding& self, const RowPlan& plan, const Dataset& sample,
                         const Labels& for_bins, const Findings& findings) {
    return run_job([&](Job& job) {
      return revise_coding(plan, sample, span_of(for_bins), self, findings, job);
    });
  };
  travelling<Findings>(module, "Findings").def("require_settled", require_settled);
  travelling<Coding>(module, "Coding")
      .def_static("draft", draft)
      .def_ro("changed_codes", &Coding::changed_codes)
      .def("columns", columns_of)
      .def("add_findings", add)
      .def("revise", revise)
      .def("code", as_job(code_partition));
}

void bind_partitions(nb::module_& module) {
  const auto gather = [](const CodedPartition& self, const BatchDraws& draws) {
    return run_job([&](Job& /*job*/) { return gather_drawn(self, draws); });
  };
  travelling<GatheredRows>(module, "GatheredRows");
  travelling<CodedPartition>(module, "CodedPartition")
      .def_ro("checksum", &CodedPartition::checksum)
      .def_ro("index", &CodedPartition::index)
      .def("findings", [](const CodedPartition& self) { return self.findings; })
      .def("gather", gather)
      .def("tally", as_job<int, nb::handle>(tally_partition));
  module.def("grow_batch", as_job<int, nb::handle>(grow_batch));
}

/// The library calls it with the GIL held, and it waits for the workers in Python.
AskPartitions asking(const nb::callable& ask) {
  return [&ask](const BandQuestion& question) {
    return nb::cast<BandAnswer>(ask(BandQuestion(question)));
  };
}

void bind_votes(nb::module_& module) {
  const auto add = [](const BandQuestion& self, const std::vector<const BandAnswer*>& all) {
    return sum_of(
        all, [&](BandAnswer& sum, const BandAnswer& more) { sum = add_answers(self, sum, more); });
  };
  travelling<BandAnswer>(module, "BandAnswer");
  travelling<BandQuestion>(module, "BandQuestion").def("add_answers", add);
  travelling<VoteTotals>(module, "VoteTotals").def_static("add", plain_sum<VoteTotals>);
  travelling<TalliedPartition>(module, "TalliedPartition")
      .def_static("of_new_rows", as_job<int>(tally_new_partition))
      .def("totals", [](const TalliedPartition& self) { return self.totals; })
      .def("answer", [](const TalliedPartition& self, const BandQuestion& question) {
        return run_job([&](Job& /*job*/) { return answer(question, self.scores); });
      });

  module.def("finish_partitioned",
             [](const RowPlan& plan, const Coding& coding, const TreeRange& forest,
                const VoteTotals& totals, const nb::callable& ask) {
               Job job({.threads = 1});
               return finish_partitioned(plan, coding, forest, totals, asking(ask), job);
             });
  module.def("evaluate_partitioned", [](const Model& model, const RowPlan& plan,
                                        const VoteTotals& totals, const nb::callable& ask) {
    Job job({.threads = 1});
    return views_of(evaluate_partitioned(model, plan, totals, asking(ask), job));
  });
}

}  // namespace

void bind_distributed(nb::module_& module) {
  module.def("validate", [](const nb::dict& parameters, bool partitioned) {
    const auto options = read_options<TrainOptions>(parameters);
    if (partitioned) return validate_partitioned(options);
    validate(options);
  });
  module.def("refuse_changed_rows", [] { refuse_changed_rows(); });
  bind_whole_table(module);
  bind_plan(module);
  bind_coding(module);
  bind_partitions(module);
  bind_votes(module);
}

}  // namespace rocwood::python
