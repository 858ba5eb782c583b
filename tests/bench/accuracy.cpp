// Prints the accuracy tables of docs/benchmarks.md.
// Usage: accuracy DATA [TABLE...], where a table is miners, classes, alarms, programs or values.

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/file_names.h"
#include "core/line_reader.h"
#include "core/text.h"
#include "model/model_file.h"
#include "rules/adjacency.h"
#include "support/trial.h"
#include "traces/read.h"

namespace heddle::testing {
namespace {

namespace fs = std::filesystem;

/// Defaults were tuned on seeds below this.
constexpr std::uint64_t kFirstSeed = 1000;
constexpr std::size_t kProtocols = 60;

struct Case {
  std::string name;
  Corpus corpus;
  Model reference;
};
using Cases = std::vector<Case>;
using Rows = std::vector<std::pair<std::string, MiningOptions>>;

std::set<fs::path> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

Cases read_classes(const fs::path& folder) {
  Cases cases;
  for (const fs::path& entry : entries_of(folder)) {
    cases.push_back({entry.filename(),
                     TraceInput(std::vector<std::string>{entry / "traces.txt"}, {}).corpus,
                     read_model(entry / "reference.fsm")});
  }
  return cases;
}

/// The first word of events.txt is the class, and the others are its events.
Cases read_daikon_classes(const fs::path& folder) {
  Cases cases;
  for (const fs::path& entry : entries_of(folder)) {
    std::vector<std::string> files;
    for (const fs::path& file : entries_of(entry)) {
      if (format_of(file) == ".dtrace") files.push_back(file);
    }
    const std::string text = read_text(entry / "events.txt", 1 << 20);
    const std::vector<std::string_view> words = split_words(text);
    const ReadOptions options{.class_name = std::string(words[0]),
                              .events = {words.begin() + 1, words.end()}};
    cases.push_back(
        {entry.filename(), TraceInput(files, options).corpus, read_model(entry / "reference.fsm")});
  }
  return cases;
}

std::vector<Model> generated_protocols() {
  std::vector<Model> protocols;
  for (std::size_t i = 0; i < kProtocols; ++i) {
    Random random(kFirstSeed + i);
    protocols.push_back(generate_protocol(random));
  }
  return protocols;
}

/// Each with all three kinds of habit.
std::vector<Model> written_protocols() {
  std::vector<Model> protocols;
  for (const fs::path& spec : entries_of(HEDDLE_PROTOCOLS_DIR))
    protocols.insert(protocols.end(), 3, read_model(spec));
  return protocols;
}

Trial trial_of(const std::vector<Model>& protocols, std::size_t i, std::size_t traces,
               double faulty_share = 0, std::size_t scripts = 0) {
  return {protocols[i], static_cast<Habits>(i % 3), traces,
          faulty_share, 2 * kFirstSeed + i,         scripts};
}

Cases walk(const std::vector<Model>& protocols, std::size_t traces) {
  Cases cases;
  for (std::size_t i = 0; i < protocols.size(); ++i)
    cases.push_back({"", trial_of(protocols, i, traces).corpus, protocols[i]});
  return cases;
}

template <class Measure>
auto measure_each(std::size_t count, Measure measure) {
  std::vector<decltype(measure(0))> results(count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { results[i] = measure(i); });
  return results;
}

template <class Items, class Figure = std::identity>
double mean(const Items& items, Figure figure = {}) {
  double sum = 0;
  for (const auto& item : items) sum += std::invoke(figure, item);
  return sum / static_cast<double>(items.size());
}

template <std::size_t kColumns>
std::vector<double> means(const std::vector<std::array<double, kColumns>>& rows) {
  std::vector<double> figures(kColumns);
  for (std::size_t column = 0; column < kColumns; ++column)
    figures[column] = mean(rows, [&](const auto& row) { return row[column]; });
  return figures;
}

void print_head(const std::vector<std::string>& columns) {
  fmt::print("\n| | {} |\n|---|", fmt::join(columns, " | "));
  for (std::size_t i = 0; i < columns.size(); ++i) fmt::print("--:|");
  fmt::print("\n");
}

void print_row(std::string_view name, const std::vector<double>& figures, int decimals = 1) {
  fmt::print("| {} |", name);
  for (const double figure : figures) fmt::print(" {:.{}f} |", figure, decimals);
  fmt::print("\n");
  std::fflush(stdout);
}

void print_class_head(const Cases& cases) {
  std::vector<std::string> columns;
  for (const Case& one : cases) columns.push_back(one.name);
  columns.emplace_back("mean");
  print_head(columns);
}

void print_with_mean(std::string_view name, std::vector<double> figures) {
  figures.push_back(mean(figures));
  print_row(name, figures);
}

std::vector<double> f_of_each(const Cases& cases, const MiningOptions& options) {
  return measure_each(cases.size(), [&](std::size_t i) {
    return f_measure(mine(cases[i].corpus, options).model, cases[i].reference);
  });
}

void print_miners(const fs::path& data) {
  std::vector<Cases> sets;
  sets.push_back(read_classes(data / "dsm"));
  for (const std::vector<Model>& protocols : {generated_protocols(), written_protocols()}) {
    for (const std::size_t traces : {60, 1000}) sets.push_back(walk(protocols, traces));
  }
  print_head({"DSM", "generated, 60", "generated, 1,000", "written, 60", "written, 1,000"});
  for (const auto& [name, options] : Rows{{"`auto`", {}},
                                          {"`auto --no-transformer`", {.use_transformer = false}},
                                          {"`merge`", {.miner = "merge"}},
                                          {"`rules`", {.miner = "rules"}},
                                          {"`dsm-im`", {.miner = "dsm-im"}},
                                          {"`ktails`", {.miner = "ktails"}}}) {
    std::vector<double> figures;
    figures.reserve(sets.size());
    for (const Cases& cases : sets) figures.push_back(mean(f_of_each(cases, options)));
    print_row(name, figures);
  }
}

void print_classes(const fs::path& data) {
  const Cases cases = read_classes(data / "dsm");
  print_class_head(cases);
  for (const auto& [name, options] :
       Rows{{"`auto`", {}},
            {"`dsm-im`", {.miner = "dsm-im"}},
            {"`dsm-im --history position`",
             {.miner = "dsm-im", .history = HistoryFeature::kPosition}},
            {"`ktails`", {.miner = "ktails"}}}) {
    const auto models = measure_each(
        cases.size(), [&](std::size_t i) { return mine(cases[i].corpus, options).model; });
    std::vector<double> f;
    std::vector<double> pair_f;
    std::vector<double> accepted;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Alphabet alphabet = cases[i].corpus.alphabet;
      const Accuracy pairs =
          pair_accuracy(dfa_over(models[i], alphabet), cases[i].corpus, Adjacency(cases[i].corpus));
      f.push_back(f_measure(models[i], cases[i].reference));
      pair_f.push_back(100 * pairs.f());
      accepted.push_back(100 * pairs.recall);
    }
    print_with_mean(name + ", F", f);
    print_with_mean("pair-F", pair_f);
    if (options.miner == "auto") print_with_mean("own traces accepted", accepted);
  }
}

void print_values(const fs::path& data) {
  const Cases cases = read_daikon_classes(data / "specforge");
  print_class_head(cases);
  Rows rows{{"`auto`", {}},
            {"`ktails -k 1`", {.miner = "ktails"}},
            {"`ktails -k 2`", {.miner = "ktails", .k = 2}},
            {"`sekt -k 1`", {.miner = "sekt"}},
            {"`sekt -k 2`", {.miner = "sekt", .k = 2}},
            {"`contractor`", {.miner = "contractor"}},
            {"`temi`", {.miner = "temi"}},
            {"`temi --pessimistic`", {.miner = "temi", .pessimistic = true}}};
  for (const char* selection : {"union", "2", "3", "majority", "5", "6", "intersection"}) {
    rows.push_back({fmt::format("`specforge --select {}`", selection),
                    {.miner = "specforge", .forge = {selection}}});
  }
  rows.push_back({"`specforge --templates AF,NF,AP`",
                  {.miner = "specforge", .forge = {.templates = {"AF", "NF", "AP"}}}});
  for (const auto& [name, options] : rows) print_with_mean(name, f_of_each(cases, options));
  print_with_mean("`auto`, without the values", f_of_each(read_classes(data / "specforge"), {}));
}

void print_alarms(const fs::path& /*data*/) {
  constexpr std::size_t kTraces = 1000;
  constexpr std::size_t kFreshTraces = 5000;
  print_head({"correct: violation", "faulty: any finding", "faulty: violation", "F", "F, 1% faulty",
              "faulty: deviant", "correct: deviant"});
  for (const auto& [name, protocols] :
       {std::pair("generated", generated_protocols()), std::pair("written", written_protocols())}) {
    const auto results = measure_each(protocols.size(), [&](std::size_t i) {
      Trial clean = trial_of(protocols, i, kTraces);
      const Model model = mine(clean.corpus, {}).model;
      const Alarms alarms = measure_alarms(model, clean, kFreshTraces);
      const Trial noisy = trial_of(protocols, i, kTraces, 0.01);
      const Mined mined = mine(noisy.corpus, {});
      const Reports reports = count_reports(mined, noisy);
      return std::array{100 * alarms.false_violations,
                        100 * alarms.noticed,
                        100 * alarms.violations,
                        f_measure(model, protocols[i]),
                        f_measure(mined.model, protocols[i]),
                        100 * reports.of_faulty,
                        100 * reports.of_correct};
    });
    print_row(name, means(results), 2);
  }
}

void print_programs(const fs::path& /*data*/) {
  print_head({"F", "states", "others: violation", "faulty: any finding", "faulty: violation"});
  const std::vector<Model> protocols = generated_protocols();
  for (const std::size_t scripts : {1, 3, 10, 30}) {
    const auto results = measure_each(protocols.size(), [&](std::size_t i) {
      Trial trial = trial_of(protocols, i, 300, 0, scripts);
      const Model model = mine(trial.corpus, {}).model;
      const Alarms alarms = measure_alarms(model, trial, 1000);
      return std::array{f_measure(model, protocols[i]), static_cast<double>(model.dfa.size()),
                        100 * alarms.false_violations, 100 * alarms.noticed,
                        100 * alarms.violations};
    });
    print_row(std::to_string(scripts), means(results));
  }
}

}  // namespace
}  // namespace heddle::testing

int main(int count, char** words) try {
  using namespace heddle::testing;
  const std::map<std::string, void (*)(const fs::path&)> tables{{"miners", print_miners},
                                                                {"classes", print_classes},
                                                                {"alarms", print_alarms},
                                                                {"programs", print_programs},
                                                                {"values", print_values}};
  if (count < 2) throw heddle::Error("usage: accuracy DATA [TABLE...]");
  for (const auto& [name, print] : tables) {
    if (count == 2 || std::count(words + 2, words + count, name) > 0) print(words[1]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
